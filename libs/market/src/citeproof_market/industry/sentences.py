"""Turns claims into the sentences and sections of a market report."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from pathlib import PureWindowsPath

from citeproof_contracts.claims import Claim, Figure, Flag, Provenance
from citeproof_contracts.evidence import Source
from citeproof_contracts.report import Author, Section, Sentence
from citeproof_judgement.flags import contesting_claims
from citeproof_judgement.guard import supporting_quotes
from citeproof_judgement.guard.sentence_checks import same_words
from citeproof_judgement.sources import source_name
from citeproof_market.industry.aspects import Aspect
from citeproof_market.industry.figures import FORECAST, GROWTH, SHARE, SIZE, YEARLY_GROWTH
from citeproof_market.industry.phrases import Market
from citeproof_market.signals.formatting import format_amount, join_with_and, upper_first
from citeproof_text import text_for_display
from citeproof_text.quantities import Bound, quantities_in

_SCALES = ((10**12, " trillion"), (10**9, " billion"), (10**6, " million"), (1, ""))
_HEADLINES = (SIZE, GROWTH, YEARLY_GROWTH, FORECAST + SIZE, FORECAST + GROWTH, FORECAST + YEARLY_GROWTH)
_SHOWN_FLAGS = (Flag.STALE,)
_LEADERS = 3


def claim_sentence(claim: Claim) -> Sentence:
    """Return the sentence for a claim: the source's words if the claim equals its quote, otherwise a model's."""
    quotes = (each for each in supporting_quotes([claim]) if same_words(claim.statement, each.quote))
    flags = tuple(flag for flag in claim.flags if flag in _SHOWN_FLAGS)
    if quote := next(quotes, None):
        return Sentence(text=text_for_display(quote), claim_refs=(claim.ref,), author=Author.SOURCE, flags=flags)
    return Sentence(text=claim.statement, claim_refs=(claim.ref,), flags=flags)


def code_sentence(text: str, claims: Iterable[Claim] = ()) -> Sentence:
    """Return a sentence written by code that cites `claims`."""
    cited = list(claims)
    flags = tuple(flag for flag in _SHOWN_FLAGS if any(flag in claim.flags for claim in cited))
    return Sentence(text=text, claim_refs=tuple(claim.ref for claim in cited), author=Author.CODE, flags=flags)


def answer_sections(claims: Sequence[Claim], aspects: Sequence[Aspect]) -> list[Section]:
    """Return a section for each question. A sentence with several figures is several claims, but is shown once."""
    keys: dict[str, str | None] = {}
    sentences: dict[str, Sentence] = {}
    for claim in (claim for claim in claims if claim.provenance is not Provenance.MEASURED and claim.question_ref):
        sentence = claim_sentence(claim)
        earlier = sentences.get(sentence.text)
        keys.setdefault(sentence.text, claim.question_ref)
        if earlier:
            # A sentence that compares this year with an old one is not stale.
            flags = tuple(flag for flag in earlier.flags if flag in sentence.flags)
            sentence = earlier.replace(claim_refs=(*earlier.claim_refs, claim.ref), flags=flags)
        sentences[sentence.text] = sentence
    return [
        Section(key=aspect.key, sentences=tuple(each for text, each in sentences.items() if keys[text] == aspect.key))
        for aspect in aspects
    ]


def format_figure(figure: Figure) -> str:
    """Format a figure's value and unit, such as "EUR 1.2 billion"."""
    scale, word = next((scale, word) for scale, word in _SCALES if abs(figure.value) >= scale or scale == 1)
    number = (figure.value / Decimal(scale)).normalize()
    return (
        format_amount(number, figure.unit) + word
        if figure.unit.isupper()
        else format_amount(figure.value.normalize(), figure.unit)
    )


def source_names(claim: Claim, sources: Mapping[str, Source]) -> str:
    """Name the sources that support a claim. A file with no title goes by its name, without its folders."""
    cited = (sources[each.source_ref] for each in supporting_quotes([claim]))
    names = (source_name(each) if each.title else PureWindowsPath(source_name(each)).name for each in cited)
    return ", ".join(dict.fromkeys(names))


def _format_with_sources(claim: Claim, figure: Figure, sources: Mapping[str, Source]) -> str:
    """Format a figure with its hedge, such as "about", and the names of its sources."""
    bounds = (each.bound for each in quantities_in(claim.statement) if abs(each.value) == abs(figure.value))
    hedge = next((f"{bound.value} " for bound in bounds if bound in (Bound.ABOUT, Bound.NEARLY)), "")
    return f"{hedge}{format_figure(figure)} ({source_names(claim, sources)})"


def _list_figures(claims: Sequence[Claim], sources: Mapping[str, Source]) -> str:
    figures = sorted(((claim.figure, claim) for claim in claims if claim.figure), key=lambda each: each[0].value)
    return join_with_and(list(dict.fromkeys(_format_with_sources(claim, figure, sources) for figure, claim in figures)))


def _period_suffix(figure: Figure) -> str:
    return f" {'for' if figure.metric.startswith(FORECAST) else 'in'} {figure.period}" if figure.period else ""


def headline_sentences(claims: Sequence[Claim], market: Market, sources: Mapping[str, Source]) -> Iterator[Sentence]:
    """Yield a sentence for each metric of the requested market, and one for the largest market shares.

    A metric's sentence gives every figure for its latest period. None is preferred over another.
    """
    contested, figured = contesting_claims(claims), [(claim.figure, claim) for claim in claims if claim.figure]
    for metric in _HEADLINES:
        own = [
            (figure, claim) for figure, claim in figured if figure.metric == metric and figure.subject == market.subject
        ]
        if latest := max((figure for figure, _ in own), key=lambda figure: (figure.period or "")[-4:], default=None):
            alike = [
                claim for figure, claim in own if (figure.period, figure.subject) == (latest.period, latest.subject)
            ]
            differ = "sources disagree, giving " * any(claim.ref in contested for claim in alike)
            yield code_sentence(
                f"{upper_first(metric)}{_period_suffix(latest)}: {differ}{_list_figures(alike, sources)}.", alike
            )
    shares = sorted((each for each in figured if each[0].metric == SHARE), key=lambda each: -each[0].value)
    if leaders := [
        each for each in shares if not market.is_elsewhere(each[1].statement) and each[1].ref not in contested
    ][:_LEADERS]:
        named = (
            f"{figure.subject}{_period_suffix(figure)}, {_format_with_sources(claim, figure, sources)}"
            for figure, claim in leaders
        )
        yield code_sentence(f"Market shares: {'; '.join(named)}.", (claim for _, claim in leaders))


def disagreement_sentences(claims: Sequence[Claim], sources: Mapping[str, Source]) -> Iterator[Sentence]:
    """Yield a sentence for each group of figures that contradict each other."""
    contested, shown_refs = contesting_claims(claims), set()
    for claim in claims:
        if claim.ref in contested and claim.ref not in shown_refs and (figure := claim.figure):
            near = [claim, *contested[claim.ref]]
            group = list({each.ref: each for one in near for each in (one, *contested[one.ref])}.values())
            shown_refs |= {each.ref for each in group}
            about = f"{upper_first(figure.metric)} of {figure.subject}{_period_suffix(figure)}"
            yield code_sentence(f"{about}: {_list_figures(group, sources)}.", group)


def gap_sentences(sections: Sequence[Section], aspects: Sequence[Aspect], failed: Iterable[str]) -> Iterator[Sentence]:
    """Yield sentences that name the unanswered questions, keeping failed searches apart from empty ones."""
    empty, failed_keys = {section.key for section in sections if not section.sentences}, set(failed)
    if nouns := [aspect.noun for aspect in aspects if aspect.key in empty - failed_keys]:
        yield code_sentence(f"Nothing was found in the sources on {join_with_and(nouns)}.")
    if nouns := [aspect.noun for aspect in aspects if aspect.key in failed_keys]:
        yield code_sentence(f"The research on {join_with_and(nouns)} was not completed.")
