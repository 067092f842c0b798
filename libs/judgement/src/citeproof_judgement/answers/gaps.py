"""List what a brief leaves unanswered, and suggest follow-up questions.

Every name and figure in this text comes from the request or from a source.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from citeproof_contracts.answers import ProposedAnswer
from citeproof_contracts.claims import Claim, Flag
from citeproof_contracts.evidence import Finding, Source, Stance
from citeproof_judgement.answers.names import has_name_loosely, names_in
from citeproof_judgement.answers.questions import core_question, wants_calculation, years_in
from citeproof_judgement.answers.scores import surrounding_text
from citeproof_judgement.answers.thresholds import CONFIDENT_ANSWER_RELEVANCE
from citeproof_judgement.sources import source_name
from citeproof_text.language import is_english, language_of

_MAX_QUESTIONS = 3


class Gap(NamedTuple):
    """Something that the brief leaves open, and a question that would resolve it."""

    statement: str
    question: str | None = None


@dataclass(frozen=True)
class BriefOutcome:
    """What a brief found.

    `answer` and `evidence` are the claims that those sections cite. `complete` is false if any search failed.
    """

    question: str
    findings: Sequence[Finding]
    answer: Sequence[Claim]
    evidence: Sequence[Claim]
    sources: Mapping[str, Source]
    complete: bool = True
    proposed: ProposedAnswer = field(default_factory=ProposedAnswer)


def gaps_of(outcome: BriefOutcome) -> list[Gap]:
    gaps = [*_answer_gaps(outcome)] if outcome.answer else [*_no_answer_gaps(outcome)]
    if not outcome.complete:
        gaps.append(Gap("Part of the research failed, so there may be more to find."))
    return list(dict.fromkeys(gaps))


def next_questions(outcome: BriefOutcome, gaps: Sequence[Gap]) -> list[str]:
    """Return follow-up questions: first those that resolve a gap, then ones about new names in the answer."""
    new_names = [
        name
        for claim in outcome.answer
        for item in claim.evidence
        if not item.context.table and is_english(item.quote)
        for name in names_in(item.quote)
        if " " in name and not has_name_loosely(outcome.question, name)
    ]
    questions = [
        *(gap.question for gap in gaps),
        *(f"What else do the sources say about {name}?" for name in new_names),
    ]
    return list(dict.fromkeys(filter(None, questions)))[:_MAX_QUESTIONS]


def _no_answer_gaps(outcome: BriefOutcome) -> Iterator[Gap]:
    names = _join_words(_missing_names(outcome), "or")
    if not outcome.complete:
        yield Gap("What could be read does not answer this question.")
    elif outcome.proposed.refusal:
        yield Gap(outcome.proposed.refusal, "Which other source would cover this?")
    elif names:
        yield Gap("The sources do not answer this question.")
        yield Gap(f"No passage was found on what it asks about {names}.", f"Which source covers {names}?")
    else:
        yield Gap("The sources do not answer this question.", "Which other source would cover this?")
    if outcome.evidence:
        yield Gap("The key evidence is the nearest that they come.")


def _missing_names(outcome: BriefOutcome) -> list[str]:
    """Return the names in the question that appear in no finding or its context."""
    text = "\n".join(map(surrounding_text, outcome.findings))
    return [
        name
        for name in names_in(core_question(outcome.question), language_of(outcome.question))
        if not has_name_loosely(text, name)
    ]


def _answer_gaps(outcome: BriefOutcome) -> Iterator[Gap]:
    yield from _disagreements(outcome)
    quotes = [item for claim in outcome.answer for item in claim.evidence]
    if names := not outcome.proposed.points and _join_words(_missing_names(outcome), "or"):
        yield Gap(f"The passages found do not mention {names}.", f"Which source covers {names}?")
    dated = years_in(
        "\n".join(surrounding_text(item) for claim in (*outcome.answer, *outcome.evidence) for item in claim.evidence)
    )
    proposed = outcome.proposed
    missing = set() if proposed.points else years_in(core_question(outcome.question)) - dated
    if years := _join_words(sorted(missing), "or"):
        yield Gap(f"The quoted passages do not mention {years}.", f"Which source covers {years}?")
    direct = proposed.short_answer or proposed.points
    if not direct and max(finding.relevance for finding in outcome.findings) < CONFIDENT_ANSWER_RELEVANCE:
        yield Gap("These are the closest passages; they may not answer the question directly.")
    if not direct and wants_calculation(outcome.question) and any(item.context.table for item in quotes):
        yield Gap("The figures are shown as the source states them; nothing was calculated from them.")
    cited_sources = [outcome.sources[item.source_ref] for item in quotes]
    if all(Flag.STALE in claim.flags for claim in outcome.answer) and all(source.published for source in cited_sources):
        year = max(source.published.year for source in cited_sources if source.published)
        yield Gap(f"The newest source of the answer is from {year}.", f"Has this changed since {year}?")
    if len({item.origin for item in quotes}) == 1:
        yield Gap(
            f"The answer rests on a single source, {source_name(cited_sources[0])}.",
            "Does an independent source confirm it?",
        )


def _disagreements(outcome: BriefOutcome) -> Iterator[Gap]:
    for claim in (*outcome.answer, *outcome.evidence):
        if any(item.stance is Stance.CONTRADICTS for item in claim.evidence):
            names = sorted({source_name(outcome.sources[item.source_ref]) for item in claim.evidence})
            sides = _join_words(names, "and") if len(names) > 1 else f"passages of {names[0]}"
            yield Gap(
                f"{'The sources ' if len(names) > 1 else 'Different '}{sides} disagree; both sides are quoted.",
                f"Why do {sides} differ?",
            )


def _join_words(words: Sequence[str], conjunction: str) -> str:
    return f" {conjunction} ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))
