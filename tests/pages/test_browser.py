"""The web page in real Chromium, on the local stack with the local models."""

import re
import subprocess
import sys
import threading
from urllib.parse import urljoin, urlsplit

from playwright.sync_api import expect

from citeproof_contracts.bundle import unpack
from citeproof_contracts.kinds import KINDS
from citeproof_judgement.audit import audit
from citeproof_publish.presentation.wording import one_line
from citeproof_publish.web.forms import FORMS
from tests.fakes.site import FakeSite
from tests.pages.browsing import CARRIED, EXAMPLES, FERRIES, PHONE, add, fits_a_phone, sentence, start
from tests.pages.samples import HOSTILE
from tests.support.waiting import WAIT_SECONDS

# At how many widths of the draft a verdict's icon is on another line than its sentence's last letter.
STRANDED_VERDICTS = """() => {
  const draft = document.querySelector(".card.draft"), letter = new Range();
  let stranded = 0;
  for (let width = 200; width < 320; width += 4) {
    draft.style.width = `${width}px`;
    for (const { firstChild: text, lastChild: tail } of draft.querySelectorAll(".sentence")) {
      letter.setStart(text, text.length - 1);
      letter.setEnd(text, text.length);
      stranded += tail.querySelector(".icon").getBoundingClientRect().top > letter.getBoundingClientRect().bottom;
    }
  }
  draft.style.width = "";
  return stranded;
}"""


def verify(page, ann, words, quoted=None):
    """One click shows the quote; the stored source has it at the very offsets; and the report's bundle holds."""
    sentence(page, words).click()
    card = page.locator(".evidence.open .quote", has=page.locator("mark", has_text=quoted or words)).first
    expect(card).to_be_visible()
    shown = card.locator("mark").all_text_contents()
    card.get_by_role("link", name="Open in the source").click()
    expect(page.locator(".whole mark").first).to_be_in_viewport()
    document, begin, end = re.search(r"/documents/(\w+)\?start=(\d+)&end=(\d+)", page.url).groups()
    stored = one_line(ann.client.text(document)[int(begin) : int(end)])
    assert stored == one_line(" ".join(shown)) == one_line(" ".join(page.locator("mark").all_text_contents()))
    page.get_by_role("link", name="Back to the report").click()
    page.locator("summary", has_text="Export").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Audit bundle").click()
    with download.value.path().open("rb") as file:
        assert audit(unpack(file)).faults == ()


def test_each_kind_has_a_form_of_fields_that_it_takes():
    assert {form.kind for form in FORMS.values()} == set(KINDS)
    assert all(field.name in KINDS[form.kind].model_fields for form in FORMS.values() for field in form.fields)


def test_the_link_that_up_prints_signs_in_until_signing_out(visit, citeproof):
    page = visit(citeproof("up").out.split()[-1])
    expect(page.get_by_role("heading", level=1)).to_have_text("Ask your sources")
    assert page.evaluate("document.cookie") == ""
    page.get_by_role("button", name="Sign out").click()
    page.wait_for_url("**/sign-in")
    page.goto("/runs")
    expect(page.get_by_label("API key")).to_be_visible()


def test_a_brief_from_a_dropped_file(page, ann):
    dropped = page.evaluate_handle(
        "text => { const data = new DataTransfer(); data.items.add(new File([text], 'ferries.md')); return data }",
        FERRIES.read_text(),
    )
    page.dispatch_event("body", "drop", {"dataTransfer": dropped})
    start(page, question="Why did passenger numbers rise?")
    expect(page.locator(".coverage")).to_contain_text("100% cited coverage")
    expect(page.locator("summary", has_text="Retrieved sections")).to_be_visible()
    verify(page, ann, "opened a night route")


def test_a_claim(page, ann):
    page.goto("/?form=check&collection=claims")
    add(page, FERRIES)
    start(page, claim=CARRIED)
    expect(page.locator(".verdict h2")).to_have_text("Supported")
    expect(page.locator(".evidence .origins")).to_contain_text("1 for, 0 against")
    expect(page.locator(".evidence .origins")).not_to_contain_text("Band")
    verify(page, ann, CARRIED)


def test_a_draft_is_coloured_in_place_and_works_by_keyboard_on_a_phone_and_without_scripts(page, ann, visit):
    page.goto("/?form=draft&collection=drafts")
    add(page, FERRIES)
    start(page, draft=f"🚢 Is it so?\n\n{CARRIED} The company operates 41 vessels.")
    expect(page.locator(".draft .supported")).to_contain_text(CARRIED)
    expect(page.locator(".draft .contradicted")).to_contain_text("41 vessels")
    page.keyboard.press("j")
    expect(page.locator(".evidence .contradicts mark")).to_contain_text("14 vessels")
    page.keyboard.press("Escape")
    expect(page.locator(".draft .contradicted")).to_be_focused()
    report = page.url
    assert fits_a_phone(page)
    expect(page.locator(".evidence")).to_be_hidden()
    assert page.evaluate(STRANDED_VERDICTS) == 0
    verify(page, ann, CARRIED)

    plain = visit(ann.client.sign_in_link(), java_script_enabled=False, viewport=PHONE)
    expect(plain.locator(".who")).to_be_visible()
    plain.goto(urljoin(plain.url, urlsplit(report).path))
    sentence(plain, "41 vessels").click()
    expect(plain.locator(".evidence mark", has_text="14 vessels")).to_be_visible()


def test_a_grounded_sentence(page, ann):
    page.get_by_role("link", name="Ground", exact=True).click()
    start(page, sentence="The ferry runs daily.", passages="Tickets are sold aboard.\n---\nThe ferry runs daily.")
    expect(page.locator(".verdict h2")).to_have_text("Kept")
    expect(page.locator(".sources")).to_contain_text("passage 2")
    verify(page, ann, "The ferry runs daily.")


def test_an_industry_report_charts_its_contested_figures(page, ann):
    page.goto("/?form=industry&collection=coffee")
    add(page, *sorted((EXAMPLES / "industry/sources").iterdir()))
    start(page, topic="specialty coffee", region="Germany")
    expect(page.locator(".bar strong")).to_have_text(["1.2 billion EUR", "1.9 billion EUR"])
    page.locator(".bar").last.click()
    expect(page.locator(".evidence.open mark", has_text="1.9 billion")).to_be_in_viewport()
    assert fits_a_phone(page)
    page.get_by_role("link", name="Close").click()
    verify(page, ann, "Whole beans")


def test_an_xray(page, ann):
    with FakeSite() as shop:
        shop.serve("/", (EXAMPLES / "xray/site/index.html").read_text(), "text/html")
        shop.routes["/products.json"] = lambda request: (
            (
                200,
                {},
                (EXAMPLES / "xray/site/products.json").read_text()
                if request.query.get("page", "1") == "1"
                else {"products": []},
            )
        )
        page.goto("/?form=xray")
        page.get_by_label("Your products").set_input_files(EXAMPLES / "swot/products.csv")
        start(page, url=shop.url, name="Tallow & Finch", currency="EUR")
    expect(page.locator(".ratings div", has_text="Range")).to_contain_text("Tallow & Finch has more products")
    verify(page, ann, "the number of products is 12")


def test_a_swot_takes_decisions_and_another_users_approval(page, ann, visit, keys, tmp_path):
    subprocess.run([sys.executable, EXAMPLES / "swot/make_exports.py", tmp_path], check=True)
    page.goto("/?form=swot")
    page.locator("[name=orders]").set_input_files(tmp_path / "orders.csv")
    page.locator("[name=inventory]").set_input_files(EXAMPLES / "swot/inventory.csv")
    start(page, store="Larkspur")
    verify(page, ann, "Revenue was")

    strength, weakness = page.locator("#item-S1"), page.locator("#item-W1")
    strength.get_by_text("Dismiss", exact=True).click()
    strength.get_by_label("Why?").fill("Seasonal <b>only</b>")
    strength.get_by_role("button", name="Dismiss the item").click()
    expect(strength.locator(".decisions")).to_contain_text(re.compile("Dismissed.*Seasonal <b>only</b>", re.S))
    strength.get_by_role("button", name="Reopen").click()
    strength.get_by_role("button", name="Accept").click()
    expect(strength.locator(".pill")).to_have_text("Accepted")
    weakness.get_by_text("Propose", exact=True).click()
    weakness.get_by_role("button", name="Ask for approval").click()
    weakness.get_by_role("link", name="Proposal pending").click()
    expect(page.locator(".proposal")).to_contain_text("another user must rule")

    ben = visit("/approvals")
    ben.get_by_label("API key").fill(keys["ben"])
    ben.get_by_role("button", name="Sign in").click()
    ben.get_by_role("button", name="Approve").click()
    expect(ben.locator(".proposal")).to_contain_text("Approved by ben")


def test_a_run_is_watched_live_and_cancelled(page, ann):
    released = threading.Event()
    with FakeSite() as site:
        site.routes["/slow"] = lambda _: (released.wait(WAIT_SECONDS), (404, {}, ""))[1]
        run = ann.client.start("check", {"claim": CARRIED, "urls": [f"{site.url}/slow"]})
        page.goto(f"/runs/{run.run_id}")
        expect(page.locator(".stages .done")).to_contain_text("Plan")
        expect(page.locator(".stages [aria-current]")).to_contain_text("Gather")
        expect(page.locator(".spent")).to_have_text("$0.00")
        page.get_by_role("button", name="Cancel the run").click()
        expect(page.get_by_role("heading", name="This run was cancelled")).to_be_visible()
        released.set()
    page.get_by_role("link", name="Runs").click()
    expect(page.locator(".rows li").first).to_contain_text("Cancelled")


def test_refusals_and_unreadable_files_are_explained_in_place(page):
    page.goto("/?collection=absent")
    page.get_by_label("Question").fill("Why? " * 500)
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_text("Question: is over the limit of 2,000 characters")
    page.goto("/documents?collection=shelf")
    page.locator(".dropzone input").set_input_files(
        {"name": "a.pdf", "mimeType": "application/pdf", "buffer": b"%PDF-1"}
    )
    expect(page.locator(".uploads")).to_contain_text("Unreadable")
    page.locator(".dropzone input").set_input_files(FERRIES)
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Remove Northgate").click()
    expect(page.locator("#held")).to_contain_text("Nothing here yet")


def test_markup_in_a_document_a_title_or_a_question_stays_text(page, ann, citeproof, visit):
    text, shown = f"The ferry runs daily. {HOSTILE}", one_line(HOSTILE)[:100]
    documents = [{"id": "x", "title": HOSTILE, "url": "javascript:alert(4)", "text": text}]
    report = ann.client.check(f"The ferry runs daily. {HOSTILE}", documents=documents)
    grounded = ann.client.ground("The ferry runs daily.", [], documents=documents)
    paths = [
        "/runs",
        f"/runs/{report.run_id}",
        f"/runs/{grounded.run_id}",
        f"/documents/{grounded.sources[0].document_id}",
    ]
    for path in paths:
        page.goto(path)
        expect(page.locator("main")).to_contain_text(shown)
        assert not page.locator("main :is(script, img, [href^=javascript])").count()
        assert not re.search("[\x1b\x07\x9b\u202e]", page.content())
        assert fits_a_phone(page)

    stranger = visit(citeproof.client.sign_in_link())
    assert [stranger.goto(path).status for path in (*paths[1:], f"{paths[2]}/sentences/1")] == [404] * 4


def test_a_long_document_is_read_in_windows_that_miss_nothing(page, ann, tmp_path):
    lines = [f"Crossing {number} left the 🚢 quay on time." for number in range(1200)]
    (tmp_path / "log.txt").write_text("\n\n".join(lines))
    (added,) = ann.client.add(tmp_path / "log.txt", collection="logs")
    at = ann.client.text(added.document_id).index(lines[900])
    page.goto(f"/documents/{added.document_id}?start={at}&end={at + len(lines[900])}")
    expect(page.locator("mark")).to_have_text(lines[900])
    expect(page.locator("mark")).to_be_in_viewport()
    page.goto(f"/documents/{added.document_id}")
    read, later = page.locator(".whole p").all_text_contents(), page.get_by_role("link", name="Later text")
    while later.count():
        page.goto(later.evaluate("link => link.href"))
        read += page.locator(".whole p").all_text_contents()
    assert read == lines


def test_a_locked_file_asks_for_its_password(page, shared):
    page.goto("/documents?collection=locked")
    page.locator(".dropzone input").set_input_files(shared / "data/documents/password-protected.pdf")
    page.get_by_label("The file's password").fill("openpassword")
    page.keyboard.press("Enter")
    expect(page.locator("#held")).to_contain_text("1 page")
    expect(page.locator(".uploads .problems li")).to_have_count(0)
