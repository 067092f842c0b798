"""The step of a decision that compares facts: code settles figures and scopes, and the judge reads the other words."""

import asyncio
import math
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from citeproof_contracts.claims import Derivation, Replacement, Scope
from citeproof_contracts.evidence import FACTS, Evidence, Finding, Label, Quote, Stance
from citeproof_contracts.report import Unchecked
from citeproof_judgement.agreement import doubt
from citeproof_judgement.agreement.assertions import assertion_faults
from citeproof_judgement.agreement.passages import statement_with_quotes
from citeproof_judgement.facts.assertions import Kind
from citeproof_judgement.facts.comparison import Comparison, compare_by_source
from citeproof_judgement.facts.passage_scopes import mismatches
from citeproof_judgement.facts.proposals import Proposal, propose, suspected
from citeproof_judgement.facts.quotes import facts_in
from citeproof_judgement.facts.statements import Statement, read_statement
from citeproof_judgement.facts.verification import fact_faults
from citeproof_judgement.judge.selection import Pair
from citeproof_judgement.labels import as_evidence
from citeproof_text.language import is_english

LabelPairs = Callable[[Sequence[Pair]], Awaitable[Sequence[Label | Unchecked]]]
P = dict(len0=0.97, len2=0.9, con=0.7, corrected=0.6, words=2, long=0.72)
_BEHIND_DECIDED = 3.0


@dataclass(frozen=True)
class FactVerdict:
    """What the facts say of a statement. `comparisons` are with all sources together, and `proposals` those that stand."""

    statement: Statement
    comparisons: Sequence[Comparison]
    proposals: Sequence[Proposal]
    unchecked: tuple[Unchecked, ...]

    @cached_property
    def evidence(self) -> list[Evidence]:
        return [item for proposal in self.proposals for item in _evidence_of(proposal)]

    @property
    def derivations(self) -> tuple[Derivation, ...]:
        return tuple(dict.fromkeys(derivation for each in self.proposals for derivation in each.derivations))


async def weigh_facts(text: str, scope: Scope, findings: Sequence[Finding], judge: LabelPairs) -> FactVerdict:
    """Compare the statement's figures with each source's facts, and keep the proposals that the judge lets stand."""
    statement = await asyncio.to_thread(read_statement, text, scope)
    overall, proposals = await asyncio.to_thread(_proposals, statement, findings)
    pairs = await asyncio.to_thread(lambda: {each: each.pair for each in proposals if not _is_settled_by_code(each)})
    labels = dict(zip(pairs, await judge(list(pairs.values())), strict=True))
    kept = await asyncio.to_thread(lambda: [each for each in proposals if each not in labels or _stands(each, labels[each])])
    unchecked = tuple(label.replace(what=text) for label in labels.values() if isinstance(label, Unchecked))
    return FactVerdict(statement, overall, kept, unchecked)


async def weigh_suspects(facts: FactVerdict, findings: Sequence[Finding], judge: LabelPairs) -> FactVerdict:
    """Try other values for a figure that nothing decided.

    One is a contradiction if its quote supports the statement with that value, and speaks against it as it stands.
    """
    for proposal in await asyncio.to_thread(lambda: _valid(suspected(facts.statement, facts.comparisons, findings))):
        premise, corrected = await asyncio.to_thread(getattr, proposal, "pair")
        (label,) = await judge([(premise, corrected)])
        if isinstance(label, Label) and label.stance is Stance.SUPPORTS and label.score >= P["corrected"]:
            (written,) = await judge([(premise, facts.statement.text)])
            if proposal.is_slip or (isinstance(written, Label) and written.stance is Stance.CONTRADICTS):
                return replace(facts, proposals=[proposal])
    return facts


def findings_for_judge(facts: FactVerdict, findings: Sequence[Finding]) -> list[Finding]:
    """Return the findings that are in the statement's scope, from the sources whose facts decided nothing."""
    decided = {item.source_ref for item in facts.evidence}
    floor = max((each.relevance for each in findings), default=0) - _BEHIND_DECIDED if decided else -math.inf
    left = [each for each in findings if each.source_ref not in decided and each.relevance >= floor]
    found = mismatches(facts.statement, left, among=findings)
    return [each for each, mismatch in zip(left, found, strict=True) if not (mismatch and _are_english(facts, each))]


def without_weak_contradictions(facts: FactVerdict, evidence: Sequence[Evidence]) -> list[Evidence]:
    """Drop the passages' contradictions that are more likely about another fact.

    The judge takes any other figure for a contradiction, so figures are left to the facts. A company's report has many
    sentences that resemble any claim, so there the judge must be confident.
    """
    gives_figures = any(each.assertion.kind is Kind.FIGURE for each in facts.comparisons)

    def is_weak(item: Evidence) -> bool:
        if not _are_english(facts, item):
            return False
        if item.context.table or (gives_figures and bool(facts_in(item))):
            return True
        return bool(item.context.profile.period_end or item.context.profile.entity) and item.score < P["long"]

    return [item for item in evidence if item.stance is Stance.SUPPORTS or not is_weak(item)]


async def checked_replacements(facts: FactVerdict, findings: Sequence[Finding], judge: LabelPairs) -> tuple[Replacement, ...]:
    """Return the changes that put a contradicted statement right, if the changed statement is itself supported."""
    for proposal in facts.proposals[:1]:
        if proposal.replacements:
            again = await weigh_facts(proposal.corrected, facts.statement.scope, findings, judge)
            if {each.stance for each in again.proposals} == {Stance.SUPPORTS}:
                return tuple(proposal.replacements.values())
    return ()


def _are_english(facts: FactVerdict, quote: Quote) -> bool:
    """Scopes are compared by their words, so across languages the judge alone decides."""
    return bool(quote.context.table) or (is_english(facts.statement.text) and is_english(quote.quote))


def _evidence_of(proposal: Proposal) -> list[Evidence]:
    """Scores fall a little along the quotes, which keeps the one with the right value first."""
    joint = len({quote.source_ref for quote in proposal.quotes}) > 1
    return [
        item.replace(joint=joint)
        for place, quote in enumerate(proposal.quotes)
        for item in as_evidence([quote], Label(stance=proposal.stance, judge=FACTS, score=1 - place / 1000))
    ]


def _proposals(statement: Statement, findings: Sequence[Finding]) -> tuple[list[Comparison], list[Proposal]]:
    overall, by_source = compare_by_source(statement, findings)
    proposals = [found for comparisons in by_source if (found := propose(statement, comparisons, findings))]
    whole = propose(statement, overall, findings)
    if not proposals or (whole and whole.stance is Stance.SUPPORTS and all(each.stance is not Stance.SUPPORTS for each in proposals)):
        proposals += filter(None, [whole])
    # Sources disagree only if their facts fit the statement equally well. Otherwise the worse one is about something else.
    best = {stance: max((each.score for each in proposals if each.stance is stance), default=0) for stance in Stance}
    proposals = [
        each
        for each in proposals
        if (each.score >= best[Stance.CONTRADICTS] - 0.15 or (whole and whole.stance is Stance.SUPPORTS) if each.stance is Stance.SUPPORTS
            else each.score >= best[Stance.SUPPORTS] - 0.01 and each.score >= best[Stance.CONTRADICTS] - 0.1 and (not best[Stance.SUPPORTS] or not each.derivations) and (bool(best[Stance.SUPPORTS]) or bool(whole and whole.stance is Stance.CONTRADICTS)))
    ]
    return overall, sorted(_valid(proposals), key=lambda each: -each.score)


def _valid(proposals: Sequence[Proposal]) -> list[Proposal]:
    """Drop any proposal that publish's check would refuse, or that rests on a question or an instruction."""
    return [
        each
        for each in proposals
        if not any(fact_faults(each.statement.text, _evidence_of(each), each.derivations))
        and not any(any(assertion_faults(statement_with_quotes(each.statement.text, [quote]))) for quote in each.quotes)
    ]


def _is_settled_by_code(proposal: Proposal) -> bool:
    if proposal.stance is Stance.CONTRADICTS:
        return proposal.sure and all(fact.in_table for fact in proposal.facts)
    only_figures = not (proposal.unexplained or proposal.has_cause or proposal.is_qualified)
    is_read_by_code = all(each.candidate and (each.candidate.operation or each.candidate.facts[0].in_table) for each in proposal.comparisons)
    return proposal.sure and proposal.complete and only_figures and is_read_by_code


def _stands(proposal: Proposal, label: Label | Unchecked) -> bool:
    """For a contradiction, the judge has read the statement with its figures put right."""
    if isinstance(label, Unchecked):
        return False
    if proposal.stance is Stance.CONTRADICTS:
        if len(proposal.replacements) < len(proposal.deciding):
            return label.stance is Stance.CONTRADICTS or (proposal.sure and label.stance is not Stance.SUPPORTS)
        return label.stance is Stance.SUPPORTS or proposal.sure or (label.stance is Stance.NEUTRAL and label.score < P["con"])
    prose = [each.candidate.facts[0].quote for each in proposal.comparisons if each.candidate and not each.candidate.operation and not each.candidate.facts[0].in_table]
    if label.stance is Stance.SUPPORTS:
        return label.score >= 0.9 or not (prose and doubt(proposal.statement.text, [*prose, *proposal.extra_quotes]))
    if label.stance is Stance.CONTRADICTS or proposal.has_cause or proposal.is_qualified or not proposal.complete or (prose and doubt(proposal.statement.text, prose)):
        return False
    has_figure = any(each.assertion.kind is Kind.FIGURE for each in proposal.comparisons)
    return has_figure and len(proposal.unexplained) <= P["words"] and label.score < (P["len0"] if proposal.sure else P["len2"])
