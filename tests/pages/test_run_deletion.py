"""A reused run's notice, and deleting a run, in real Chromium."""

from playwright.sync_api import expect

from tests.pages.browsing import CARRIED, FERRIES, fits_a_phone, start


def test_a_repeated_check_says_that_it_is_reused_and_can_be_deleted(page, ann):
    ann.client.add(FERRIES, collection="reused")
    run_id = ann.client.check(CARRIED, collection="reused").run_id
    notice = page.get_by_text("This report is reused")
    page.goto("/?form=check&collection=reused")
    start(page, claim=CARRIED)
    expect(notice).to_be_visible()
    page.reload()
    expect(notice).to_be_hidden()
    assert run_id in page.url
    assert fits_a_phone(page)

    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Delete").click()
    page.wait_for_url("/runs")
    assert run_id not in [run.run_id for run in ann.client.runs()]
