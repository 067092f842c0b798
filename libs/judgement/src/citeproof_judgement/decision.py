"""How a statement gets its verdict: select passages, score them, veto labels, count origins.

The judge is passed in, so that this library stays free of models. Vetoes and verdicts are pure, and audits redo them.
"""

import asyncio
from collections.abc import Awaitable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple, Protocol

from citeproof_contracts.claims import Claim, Confidence, Derivation, Figure, Replacement, Scope, Verdict
from citeproof_contracts.evidence import Evidence, Finding, Label, Quote, Source, Stance
from citeproof_contracts.report import Sentence, Unchecked
from citeproof_judgement.agreement import disagreement
from citeproof_judgement.fact_decision import (
    checked_replacements,
    findings_for_judge,
    weigh_facts,
    without_weak_labels,
)
from citeproof_judgement.facts.nearest import nearest_quotes
from citeproof_judgement.fallbacks import join_figures_and_words, weigh_guesses, weigh_other_words, weigh_substitutions
from citeproof_judgement.judge.selection import Pair, Passage, cited_passage, joint_passage, select_passages
from citeproof_judgement.labels import CONTRADICTS_BY_CODE, as_evidence, review_labels, states_all, why_cannot_support
from citeproof_judgement.reasons import Reason
from citeproof_judgement.verdicts import build_claim
from citeproof_text.terms import share_in


class Judge(Protocol):
    def __call__(self, pairs: Sequence[Pair], *, quick: bool = False) -> Awaitable[Sequence[Label | Unchecked]]:
        """Label each (premise, hypothesis), or say why it has no label. `quick` asks the cheapest judge alone."""


@dataclass(frozen=True)
class Case:
    """A statement to decide, and what its run knows about it."""

    statement: str
    ref: str
    sources: Sequence[Source]
    min_sources: int
    today: date
    question_ref: str | None = None
    scope: Scope = Scope()  # noqa: RUF009 - frozen
    figure: Figure | None = None
    ceiling: Confidence = Confidence.HIGH
    search_failed: bool = False


class Judged(NamedTuple):
    """Quotes that take a side, and a note for each reason why some passage got no label."""

    evidence: list[Evidence]
    unchecked: tuple[Unchecked, ...] = ()


class Decision(NamedTuple):
    claim: Claim
    unchecked: tuple[Unchecked, ...]


async def check(case: Case, findings: Sequence[Finding], judge: Judge, *, max_passages: int) -> Decision:
    """Decide a statement from whatever a search found, for it or against it.

    Facts decide first. The judge then reads the passages of the sources whose facts decided nothing. If
    neither decides, other values, causes, names and dates are tried.
    """
    facts = await weigh_facts(case.statement, case.scope, findings, judge)
    in_scope = await asyncio.to_thread(findings_for_judge, facts, findings)
    passages = await weigh_findings(case.statement, in_scope, judge, max_passages=max_passages)
    kept = await asyncio.to_thread(without_weak_labels, facts, passages.evidence)
    labels = await asyncio.to_thread(review_labels, case.statement, kept)
    standing: Sequence[Evidence] = [item for item in labels if not item.void]
    if not (facts.proposals or standing):
        facts = await asyncio.to_thread(join_figures_and_words, facts, labels)
        facts = facts if facts.proposals else await weigh_guesses(facts, findings, judge)
    replacements: tuple[Replacement, ...] = ()
    if not facts.proposals:
        standing = standing or await weigh_other_words(facts, judge)
        standing, replacements = await weigh_substitutions(facts.statement, standing, in_scope, judge)
    evidence = [*facts.evidence, *standing, *(item for item in labels if item.void)]
    claim, unchecked = await _verdict(
        case, Judged(evidence, (*facts.unchecked, *passages.unchecked)), facts.derivations
    )
    if claim.verdict is Verdict.CONTRADICTED:
        claim = claim.replace(replacements=replacements or await checked_replacements(facts, findings, judge))
    elif not claim.evidence:
        claim = claim.replace(
            nearest=await asyncio.to_thread(nearest_quotes, facts.statement, facts.comparisons, findings)
        )
    return Decision(claim, unchecked)


async def ground(case: Case, quotes: Sequence[Quote], judge: Judge) -> Decision:
    """Decide whether the quotes that a statement cites support it."""
    return await _verdict(case, await weigh_citations(case.statement, quotes, judge))


async def veto_sentences(
    cited: Mapping[Sentence, Sequence[Quote]], judge: Judge
) -> tuple[dict[Sentence, Reason], list[str]]:
    """Return the written sentences that their quotes do not support, each with why, and why any got no label."""
    passages = await asyncio.to_thread(lambda: [cited_passage(each.text, quotes) for each, quotes in cited.items()])
    labels = await _labels(passages, judge)
    reasons = zip(cited, map(_objection, passages, labels), strict=True)
    unjudged = sorted({label.reason for label in labels if isinstance(label, Unchecked)})
    return await asyncio.to_thread(lambda: {sentence: reason for sentence, reason in reasons if reason}), unjudged


async def weigh_findings(statement: str, findings: Sequence[Finding], judge: Judge, *, max_passages: int) -> Judged:
    """Select the passages that bear on a statement, and score each. If none decides, read the best quotes together."""
    passages = await asyncio.to_thread(select_passages, statement, findings, max_passages)
    judged = await _score(statement, passages, judge)
    reviewed = await asyncio.to_thread(review_labels, statement, judged.evidence)
    if judged.unchecked or any(not item.void for item in reviewed):
        return judged
    quotes = await asyncio.to_thread(joint_passage, statement, passages)
    together = await weigh_citations(statement, quotes, judge)
    return together if together.evidence or together.unchecked else judged


async def weigh_citations(statement: str, quotes: Sequence[Quote], judge: Judge) -> Judged:
    """Score the quotes together. Their sources count as one origin, unless some support the statement by themselves."""
    if not quotes:
        return Judged([])
    whole = await asyncio.to_thread(cited_passage, statement, quotes)
    (label,) = await _labels([whole], judge)
    if not states_all(label):
        return Judged([], _notes(statement, [label]))
    if len(whole.by_source) == 1:
        return Judged(as_evidence(whole.quotes, label))
    sources = await asyncio.to_thread(lambda: [p for p in whole.by_source if not disagreement(statement, p.quotes)])
    independent = [
        item
        for passage, own in zip(sources, await _labels(sources, judge), strict=True)
        if isinstance(own, Label) and not _objection(passage, own)
        for item in as_evidence(passage.quotes, own)
    ]
    return Judged(independent or [item.replace(joint=True) for item in as_evidence(whole.quotes, label)])


async def _score(statement: str, passages: Sequence[Passage], judge: Judge) -> Judged:
    """Label each passage. Code labels one that gives another figure for the same thing, and the judge the rest."""
    conflicting = await asyncio.to_thread(lambda: {passage: passage.conflicting_quotes() for passage in passages})
    evidence = [item for quotes in conflicting.values() for item in as_evidence(quotes, CONTRADICTS_BY_CODE)]
    unread = [passage for passage in passages if not conflicting[passage]]
    labels = await _labels(unread, judge)
    for passage, label in zip(unread, labels, strict=True):
        if isinstance(label, Label) and label.stance is not Stance.NEUTRAL:
            evidence += as_evidence(await _deciding_quotes(passage, label, judge), label)
    return Judged(evidence, _notes(statement, labels))


async def _deciding_quotes(passage: Passage, label: Label, judge: Judge) -> Sequence[Quote]:
    """Return the one quote that best shows the passage's stance by itself or, if none does, the whole passage."""
    singles = passage.by_quote if len(passage.quotes) > 1 else []
    showing = {
        single: (share_in(single.quotes[0].quote, single.statement) * (label.stance is Stance.CONTRADICTS), own.score)
        for single, own in zip(singles, await _labels(singles, judge, quick=True), strict=True)
        if isinstance(own, Label) and own.stance is label.stance
        if label.stance is Stance.CONTRADICTS or not why_cannot_support(single.statement, single.quotes, label.score)
    }
    return max(showing, key=showing.__getitem__, default=passage).quotes


def _objection(passage: Passage, label: Label | Unchecked) -> Reason | None:
    """Return why the passage, so labelled, does not support its statement."""
    if not states_all(label):
        return Reason.VETOED
    return why_cannot_support(passage.statement, passage.quotes, label.score)


async def _labels(passages: Sequence[Passage], judge: Judge, *, quick: bool = False) -> Sequence[Label | Unchecked]:
    return await judge(await asyncio.to_thread(lambda: [passage.pair for passage in passages]), quick=quick)


def _notes(statement: str, labels: Iterable[Label | Unchecked]) -> tuple[Unchecked, ...]:
    return tuple(dict.fromkeys(each.replace(what=statement) for each in labels if isinstance(each, Unchecked)))


async def _verdict(case: Case, judged: Judged, derivations: Sequence[Derivation] = ()) -> Decision:
    """Veto the labels that break a rule, and count the origins of the rest."""
    claim = await asyncio.to_thread(
        build_claim,
        case.statement,
        judged.evidence,
        case.sources,
        ref=case.ref,
        min_sources=case.min_sources,
        today=case.today,
        unjudged=case.search_failed or bool(judged.unchecked),
        question_ref=case.question_ref,
        scope=case.scope,
        figure=case.figure,
        derivations=derivations,
        ceiling=case.ceiling,
    )
    return Decision(claim, judged.unchecked)
