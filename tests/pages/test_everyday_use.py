"""What a new user meets on the pages, in real Chromium."""

import json
import re
import threading

import pytest
from playwright.sync_api import expect

from citeproof_publish.web.controls import for_page
from tests.fakes.site import FakeSite
from tests.pages.browsing import CARRIED, EXAMPLES, FERRIES, add, sentence, start, text_file
from tests.reading import pdfs
from tests.support.waiting import WAIT_SECONDS, until

FLEET = "The company operates 41 vessels."
FILLER = "\n\n".join(["Is it so?"] * 60)
DRAFT = f"# Harbour notes\n\n{CARRIED}\n\n{FILLER}\n\n{FLEET}"


@pytest.fixture(scope="module")
def draft_run(ann):
    ann.client.add(FERRIES, collection="Harbour")
    return ann.client.run("check", draft=DRAFT, collection="Harbour").run_id


def notes(count, name="note"):
    return [text_file(f"{name}{n}.txt", f"Crossing {n} left on time.") for n in range(count)]


def test_a_quote_stands_under_its_own_page_when_its_paragraph_began_on_the_page_before(page, ann, tmp_path):
    line = "The ferry left the northern quay in the morning and sailed past the islands towards the"
    pages = pdfs.lines(50, 700, line, line, line), pdfs.lines(50, 60, "open sea. It carried 312 passengers.")
    (tmp_path / "log.pdf").write_bytes(pdfs.pdf(*pages))
    (added,) = ann.client.add(tmp_path / "log.pdf", collection="pages")
    text = ann.client.text(added.document_id)
    assert "towards the open sea" in " ".join(text.split(" "))
    page.goto(f"/documents/{added.document_id}?start={text.index('It carried')}&end={len(text.rstrip())}")
    expect(page.locator("xpath=//mark/preceding::p[@class='page-break'][1]")).to_have_text("page 2")


def test_the_address_keeps_the_sentence_after_escape_and_opens_it_in_view(page, draft_run):
    page.goto(f"/runs/{draft_run}")
    sentence(page, FLEET).click()
    expect(page.locator(".evidence.open")).to_contain_text("14 vessels")
    page.keyboard.press("Escape")
    address = page.url
    page.goto("/runs")
    page.goto(address)
    expect(page.locator(".sentence[aria-current]")).to_contain_text(FLEET)
    expect(sentence(page, FLEET)).to_be_in_viewport()


def test_an_edited_sentence_is_in_view_when_its_new_verdict_arrives(page, draft_run):
    page.goto(f"/runs/{draft_run}")
    sentence(page, FLEET).click()
    page.get_by_role("button", name="Accept the correction").click()
    expect(page.locator(".report .sentence[aria-current]")).to_contain_text("14 vessels")
    page.wait_for_load_state()
    expect(sentence(page, "14 vessels")).to_be_in_viewport()


def test_an_exported_markdown_draft_is_fit_to_send(page, ann):
    ann.client.add(FERRIES, collection="export")
    draft = f"# {'Harbour notes ' * 10}\n\n## Traffic\n\n{CARRIED.replace('2.4 million', '**2.4 million**')} {FLEET}"
    page.goto(f"/runs/{ann.client.run('check', draft=draft, collection='export').run_id}")
    page.get_by_text("Export", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("link", name="HTML").click()
    exported = page.context.new_page()
    exported.set_content(download.value.path().read_text())
    expect(exported.locator("h1")).to_have_text(re.compile(r"(Harbour|notes)…$"))
    expect(exported.get_by_role("heading", name="Traffic")).to_be_visible()
    expect(exported.locator("body")).to_contain_text("41 vessels (Contradicted).")
    expect(exported.locator("body")).not_to_contain_text(re.compile(r"[#*]"))


def test_copying_the_draft_gives_only_its_text(page, draft_run):
    page.context.grant_permissions(["clipboard-read"])
    page.goto(f"/runs/{draft_run}")
    page.evaluate("getSelection().selectAllChildren(document.querySelector('.card.draft'))")
    page.keyboard.press("ControlOrMeta+c")
    assert page.evaluate("navigator.clipboard.readText()").split() == DRAFT.removeprefix("# ").split()


def test_text_and_collection_are_kept_over_a_change_of_tab_and_a_reload(page, draft_run):
    page.goto("/?form=check")
    page.get_by_role("textbox", name="Claim").fill(CARRIED)
    page.get_by_label("Collection").select_option("Harbour")
    page.get_by_role("link", name="Check a draft").click()
    expect(page.locator("[name=draft]")).to_have_value(CARRIED)
    page.locator("[name=draft]").fill(FLEET)
    page.reload()
    expect(page.locator("[name=draft]")).to_have_value(FLEET)
    page.goto("/?form=check")
    expect(page.get_by_role("textbox", name="Claim")).to_have_value(CARRIED)
    expect(page.get_by_label("Collection")).to_have_value("Harbour")
    start(page)
    page.get_by_role("link", name="New").click()
    expect(page.get_by_label("Question")).to_have_value("")


def test_text_and_collection_are_kept_when_a_run_is_cancelled_and_a_lost_server_is_not_said_to_go_on(page, draft_run):
    released = threading.Event()
    with FakeSite() as site:
        site.routes["/slow"] = lambda _: (released.wait(WAIT_SECONDS), (404, {}, ""))[1]
        draft = f"{CARRIED} [1]\n\n[1]: {site.url}/slow"
        page.goto("/?form=draft")
        page.locator("[name=draft]").fill(draft)
        page.get_by_label("Check it against the pages").check()
        page.get_by_label("Collection").select_option("Harbour")
        page.route("**/events", lambda route: route.abort())
        page.get_by_role("button", name="Check the draft").click()
        expect(page.get_by_text("the state of this run is unknown")).to_be_visible()
        expect(page.get_by_text("the run goes on")).to_be_hidden()
        page.unroute("**/events")
        expect(page.get_by_text("the run goes on")).to_be_visible()
        expect(page.locator("#verdicts")).to_contain_text("0 of 1 sentence judged")
        page.get_by_role("button", name="Cancel the run").click()
        page.get_by_role("link", name="Start another").click()
        released.set()
    expect(page.locator("[name=draft]")).to_have_value(draft)
    expect(page.get_by_label("Collection")).to_have_value("Harbour")


def test_a_failed_upload_is_summed_up_in_view_and_stays_until_dismissed(page):
    page.goto("/documents?collection=ten")
    page.locator(".dropzone input").set_input_files([*notes(9), text_file("broken.pdf", "%PDF-1")])
    expect(page.locator(".uploads .summary")).to_have_text("10 files: 9 ready, 1 unreadable")
    failure = page.locator(".uploads li", has_text="broken.pdf")
    expect(failure).to_be_in_viewport(ratio=1)
    page.reload()
    failure.get_by_role("button", name="Dismiss").click()
    page.reload()
    expect(page.locator("#held li")).to_have_count(9)
    expect(failure).to_have_count(0)


def test_a_lost_connection_is_not_called_a_failure_to_add(page):
    page.goto("/documents?collection=flaky")
    page.route("**/v1/readings/*", lambda route: route.abort())
    page.locator(".dropzone input").set_input_files(notes(1))
    expect(page.locator(".uploads")).to_contain_text("it was received")
    page.unroute("**/v1/readings/*")
    expect(page.locator(".uploads .pill")).to_have_text("Ready")
    page.route("**/v1/uploads?*", lambda route: route.abort())
    page.locator(".dropzone input").set_input_files(notes(1, "later"))
    expect(page.locator(".uploads .problems .pill")).to_have_text("Not confirmed")


def test_the_queue_goes_on_when_a_document_is_removed(page):
    page.goto("/documents?collection=busy")
    add(page, FERRIES)
    held = []
    page.route("**/v1/uploads?*", lambda route: held.append(route), times=1)
    page.on("dialog", lambda dialog: dialog.accept())
    page.locator(".dropzone input").set_input_files(notes(3))
    page.get_by_role("button", name="Remove Northgate").click()
    expect(page.locator("#held")).to_contain_text("Nothing here yet")
    until(lambda: page.evaluate("true") and held)[0].continue_()
    expect(page.locator("#held li")).to_have_count(3)


def test_removing_the_last_row_of_the_second_page_leads_to_the_first(page, ann, tmp_path):
    rows = (json.dumps({"id": f"row {n}", "text": f"Crossing {n} left on time."}) for n in range(51))
    (tmp_path / "rows.jsonl").write_text("\n".join(rows))
    ann.client.add(tmp_path / "rows.jsonl", collection="rows")
    page.goto("/documents?collection=rows")
    page.get_by_role("link", name="Older documents").click()
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Remove row").click()
    expect(page.locator("#held li")).to_have_count(50)
    assert "skip" not in page.url


def test_an_older_tab_signs_out(page, ann):
    newer = page.context.new_page()
    newer.goto(ann.client.sign_in_link())
    page.get_by_role("button", name="Sign out").click()
    page.wait_for_url("**/sign-in")
    newer.reload()
    expect(newer.get_by_label("API key")).to_be_visible()


def test_a_collection_is_named_as_people_name_things_then_renamed_and_deleted(page, ann):
    page.goto("/documents")
    page.get_by_text("New collection").click()
    page.get_by_label("Name", exact=True).fill("R&D")
    page.keyboard.press("Enter")
    expect(page.locator(".tabs [aria-current]")).to_contain_text("R&D")
    add(page, FERRIES)
    page.get_by_text("Rename", exact=True).click()
    page.get_by_label("New name").fill("Q1/Q2")
    page.keyboard.press("Enter")
    expect(page.locator(".menu[open] .fault")).to_contain_text("no slash")
    page.get_by_label("New name").fill("Board (2025) #1 100%?")
    page.keyboard.press("Enter")
    expect(page.locator(".tabs [aria-current]")).to_have_text("Board (2025) #1 100%? 1")
    assert ann.client.collection("Board (2025) #1 100%?").size == 1
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Delete the collection").click()
    expect(page.locator(".tabs")).not_to_contain_text(re.compile("Board|R&D"))


def test_system_files_in_a_dropped_folder_are_skipped(page, tmp_path):
    for name in ("desktop.ini", "Thumbs.db", ".DS_Store", "~$memo.docx", "note.txt"):
        (tmp_path / name).write_text("The ferry runs daily.")
    page.goto("/documents?collection=folder")
    box = page.locator(".dropzone").bounding_box()
    drag = {
        "x": box["x"] + 20,
        "y": box["y"] + 20,
        "data": {"items": [], "files": [str(tmp_path)], "dragOperationsMask": 1},
    }
    browser = page.context.new_cdp_session(page)
    for kind in ("dragEnter", "dragOver", "drop"):
        browser.send("Input.dispatchDragEvent", {"type": kind, **drag})
    expect(page.locator("#held li")).to_have_count(1)
    expect(page.locator(".uploads li")).to_have_text([re.compile("Ready.*note.txt")])


def test_a_currency_is_taken_as_a_symbol_and_an_ambiguous_one_is_explained(page):
    page.goto("/?form=swot")
    page.locator("[name=inventory]").set_input_files(EXAMPLES / "swot/inventory.csv")
    page.locator("[name=currency]").fill("$")
    page.get_by_role("button", name="Build").click()
    expect(page.get_by_role("alert")).to_contain_text("Currency of your prices: several currencies are written $")
    page.locator("[name=currency]").fill("€")
    page.get_by_role("button", name="Build").click()
    expect(page.locator(".report")).to_be_visible()
    assert not re.search("`|--[a-z]", page.locator("main").inner_text())


def test_an_error_names_the_pages_own_controls(page):
    page.goto("/?collection=bare")
    page.get_by_label("Question").fill("Why?")
    page.keyboard.press("Enter")
    expected = "Collection: “bare” has no documents. Drop in some documents, or tick “Search the web”."
    expect(page.get_by_role("alert")).to_have_text(expected)


def test_a_flag_that_has_no_wording_of_its_own_still_loses_its_dashes_and_backticks():
    assert for_page("give `--store-url` or `--other`, not `x`") == "give “Your store's address” or “other”, not “x”"


def test_runs_and_documents_are_searched_and_say_what_they_are(page, draft_run):
    page.goto("/runs")
    page.get_by_role("searchbox").fill("harbour NOTES 41 so?")
    page.keyboard.press("Enter")
    expect(page.locator(".rows li")).to_have_text(
        [re.compile("Harbour notes.*Draft · in Harbour.*1 supported.*1 contradicted", re.S)]
    )
    page.goto("/documents?collection=Harbour&search=northgate")
    expect(page.locator("#held li")).to_contain_text(re.compile(r"added \w+ \d+, \d{4}"))
    page.get_by_role("searchbox").fill("%")
    page.keyboard.press("Enter")
    expect(page.locator("#held")).to_contain_text("No document matches")
