"""A brief's short answer, table and follow-up, in a real browser."""

from playwright.sync_api import expect

from tests.briefs.filings import NORVATH
from tests.pages.browsing import fits_a_phone


def test_a_brief_leads_with_its_answer_and_takes_a_follow_up(page, ann):
    documents = [{"id": "report", "text": NORVATH}]
    report = ann.client.ask("What was Norvath's net income in 2023?", documents=documents)
    page.goto(f"/runs/{report.run_id}")
    expect(page.locator(".short-answer .figure")).to_have_text("$150 million")
    expect(page.locator(".short-answer")).to_contain_text("Net income")

    page.get_by_label("Follow-up question").fill("And from 2020 to 2023?")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("What was Norvath's net income from 2020 to 2023?")
    expect(page.locator(".answer-table td")).to_have_text(["not found", "$90 million", "$120 million", "$150 million"])
    expect(page.locator(".series .bar")).to_have_count(3)
    page.locator(".answer-table a").first.click()
    expect(page.locator("#evidence")).to_contain_text("Net income")
    assert fits_a_phone(page)
