"""Steps that the browser tests share."""

from pathlib import Path

from playwright.sync_api import expect

from tests.support.waiting import WAIT_SECONDS

EXAMPLES = Path(__file__).parents[2] / "examples"
FERRIES = EXAMPLES / "python/ferries.md"
CARRIED = "Northgate Ferries carried 2.4 million passengers in 2025."
PHONE = {"width": 360, "height": 740}

expect.set_options(timeout=WAIT_SECONDS * 1000)


def text_file(name, text):
    return {
        "name": name,
        "mimeType": "application/octet-stream",
        "buffer": text if isinstance(text, bytes) else text.encode(),
    }


def add(page, *files):
    page.locator(".dropzone input").set_input_files(files)
    expect(page.locator(".uploads .pill")).to_have_text(["Ready"] * len(files))


def start(page, **fields):
    for name, text in fields.items():
        page.locator(f".composer [name={name}]").fill(text)
    page.locator(".composer button.primary").click()
    expect(page.locator(".report, .empty, .composer .fault:not(:empty)")).to_be_visible()
    assert page.locator(".report").count(), page.locator("main").inner_text()


def sentence(page, words):
    return page.locator("a.sentence", has_text=words).last


def fetched(page, path):
    """Return the body at `path`. The page fetches it, since `page.request` cannot resolve its private host name."""
    read = "async path => (await fetch(path).then(it => it.ok ? it.bytes() : Promise.reject(it.status))).join()"
    return bytes(map(int, page.evaluate(read, path).split(",")))


def fits_a_phone(page):
    page.set_viewport_size(PHONE)
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")
