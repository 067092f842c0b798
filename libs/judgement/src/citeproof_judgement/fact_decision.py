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
from citeproof_judgement.facts.candidates import Candidate
from citeproof_judgement.facts.causes import rival_cause
from citeproof_judgement.facts.outcomes import Comparison, Outcome
from citeproof_judgement.facts.passage_scopes import is_irrelevant, mismatches
from citeproof_judgement.facts.premises import pair_of
from citeproof_judgement.facts.proposals import Proposal, possible_support, proposals_for
from citeproof_judgement.facts.quotes import facts_in
from citeproof_judgement.facts.statements import Statement, read_statement
from citeproof_judgement.facts.verification import fact_faults
from citeproof_judgement.judge.selection import Pair
from citeproof_judgement.labels import CONTRADICTS_BY_CODE, as_evidence
from citeproof_judgement.thresholds import CONFIDENT_LABEL, MAX_BEHIND_BEST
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
    def gives_figures(self) -> bool:
        return any(each.assertion.kind is Kind.FIGURE for each in self.comparisons)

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
    refused += [each for each in labels if each not in refused and await _holds_as_written(each, labels[each], judge)]
    doubted = tuple((each, labels[each]) for each in refused if each.supports)
    unchecked = tuple(label.replace(what=text) for label in labels.values() if isinstance(label, Unchecked))
    return FactVerdict(statement, comparisons, [each for each in valid if each not in refused], unchecked, doubted)


async def _holds_as_written(proposal: Proposal, label: Label | Unchecked, judge: LabelPairs) -> bool:
    """Return whether a sentence with the stated figures supports the statement better than others do its correction."""
    if proposal.supports or not all(each.possible for each in proposal.deciding):
        return False
    defences = await asyncio.to_thread(possible_support, proposal.statement, proposal.comparisons, proposal.findings)
    if not defences or any(fact.in_table for fact in defences[0].facts):
        return False
    (own,) = await judge([await asyncio.to_thread(pair_of, defences[0])])
    corrected = label.score if isinstance(label, Label) and label.stance is Stance.SUPPORTS else 0
    return has_stance(own, Stance.SUPPORTS, max(thresholds.MIN_POSSIBLE_SUPPORT, corrected))


def findings_for_judge(facts: FactVerdict, findings: Sequence[Finding]) -> list[Finding]:
    """Return the findings that are in the statement's scope, from the sources whose facts decided nothing."""
    decided = {item.source_ref for item in facts.evidence}
    floor = max(each.relevance for each in findings) - MAX_BEHIND_BEST if decided else -math.inf
    left = [each for each in findings if each.source_ref not in decided and each.relevance >= floor]
    found = mismatches(facts.statement, left, among=findings)
    return [
        each for each, mismatch in zip(left, found, strict=True) if not (mismatch and _has_readable_scope(facts, each))
    ]


def without_weak_labels(facts: FactVerdict, evidence: Sequence[Evidence]) -> list[Evidence]:
    """Drop the passages' labels that are more likely about another fact."""
    beaten = {
        (fact.quote.source_ref, fact.start) for each in facts.comparisons for one in each.beaten for fact in one.facts
    }
    supports = [item for item in evidence if item.stance is Stance.SUPPORTS]
    if any(
        source == item.source_ref and item.start <= start < item.end for item in supports for source, start in beaten
    ):
        supports = []
    sure = {
        item.source_ref
        for item in supports
        if item.score >= (thresholds.MIN_DOUBTFUL_SUPPORT if _is_company_report(item) else CONFIDENT_LABEL)
    }
    against = [
        item
        for item in evidence
        # A source seldom denies what it plainly says elsewhere.
        if item.stance is Stance.CONTRADICTS and (item.source_ref not in sure or item.score >= CONFIDENT_LABEL)
        if not _has_readable_scope(facts, item) or item.score >= _least_contradiction(facts, item)
        if not (item.judge == CONTRADICTS_BY_CODE.judge and _only_agrees(facts, item))
    ]
    # Nor does it hint at what it plainly denies.
    denying = {item.source_ref for item in against if item.score >= CONFIDENT_LABEL} - sure
    least = _least_support(facts, supports)
    return [*(item for item in supports if item.score >= least and item.source_ref not in denying), *against]


def _least_support(facts: FactVerdict, quotes: Sequence[Quote]) -> float:
    """The same figure or date on both sides sways the judge, as does a table's row. A draft must hold as written."""
    if all(quote.context.table for quote in quotes) and not facts.gives_figures:
        return thresholds.MIN_SUPPORT_BY_ROW
    is_strict = facts.gives_figures or facts.statement.sentence.periods or facts.statement.scope.topic
    if is_strict and rival_cause(facts.statement.text, quotes):
        return thresholds.MIN_SUPPORT_OF_CAUSE_IN_PASSAGE
    return thresholds.MIN_POSSIBLE_SUPPORT if is_strict else 0


def _least_contradiction(facts: FactVerdict, quote: Quote) -> float:
    """The judge takes any other figure for a contradiction, so it mostly only adds a source to what facts decided.

    A company's report has many sentences that resemble any claim, so there figures are left to the facts, and the judge
    must be confident of the rest.
    """
    is_company_report = _is_company_report(quote)
    if is_company_report and is_irrelevant(facts.statement, quote):
        return math.inf
    if quote.context.table or (facts.gives_figures and facts_in(quote)):
        if not (quote.context.table or is_company_report) and _has_another_stated_figure(facts, quote):
            return thresholds.MIN_CONTRADICTION_IN_REPORT
        is_rival_row = quote.context.table and any(each.supports for each in facts.proposals)
        if facts.proposals and not (is_company_report or is_rival_row):
            return thresholds.MIN_CONTRADICTION_IN_REPORT
        is_left_to_facts = is_company_report or quote.context.table or any(each.possible for each in facts.comparisons)
        return math.inf if is_left_to_facts else thresholds.MIN_CONTRADICTION_OF_FIGURE
    if is_company_report and facts.statement.text.startswith("No "):
        # A definition or a policy reads as if it denied that there is none of something.
        return CONFIDENT_LABEL
    if is_company_report or facts.gives_figures:
        return thresholds.MIN_CONTRADICTION_IN_REPORT
    return thresholds.MIN_CONTRADICTION_OF_WORDS if facts.statement.scope.topic else 0


def _is_company_report(quote: Quote) -> bool:
    return bool(quote.context.profile.period_end or quote.context.profile.entity)


def _has_another_stated_figure(facts: FactVerdict, quote: Quote) -> bool:
    """A sentence that has one of the statement's figures, and not the others, tells of the same thing."""
    return _has_stated_figure(facts, quote) and any(each.suspects and not each.possible for each in facts.comparisons)


def _only_agrees(facts: FactVerdict, quote: Quote) -> bool:
    """Return whether the quote has one of the statement's figures, and no rival to any other."""
    suspects = (one for each in facts.comparisons for one in each.suspects)
    return _has_stated_figure(facts, quote) and not any(_stands_in(each, quote) for each in suspects)


def _has_stated_figure(facts: FactVerdict, quote: Quote) -> bool:
    agreed = (each.candidate for each in facts.comparisons if each.outcome is Outcome.AGREES)
    return any(each and _stands_in(each, quote) for each in agreed)


def _stands_in(candidate: Candidate, quote: Quote) -> bool:
    own = candidate.facts[0].quote
    return (own.source_ref, own.start) == (quote.source_ref, quote.start)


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
    is_prose = proposal.prose if proposal.has_figure else not all(fact.in_table for fact in proposal.facts)
    return proposal.sure and _is_only_figures(proposal) and not (proposal.unexplained or is_prose)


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
    if proposal.prose and all(each.possible for each in proposal.deciding):
        # The source has the stated figure too, so the judge must confirm the other one.
        return label.stance is Stance.SUPPORTS
    is_unsure = label.stance is Stance.NEUTRAL and label.score < thresholds.MAX_NEUTRAL_IF_CORRECTED
    return proposal.sure or label.stance is Stance.SUPPORTS or is_unsure


def _support_stands(proposal: Proposal, label: Label) -> bool:
    text, prose = proposal.statement.text, proposal.prose
    if prose and proposal.may_be_forecast and not has_stance(label, Stance.SUPPORTS, thresholds.MIN_DOUBTFUL_SUPPORT):
        return False
    if label.stance is Stance.SUPPORTS:
        if label.score < thresholds.MIN_POSSIBLE_SUPPORT and (
            proposal.is_contested or (prose and proposal.fits_loosely)
        ):
            return False
        if label.score < thresholds.MIN_SUPPORT_OF_CAUSE and rival_cause(text, [*prose, *proposal.causes]):
            return False
        return label.score >= CONFIDENT_LABEL or not (prose and doubt(text, [*prose, *proposal.supplements]))
    if has_stance(label, Stance.CONTRADICTS, thresholds.MIN_CONTRADICTION_OF_WORDS) or not _is_only_figures(proposal):
        return False
    if prose and (label.stance is Stance.CONTRADICTS or proposal.fits_loosely or proposal.is_contested):
        return False
    if prose and (proposal.lacks_a_name or doubt(text, prose)):
        return False
    most = thresholds.MAX_NEUTRAL_IF_SURE if proposal.sure else thresholds.MAX_NEUTRAL
    if not proposal.sure and proposal.may_agree_by_chance:
        most = thresholds.MAX_NEUTRAL_IN_PROSE
    is_unsure = label.score < (thresholds.MAX_NEUTRAL_IN_PROSE if prose else most)
    return proposal.has_figure and len(proposal.unexplained) <= thresholds.MAX_UNEXPLAINED_TERMS and is_unsure
