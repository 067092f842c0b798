from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from citeproof_contracts.documents import Content
from citeproof_gather.library.sections import SECTION_CHARACTERS, section_spans
from citeproof_gather.library.store import StoredDocument
from citeproof_gather.search.keywords import KeywordIndex, SectionId
from citeproof_gather.search.vectors import fuse

OTHER = Content(text="Something else was said of the weather in the north.", external_id="other")


def indexed(*contents):
    stored = [StoredDocument.of("acme", content) for content in contents]
    index = KeywordIndex()
    index.add(stored)
    return index, {each.document.id: each for each in stored}


def ranked(query, *contents):
    index, stored = indexed(*contents)
    return [stored[place.document_id].document.external_id for place, _ in index.snapshot().search(query, 10)]


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("dredged", "The dredging of the channel is done."),
        ("berths", "Moss has one berth."),
        ("cafe", "The café is open."),
        ("cafe\u0301", "The café is open."),
        ("ＡＢＣ", "The ABC is open."),
        ("FY2018", "It opened in 2018."),
        ("WHO", "A report by the WHO."),
        ("Häuser", "Das Haus wurde von der Stadt gekauft und ist nun für alle offen."),
        ("puertos", "El puerto de la ciudad es uno de los más grandes del país."),
        ("портов", "Грузооборот порта вырос на шесть процентов."),
        ("ميناء", "افتتح الميناء الجديد في العام الماضي."),
        ("货物有多少", "港口去年处理了四百万吨货物。"),
        ("売上", "会社の売上は増加しました。"),
        ("매출", "회사의 매출이 증가했습니다."),
        ("बंदरगाह", "नया बंदरगाह पिछले साल खुला।"),
    ],
)
def test_a_word_is_found_in_its_other_forms_in_any_script(query, text):
    assert ranked(query, OTHER, Content(text=text, external_id="wanted")) == ["wanted"]


def test_the_words_of_asking_find_nothing():
    assert ranked("How many were there?", Content(text="How many were asked is unknown.")) == []


def test_english_stop_words_find_no_page_in_another_language():
    assert ranked("the crane", Content(text="Das ist der Film The Wall, und er ist nicht neu.")) == []


def test_words_side_by_side_rank_higher():
    apart, together = Content(text="Net loss, tax income."), Content(text="Tax loss, net income.", external_id="net")
    assert ranked("net income", apart, together)[0] == "net"


def test_a_file_is_found_by_its_name():
    assert ranked("acme", OTHER, Content(text="Sales rose.", external_id="in/Acme_2024.pdf")) == ["in/Acme_2024.pdf"]


def test_every_section_of_a_long_table_is_found_by_its_header():
    rows = "".join(f"\nBerth {number}\t{number * 7}" for number in range(1_000))
    index, stored = indexed(Content(text=f"Some words.\n\nFreight\nSite\tTonnage{rows}"))
    (table,) = stored.values()
    assert len(index.snapshot().search("tonnage", 100)) == len(table.spans) > 5
    assert all(table.document.text[start:].startswith("Berth") for start, _ in table.spans[1:])


def test_a_snapshot_does_not_change():
    index, stored = indexed(OTHER)
    before = index.snapshot()
    index.remove(list(stored))
    assert (len(before.search("weather", 5)), index.snapshot().search("weather", 5)) == (1, [])


@given(st.text() | st.text('ab "*:()[]~^-+ANDOR'))
def test_a_query_is_only_ever_words(query):
    assert ranked(f"{query} weather", OTHER) == ["other"]


@given(
    st.lists(st.sampled_from(["A short one. ", "word " * 150, "\n\n", "\n", "a\tb\n", "字" * 900, " "]), max_size=60)
)
def test_sections_hold_all_of_a_text_in_order(pieces):
    text = "".join(pieces)
    spans = section_spans(text)
    assert all(0 < end - start <= 2 * SECTION_CHARACTERS for start, end in spans)
    assert all(one[1] <= other[0] for one, other in pairwise(spans))
    assert "".join("".join(text[start:end].split()) for start, end in spans) == "".join(text.split())


def test_a_clear_lead_in_one_ranking_outweighs_a_slight_one_in_the_other():
    first, second, third = (SectionId(name, 0) for name in "abc")
    fused = fuse([(second, 10.1), (first, 10.0)], [(first, 0.9), (third, 0.3), (second, 0.2)])
    assert [place for place, _ in fused] == [first, second, third]
