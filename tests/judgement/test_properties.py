"""What holds whatever the judge says, and whatever the evidence is."""

from hypothesis import given, settings
from hypothesis import strategies as st

from citeproof_contracts.claims import Support
from citeproof_contracts.evidence import Stance
from citeproof_contracts.report import Body, Section, Sentence
from citeproof_judgement.agreement import conflicts, disagreement, disagreements, why_cannot_contradict
from citeproof_judgement.guard import guard, number_sources, report_faults
from citeproof_judgement.markers import citation_markers
from citeproof_judgement.reasons import Reason
from citeproof_judgement.sources import source_of
from citeproof_judgement.verdicts import build_claim
from citeproof_text import quotes_in
from tests.judgement.building import TODAY, claim_on, labelled, page, upload
from tests.judgement.traps import FOLDER, quotes_of, traps_in

seeded = settings(max_examples=150, derandomize=True, deadline=None)

FRAMES = ["Orm Mills reported {} last year.", "The total was {}, the audit found.", "{} went to Tarvia in May 2025."]
FIGURES = ["{:,}", "${:,}", "€{:,} million", "{:,} tonnes", "{:,}%", "{:,} percentage points", "£{:,}bn", "-{:,}%"]
STATEMENT = "Orm Mills employed 240 people in 2025."
TEXTS = [
    STATEMENT,
    "We visited twice. In 2025 Orm Mills had a workforce of 240 people. Most live nearby.",
    "According to Site One, Orm Mills had 240 employees in 2025.",
    "Orm Mills employed 90 people in 2025, our own count shows.",
    "Orm Mills employed 240 people in 2019. It has grown since.",
    "Orm Mills expects to employ 240 people in 2025. The mill is old.",
    "Orm Mills (2025)\n| Item | Count |\n|---|---|\n| Employees | 240 |\n| Lorries | 12 |",
]
HOSTS = ["site-one.example", "news.site-one.example", "two.example", "three.example"]
witnesses = st.lists(st.tuples(st.sampled_from(HOSTS), st.sampled_from(TEXTS), st.sampled_from(Stance)), max_size=5)


def documents_of(drawn):
    return [(page(f"{host}/{number}", text), stance) for number, (host, text, stance) in enumerate(drawn)]


def settled(documents, shuffle=list, ref="c1"):
    evidence = [item for document, stance in documents for item in labelled(document, stance)]
    sources = [source_of(document) for document, _ in documents]
    return build_claim(STATEMENT, shuffle(evidence), shuffle(sources), ref=ref, min_sources=2, today=TODAY)


@seeded
@given(
    st.sampled_from(FRAMES),
    st.lists(st.tuples(st.sampled_from(FIGURES), st.integers(1, 99_999)), min_size=2, max_size=2, unique=True),
)
def test_a_judge_that_always_agrees_never_gets_a_changed_figure_through(frame, figures):
    true, changed = (frame.format(form.format(number)) for form, number in figures)
    source = upload(true)
    claims = [claim_on(true, [source]), claim_on(changed, [source], ref="c2")]
    written = [Sentence(text=text, claim_refs=(ref,)) for text, ref in ((true, "c1"), (changed, "c1"), (changed, "c2"))]
    guarded = guard([Section(key="answer", sentences=tuple(written))], claims, [source_of(source)])
    assert claims[1].support is Support.UNSUPPORTED
    assert [sentence.text for sentence in guarded.sections[0].sentences] == [true]


@seeded
@given(witnesses.filter(bool), st.data())
def test_a_copy_of_a_source_never_changes_a_verdict(drawn, data):
    documents = documents_of(drawn)
    original, stance = data.draw(st.sampled_from(documents))
    before, after = settled(documents), settled([*documents, (page("mirror.example/a", original.text), stance)])
    assert (after.verdict, after.band, after.support) == (before.verdict, before.band, before.support)


@seeded
@given(witnesses, st.randoms(use_true_random=False))
def test_the_order_of_evidence_does_not_matter(drawn, random):
    documents = documents_of(drawn)
    assert settled(documents, lambda items: random.sample(items, len(items))) == settled(documents)


@seeded
@given(st.lists(witnesses, min_size=1, max_size=3), st.data())
def test_markers_and_sources_match_one_to_one_after_any_deletions(drawn, data):
    documents = documents_of([witness for group in drawn for witness in group])
    remaining = iter(documents)
    claims = [settled([next(remaining) for _ in group], ref=f"c{n}") for n, group in enumerate(drawn)]
    refs = st.lists(st.sampled_from([claim.ref for claim in claims]), max_size=2, unique=True).map(tuple)
    sentence = st.builds(Sentence, text=st.sampled_from([STATEMENT, "It had 240 staff.", "It had 7."]), claim_refs=refs)
    written = data.draw(st.lists(sentence, max_size=5))
    vetoes = {sentence: Reason.VETOED for sentence in written if data.draw(st.booleans())}
    sources = tuple(source_of(document) for document, _ in documents)
    guarded = guard([Section(key="answer", sentences=tuple(written))], claims, sources, vetoes)
    body = number_sources(Body(**guarded._asdict(), claims=tuple(claims), sources=sources))
    marked = [ref for sentence in body.sections[0].sentences for ref in citation_markers(sentence, body.claims)]
    assert list(dict.fromkeys(marked)) == [source.ref for source in body.sources]
    assert [source.ref for source in body.sources] == [str(n + 1) for n in range(len(body.sources))]
    assert report_faults(body) == []


WORDS = sorted({word for trap in traps_in(FOLDER / "first.txt") for word in " ".join(trap.passages).split(" ")})
jumbles = st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=25).map(" ".join)


@seeded
@given(jumbles, jumbles)
def test_the_rules_read_any_text(statement, text):
    quotes = quotes_of(text)
    assert disagreement(statement, quotes) in (None, *disagreements(statement, quotes)[:1])
    assert not any(conflicts(statement, quote) and why_cannot_contradict(statement, quote) for quote in quotes)


@seeded
@given(jumbles)
def test_a_quote_is_exactly_its_span_of_the_text(text):
    quotes = quotes_in(upload(text))
    assert all(text[quote.start : quote.end] == quote.quote for quote in quotes)
    assert [quote.start for quote in quotes] == sorted(quote.start for quote in quotes)
