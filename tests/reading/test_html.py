import pytest

from tests.reading.texts import read, text_of

BODY = (
    "The harbour handled more freight than in any earlier year, and the board puts the growth down to the new berth.",
    "Dredging of the eastern channel was completed in September, at a cost that was well within the revised budget.",
    "Passenger numbers fell because the ferry route to the islands was suspended for eleven weeks of the summer.",
)
ARTICLE = "".join(f"<p>{paragraph}</p>" for paragraph in BODY)


def page(body, head=""):
    return f"<!doctype html><html><head>{head}</head><body>{body}</body></html>"


def test_a_page_gives_its_article_title_date_and_address():
    standfirst = "The port has had the best year in its history, and it expects the next to be better."
    head = '<meta property="article:published_time" content="2025-03-04T10:00:00Z"><title>Port grows</title>'
    head += '<link rel="canonical" href="https://gazette.example/port">'
    body = f'<nav><a href="/">Home</a></nav><div><h1>Port grows</h1><div class="teaser">{standfirst}</div></div>'
    body += f"<article>{ARTICLE}</article><footer>All rights are reserved by the publisher of this paper.</footer>"
    item = read("a.html", page(body, head))
    assert item.text.split("\n\n") == ["# Port grows", standfirst, *BODY]
    assert (item.title, str(item.published), item.url) == ("Port grows", "2025-03-04", "https://gazette.example/port")


@pytest.mark.parametrize(
    "style",
    [
        "DISPLAY: NONE",
        "display:/**/none",
        "display:var(--gone)",
        "visibility:hidden",
        "content-visibility:hidden",
        "opacity:.01",
        "filter:opacity(0)",
        "font-size:0.1em",
        "font:0/0 serif",
        "color:#fefefe",
        "color:rgb(255 255 255)",
        "color:rgba(0,0,0,0.01)",
        "color:navy;background:#000080",
        "position:absolute;left:-5000px",
        "position:absolute;right:200vw",
        "transform:translateX(-9999px)",
        "max-height:0;overflow-y:hidden",
        "clip:rect(0,0,0,0)",
    ],
)
def test_text_that_a_style_hides_is_dropped(style):
    body = f'<p>Seen <span style="{style}">one</span><b class="x">two</b>here.</p>'
    assert text_of("a.html", page(body, f"<style>:root{{--gone:none}} p .x{{{style}}}</style>")) == "Seen here."


def test_an_important_rule_hides_what_a_later_one_would_show():
    body = '<p>Seen.</p><p class="x" style="display:block">Unseen.</p>'
    assert text_of("a.html", page(body, "<style>.x{display:none !important}</style>")) == "Seen."


@pytest.mark.parametrize(
    "markup",
    [
        '<div style="background:#036"><p style="color:#fff">Seen.</p></div>',
        '<div style="background:rgba(255,255,255,.1)"><p style="color:#fff">Seen.</p></div>',
        '<div style="font-size:0"><p style="font:bold 14px/0 serif">Seen.</p></div>',
        '<p style="color:var(--ink)">Seen.</p>',
        '<p class="hidden md:block">Seen.</p>',
        "<style>@media print{p{display:none}}</style><p>Seen.</p>",
        "<p>Seen.<del> Was $50.</del><!-- No. --><script>no()</script></p><template>No.</template><p hidden>No.</p>",
    ],
)
def test_what_a_reader_sees_stays(markup):
    assert text_of("a.html", page(markup)) == "Seen."


def test_a_table_keeps_its_caption_spans_and_signs():
    table = """<table><caption>Results (in millions)</caption>
        <tr><th>Region<th>Port<th colspan=3>Profit
        <tr><td rowspan=2>North<td>Oslo<td>$<td>(1,204<td>)
        <tr><td>Moss<td><td>10<sup>3</sup><td></table>"""
    rows = ["Results (in millions)", "Region\tPort\tProfit", "North\tOslo\t$(1,204)", "North\tMoss\t10³"]
    assert text_of("a.html", page(table)).split("\n") == rows


def test_a_page_that_was_saved_again_as_utf8_is_not_read_by_its_old_declaration():
    assert text_of("a.html", page("<p>Größe und Maße</p>", '<meta charset="iso-8859-1">')) == "Größe und Maße"


def test_a_page_that_is_read_only_so_far_says_so():
    assert read("a.html", page("<p>Seen.</p><p>Sloppy <b><i>markup</b></i></td>")).left_out == ()
    assert "too deeply nested" in read("a.html", page("<p>Seen.</p>" + "<div>" * 5_000 + "Lost.")).left_out[0]


@pytest.mark.parametrize("after", ["", "<div>Last.</div>"])
def test_a_page_needs_no_body_tag(after):
    markup = f"<!doctype html><title>Port</title><script></script><nav>Home</nav><main>{ARTICLE}</main>{after}"
    assert text_of("a.html", markup).split("\n\n")[:3] == [*BODY]


def test_a_check_for_robots_is_no_evidence():
    assert read("a.html", page("<p>Verify you are human.</p>", "<title>Just a moment</title>")).code == "bot_check"
