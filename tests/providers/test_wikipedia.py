import pytest

from citeproof_gather.provider import Ask
from citeproof_gather.web.pages import parse_page
from citeproof_gather.web.providers.wikipedia_articles import article_html
from citeproof_models.search_settings import SearchProviderName
from tests.fakes.search import FakeWikipedia, Hit

EARTH = """
<div class="mw-parser-output"><div role="note" class="hatnote">For other uses, see Earth (disambiguation).</div>
<table class="infobox"><tbody><tr><th>Mass</th><td>5.97×10<sup>24</sup> kg<sup class="reference">[3]</sup></td></tr>
<tr><th>Mean radius</th><td><span style="display:none">7003</span>6,371 km</td></tr></tbody></table>
<p><a href="/wiki/Earth">Earth</a> has a <a href="/wiki/Mass">mass</a> of 5.97×10<sup>24</sup> kg.<sup
class="reference"><a href="#cite_note-1">[1]</a></sup><sup class="noprint">[citation needed]</sup></p>
<div class="mw-heading"><h2 id="Air">Air</h2><span class="mw-editsection">[edit]</span></div>
<table class="wikitable"><tr><th>Gas</th><th>Share</th></tr><tr><td><a href="/wiki/N">Nitrogen</a></td><td>78%</td></tr>
</table><div class="mw-heading"><h2 id="References">References</h2></div><ul><li>Earth is flat. A book.</li></ul></div>
"""


@pytest.fixture
def wikipedia(bench, on_loopback):
    fake = on_loopback(FakeWikipedia())
    fake.hits, fake.articles = [Hit("", "Earth", "")], {"Earth": EARTH}
    bench.set(fake.environment)
    return fake


async def search(bench, *queries):
    return await bench.web.providers[SearchProviderName.WIKIPEDIA](await bench.job(), Ask(queries, len(queries)))


async def test_an_article_keeps_its_exponents_infobox_and_tables(bench, wikipedia):
    (article,) = (await search(bench, "The mass of Earth")).sources
    for kept in ("Earth has a mass of 5.97×10²⁴ kg.\n", "Mass\t5.97×10²⁴ kg\n", "radius\t6,371 km", "Nitrogen\t78%"):
        assert kept in article.text
    for dropped in ("[", "other uses", "References", "flat", "Main page", "Privacy"):
        assert dropped not in article.text


async def test_an_article_that_cannot_be_read_is_a_failed_search_that_keeps_the_others(bench, wikipedia):
    wikipedia.scripted.append((200, {}, {"query": {"search": [{"title": "Gone"}, {"title": "Earth"}]}}))
    found = await search(bench, "Earth")
    assert ([source.title for source in found.sources], len(found.tool_errors)) == (["Earth"], 1)


async def test_a_recorded_search_is_read(bench, wikipedia, wire):
    wikipedia.scripted.append((200, {}, recorded := wire("wikipedia/search")))
    wikipedia.articles = {hit["title"]: "<p>It is a game.</p>" for hit in recorded["query"]["search"]}
    assert [source.title for source in (await search(bench, "chess")).sources] == list(wikipedia.articles)


async def test_a_saved_page_is_reduced_to_its_article(shared):
    saved = (shared / "data" / "documents" / "wikipedia-mozilla.html").read_text()
    text = (await parse_page("https://en.wikipedia.org/wiki/Mozilla", article_html(saved), "text/html")).text
    assert "Founded\tFebruary 28, 1998" in text
    assert "Mozilla is a free-software community, created in 1998 by members of Netscape." in text
    assert not any(clutter in text for clutter in ("[1]", "[edit]", "Retrieved", "Privacy policy"))
