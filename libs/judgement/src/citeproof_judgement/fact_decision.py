"""The step of a decision that compares facts: code settles figures and scopes, and the judge reads the other words."""

import asyncio
import math
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from citeproof_contracts.claims import Derivation, Replacement, Scope
from citeproof_contracts.evidence import FACTS, Evidence, Finding, Label, Quote, Stance
from citeproof_contracts.report import Unchecked
from citeproof_judgement.agreement import doubt
from citeproof_judgement.agreement.assertions import assertion_faults
from citeproof_judgement.agreement.passages import statement_with_quotes
from citeproof_judgement.facts import thresholds
from citeproof_judgement.facts.assertions import Kind
from citeproof_judgement.facts.outcomes import Comparison
from citeproof_judgement.facts.passage_scopes import mismatches
from citeproof_judgement.facts.premises import pair_of
from citeproof_judgement.facts.proposals import Proposal, proposals_for
from citeproof_judgement.facts.quotes import facts_in
from citeproof_judgement.facts.statements import Statement, read_statement
from citeproof_judgement.facts.verification import fact_faults
from citeproof_judgement.judge.selection import Pair
from citeproof_judgement.labels import as_evidence
from citeproof_judgement.thresholds import CONFIDENT_LABEL
from citeproof_text.language import is_english

LabelPairs = Callable[[Sequence[Pair]], Awaitable[Sequence[Label | Unchecked]]]


@dataclass(frozen=True)
class FactVerdict:
    """What the facts say of a statement. `comparisons` are with all sources together. `proposals` have stood."""

    statement: Statement
    comparisons: Sequence[Comparison]
    proposals: Sequence[Proposal]
    unchecked: tuple[Unchecked, ...]
    doubted: Sequence[tuple[Proposal, Label | Unchecked]] = ()
    """Support whose figures agree, but whose other words the judge did not confirm."""

    @cached_property
    def evidence(self) -> list[Evidence]:
        return [item for proposal in self.proposals for item in _evidence_of(proposal)]

    @property
    def derivations(self) -> tuple[Derivation, ...]:
        return tuple(dict.fromkeys(derivation for each in self.proposals for derivation in each.derivations))


async def weigh_facts(text: str, scope: Scope, findings: Sequence[Finding], judge: LabelPairs) -> FactVerdict:
    """Compare the statement's figures with each source's facts, and keep the proposals that the judge lets stand."""
    statement = await asyncio.to_thread(read_statement, text, scope)
    comparisons, proposed = await asyncio.to_thread(proposals_for, statement, findings)
    valid = await asyncio.to_thread(valid_among, proposed)
    pairs = await asyncio.to_thread(lambda: {each: pair_of(each) for each in valid if not _is_settled_by_code(each)})
    labels = dict(zip(pairs, await judge(list(pairs.values())), strict=True))
    refused = await asyncio.to_thread(lambda: [each for each, label in labels.items() if not stands(each, label)])
    doubted = tuple((each, labels[each]) for each in refused if each.supports)
    unchecked = tuple(label.replace(what=text) for label in labels.values() if isinstance(label, Unchecked))
    return FactVerdict(statement, comparisons, [each for each in valid if each not in refused], unchecked, doubted)


def findings_for_judge(facts: FactVerdict, findings: Sequence[Finding]) -> list[Finding]:
    """Return the findings that are in the statement's scope, from the sources whose facts decided nothing."""
    decided = {item.source_ref for item in facts.evidence}
    floor = max(each.relevance for each in findings) - thresholds.MAX_BEHIND_DECIDED if decided else -math.inf
    left = [each for each in findings if each.source_ref not in decided and each.relevance >= floor]
    found = mismatches(facts.statement, left, among=findings)
    return [
        each for each, mismatch in zip(left, found, strict=True) if not (mismatch and _has_readable_scope(facts, each))
    ]


def without_weak_labels(facts: FactVerdict, evidence: Sequence[Evidence]) -> list[Evidence]:
    """Drop the passages' labels that are more likely about another fact.

    The judge takes any other figure for a contradiction, so it may only add a second source to what facts decided. A
    company's report has many sentences that resemble any claim, so there figures are left to the facts, and the judge
    must be confident of the rest.
    """
    gives_figures = any(each.assertion.kind is Kind.FIGURE for each in facts.comparisons)

    def is_weak(item: Evidence) -> bool:
        is_company_report = bool(item.context.profile.period_end or item.context.profile.entity)
        if item.context.table or (gives_figures and facts_in(item)):
            return is_company_report or not facts.proposals
        return is_company_report and item.score < thresholds.MIN_CONTRADICTION_IN_REPORT

    beaten = {
        (fact.quote.source_ref, fact.quote.start)
        for each in facts.comparisons
        for one in each.beaten
        for fact in one.facts
    }
    if any(item.stance is Stance.SUPPORTS and (item.source_ref, item.start) in beaten for item in evidence):
        evidence = [item for item in evidence if item.stance is not Stance.SUPPORTS]
    if gives_figures or facts.statement.sentence.periods:
        # The same figure or date on both sides sways the judge.
        evidence = [item for item in evidence if item.score >= thresholds.MIN_POSSIBLE_SUPPORT]
    return [
        item
        for item in evidence
        if item.stance is Stance.SUPPORTS or not (_has_readable_scope(facts, item) and is_weak(item))
    ]


async def checked_replacements(
    facts: FactVerdict, findings: Sequence[Finding], judge: LabelPairs
) -> tuple[Replacement, ...]:
    """Return the changes that put a contradicted statement right, if the changed statement is itself supported."""
    if not (facts.proposals and (best := facts.proposals[0]).replacements):
        return ()
    again = await weigh_facts(best.corrected, facts.statement.scope, findings, judge)
    return tuple(best.replacements.values()) if {each.stance for each in again.proposals} == {Stance.SUPPORTS} else ()


def has_stance(label: Label | Unchecked, stance: Stance, least: float = 0) -> bool:
    return isinstance(label, Label) and label.stance is stance and label.score >= least


def _has_readable_scope(facts: FactVerdict, quote: Quote) -> bool:
    """The scope of a sentence is read from English words, so in other languages the judge alone decides."""
    return bool(quote.context.table) or (is_english(facts.statement.text) and is_english(quote.quote))


def _evidence_of(proposal: Proposal) -> list[Evidence]:
    """Scores fall a little along the quotes, which keeps the one with the right value first."""
    joint = len({quote.source_ref for quote in proposal.quotes}) > 1
    return [
        item.replace(joint=joint)
        for place, quote in enumerate(proposal.quotes)
        for item in as_evidence([quote], Label(stance=proposal.stance, judge=FACTS, score=1 - place / 1000))
    ]


def valid_among(proposals: Sequence[Proposal]) -> list[Proposal]:
    """Drop any proposal that publish's check would refuse, or that rests on a question or an instruction."""
    return [
        each
        for each in proposals
        if not any(fact_faults(each.statement.text, _evidence_of(each), each.derivations))
        and not any(any(assertion_faults(statement_with_quotes(each.statement.text, [quote]))) for quote in each.quotes)
    ]


def _is_settled_by_code(proposal: Proposal) -> bool:
    if not proposal.supports:
        return proposal.sure and all(fact.in_table for fact in proposal.facts)
    return proposal.sure and _is_only_figures(proposal) and not (proposal.unexplained or proposal.prose)


def _is_only_figures(proposal: Proposal) -> bool:
    """Return whether the comparisons cover all that the statement asserts."""
    return proposal.complete and not (proposal.has_cause or proposal.is_qualified)


def stands(proposal: Proposal, label: Label | Unchecked) -> bool:
    if isinstance(label, Unchecked):
        return False
    return _support_stands(proposal, label) if proposal.supports else _contradiction_stands(proposal, label)


def _contradiction_stands(proposal: Proposal, label: Label) -> bool:
    """The judge has read the statement with its figures put right, as far as code could do that."""
    if len(proposal.replacements) < len(proposal.deciding):
        return label.stance is Stance.CONTRADICTS or (proposal.sure and label.stance is Stance.NEUTRAL)
    is_unsure = label.stance is Stance.NEUTRAL and label.score < thresholds.MAX_NEUTRAL_IF_CORRECTED
    return proposal.sure or label.stance is Stance.SUPPORTS or is_unsure


def _support_stands(proposal: Proposal, label: Label) -> bool:
    text, prose = proposal.statement.text, proposal.prose
    if min(each.candidate.found for each in proposal.comparisons if each.candidate) < thresholds.FEW_TERMS and prose:
        return has_stance(label, Stance.SUPPORTS, thresholds.MIN_POSSIBLE_SUPPORT) and (
            label.score >= CONFIDENT_LABEL or not doubt(text, prose)
        )
    if label.stance is Stance.SUPPORTS:
        return label.score >= CONFIDENT_LABEL or not (prose and doubt(text, [*prose, *proposal.supplements]))
    if label.stance is Stance.CONTRADICTS or not _is_only_figures(proposal) or (prose and doubt(text, prose)):
        return False
    if prose and proposal.unexplained and not prose[0].context.profile.entity:
        most = thresholds.MAX_NEUTRAL_IN_PROSE
    else:
        most = thresholds.MAX_NEUTRAL_IF_SURE if proposal.sure else thresholds.MAX_NEUTRAL
    has_figure = any(each.assertion.kind is Kind.FIGURE for each in proposal.comparisons)
    return has_figure and len(proposal.unexplained) <= thresholds.MAX_UNEXPLAINED_TERMS and label.score < most
