"""From a Word memo to a corrected Word file, in real Chromium, on the local stack with the local models."""

import re

import pytest
from playwright.sync_api import expect

from tests.pages import word_files
from tests.pages.browsing import CARRIED, FERRIES, add, fits_a_phone, sentence, start, text_file

WRONG, RIGHT = "The company operates 41 vessels.", "The company operates 14 vessels."
HOTELS = "Northgate Ferries owns 3 hotels in Oslo."


@pytest.fixture(scope="module")
def fleet(ann):
    ann.client.add(FERRIES, collection="fleet")
    return lambda draft: ann.client.run("check", draft=draft, collection="fleet").run_id


def run_id(page):
    return re.search(r"/runs/(\w+)", page.url)[1]


def test_a_word_memo_is_edited_rechecked_and_given_back_with_the_changes_tracked(page, ann):
    memo = word_files.memo(CARRIED, WRONG, HOTELS)
    page.goto("/?form=draft&collection=memos")
    add(page, FERRIES)
    page.get_by_label("Open a file to check").set_input_files(text_file("Board memo.docx", memo))
    expect(page.locator("[name=draft]")).to_have_value(re.compile(WRONG))
    start(page)
    expect(page.locator(".eyebrow")).to_contain_text("Check of Board memo.docx")

    sentence(page, WRONG).click()
    expect(page.locator(".correction")).to_contain_text(re.compile("You wrote 41.*says 14"))
    page.get_by_role("button", name="Accept the correction").click()
    expect(page.locator(".changes")).to_contain_text(f"“{RIGHT}” was edited, and went from contradicted to supported.")
    expect(page.locator(".sentence[aria-current]")).to_contain_text(RIGHT)
    researched = [step.question_ref for step in ann.client.progress(run_id(page)) if step.stage == "gather"]
    assert len([ref for ref in researched if ref]) == 1
    expect(page.locator(".tally .pill")).to_have_text(["2 supported", "1 insufficient evidence"])
    assert fits_a_phone(page)

    with page.expect_download() as download:
        page.get_by_role("button", name="Reviewed Word file").click()
    reviewed = download.value.path().read_bytes()
    assert download.value.suggested_filename == "Board memo (reviewed).docx"
    assert word_files.changes(reviewed) == [("del", "41"), ("ins", "14")]
    assert [marked for _, marked, _ in word_files.comments(reviewed)] == [RIGHT, HOTELS]
    assert word_files.resolved(reviewed, accept=False) == word_files.resolved(memo, accept=False)


def test_a_locked_draft_asks_for_its_password(page, shared):
    page.goto("/?form=draft")
    page.get_by_label("Open a file to check").set_input_files(shared / "data/documents/password-protected.pdf")
    page.get_by_label("The file's password").fill("openpassword")
    page.keyboard.press("Enter")
    expect(page.get_by_text("The draft is from password-protected.pdf")).to_be_visible()
    expect(page.get_by_label("The file's password")).to_have_count(0)


def test_a_typed_change_is_checked_and_shows_its_formula(page, ann):
    figures = (
        "Northgate Ferries had revenue of $984 million in 2024. "
        "Northgate Ferries had revenue of $1,044 million in 2025."
    )
    page.goto(f"/runs/{ann.client.run('check', draft=HOTELS, documents=[{'id': 'accounts', 'text': figures}]).run_id}")
    page.get_by_text("Edit this sentence").click()
    page.get_by_label("The sentence").fill("Northgate Ferries' revenue grew by 6.1% in 2025.")
    page.get_by_role("button", name="Check the change", exact=True).click()
    expect(page.locator(".derivation figcaption")).to_contain_text("(1,044 − 984) / 984 = 6.1")
    page.locator(".derivation li", has_text="984").get_by_role("link").click()
    expect(page.locator(".whole mark")).to_contain_text("984")


def test_the_filter_leaves_what_needs_attention(page, fleet):
    page.goto(f"/runs/{fleet(chr(10).join([WRONG, CARRIED, HOTELS]))}")
    page.get_by_label("Only what needs attention").check()
    expect(sentence(page, CARRIED)).to_be_hidden()
    page.keyboard.press("j")
    expect(page.locator(".sentence[aria-current]")).to_contain_text(HOTELS)


def test_a_source_is_struck_and_a_removed_one_is_named_with_no_dead_link(page, ann, fleet):
    first = fleet(CARRIED)
    page.goto(f"/runs/{first}")
    page.get_by_role("button", name="Recheck without").click()
    expect(page.locator(".changes")).to_contain_text("went from supported to insufficient evidence")
    ann.client.remove_collection("fleet")
    page.goto(f"/runs/{first}")
    ann.client.add(FERRIES, collection="fleet")
    expect(page.locator(".notice:visible")).to_contain_text("has since been removed")
    expect(page.locator(".evidence")).to_contain_text("Source since removed")
    for link in page.locator("main a[href^='/documents/']").all():
        assert link.evaluate("link => fetch(link.href).then(response => response.ok)")
