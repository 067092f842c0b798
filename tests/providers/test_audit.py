import pytest
from hypothesis import given
from hypothesis import strategies as st

from citeproof_gather.web.audit import citation_problems, cited_sentences

A, B = "https://a.example/x", "https://b.example/y_(z)"
ONE, TWO = "Sales rose 4% in 2024", "The firm has 90 shops"
BOTH = [(f"{ONE}.", (A,)), (f"{TWO}.", (B,))]


def read(report):
    return [(sentence.text, sentence.urls) for sentence in cited_sentences(report)]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "report",
    [
        f"{ONE}.[^1] {TWO}.[^long]\n\n[^1]: {A}\n[^long]: A title, 2024. <{B}>",
        f"# Title\n\n{ONE} [1]. {TWO} [2].\n\n## References\n\n1. [A page]({A})\n2. Another page. {B}.",
        f"\ufeff{ONE}[1]. {TWO}[2].\n\nCitations:\n[1] {A}\n[2] {B}",
        f"{ONE}.[1] {TWO}.[2]\n\n1. {A}\n2. {B}\n",
        f"{ONE} ([a.example]({A}#:~:text=rose)). {TWO} ([B News]({B})).",
        f"{ONE}. [[1]]({A}) {TWO}. [2]({B})",
        f'Sales [rose 4%]({A} "Title") in 2024. [The firm][f] has 90 shops.\n\n[f]: {B}',
        f"- {ONE} (source: {A}).\n- **{TWO}**. Source: {B}",
        f"{ONE}.\n\nSource: {A}\n\n{TWO}.\n{B}",
        f"{ONE}.¹ {TWO}.<sup>2</sup>\n\n**Sources**\n1. {A}\n2. {B}",
        f"{ONE} (Holm, 2024). {TWO} (Lind et al., 2023).\n\n# References\n\n- Holm, K. (2024). {A}\n- Lind (2023). {B}",
        f'{ONE} <a href="{A}">[1]</a>. ![chart](https://c.example/c.png)\n```\n{A}\n```\n{TWO} <{B}>.',
        f"{ONE}.1 {TWO}.2\n\n#### Works cited\n\n1. A page, accessed May 3, 2026, {A}\n2. Another, {B}",
        f"{ONE} (1). {TWO} (2).\n\nReferences\n\n1. {A}\n2. {B}",
        f"According to [a recent article]({A}), {ONE}. {TWO} ({B}).",
        f"{ONE} [1].\n\n[1] {A}\n\n{TWO} [1].\n\n[1] {B}",
    ],
)
def test_each_way_of_citing_gives_the_same_sentences_and_pages(report, newline):
    assert read(report.replace("\n", newline)) == BOTH


def test_lists_and_ranges_of_markers():
    sources = "".join(f"\n[{n}] https://a.example/{n}" for n in range(1, 6))
    ((_, urls),) = read(f"{ONE} [1-3][5, 1].\n{sources}")
    assert [url[-1] for url in urls] == ["1", "2", "3", "5"]


def test_a_paragraph_shares_its_citation_and_no_other_does():
    report = f"{ONE}. {TWO} ({A}).\n\nIt opened in 1990.\n\n- It sells boats ({B}).\n- It sells nets."
    assert [urls for _, urls in read(report)] == [(A,), (A,), (), (B,), ()]


def test_missing_and_broken_citations_are_named():
    notes = citation_problems(cited_sentences(f"{ONE} [7].\n\n{TWO}.\n\nIt sells boats.【4†source】"))
    assert [note.reason.partition(":")[0] for note in notes] == ["broken_citation", "uncited", "broken_citation"]


def test_offsets_are_those_of_the_report():
    report = f"😀 [1]\n\n[Sales]({A}) rose in 2024.[^1] {TWO} [2].\n\n[^1]: {A}"
    assert [report[s.start : s.end] for s in cited_sentences(report)] == [f"[Sales]({A}) rose in 2024.", f"{TWO} [2]."]


PIECES = [ONE, TWO, A, B, *"[]()<>^.:# \n|*`¹!", "[1]", "[^1]: ", "\n\n", "Sources\n", "1. ", f"[a]({A})", "```"]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_text_gives_ordered_sentences_and_only_its_own_urls(report):
    sentences = cited_sentences(report)
    assert all(0 <= sentence.start < sentence.end <= len(report) for sentence in sentences)
    assert [s.start for s in sentences] == sorted(s.start for s in sentences)
    assert all(url.replace("%20", " ") in report for sentence in sentences for url in sentence.urls)


@pytest.mark.parametrize(
    "sentence",
    ["The index stood at 7.1", "It costs $2024.1", "It is the No.1 Brand.", "It has few shops (9).", "It fell.9"],
)
def test_a_decimal_or_a_number_with_no_source_is_no_marker(sentence):
    assert {urls for _, urls in read(f"{sentence}\n\nSources\n1. {A}")} <= {()}


def test_a_bare_number_is_no_marker_where_markers_have_brackets():
    assert read(f"It closed few shops (2). [1]\n\nSources\n1. {A}\n2. {B}") == [("It closed few shops (2).", (A,))]
