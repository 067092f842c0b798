"""What is tried for a statement that neither its facts nor its passages have decided."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from citeproof_contracts.claims import Replacement
from citeproof_contracts.evidence import FACTS, Evidence, Finding, Label, Stance
from citeproof_judgement.agreement import disagreements
from citeproof_judgement.fact_decision import FactVerdict, LabelPairs, has_stance, stands, valid_among
from citeproof_judgement.facts import thresholds
from citeproof_judgement.facts.causes import rival_cause
from citeproof_judgement.facts.premises import pair_of
from citeproof_judgement.facts.proposals import Proposal, possible_support, suspected
from citeproof_judgement.facts.sentence import CAUSE
from citeproof_judgement.facts.statements import Statement
from citeproof_judgement.facts.supplements import is_effect_in
from citeproof_judgement.judge.premises import covering
from citeproof_judgement.judge.selection import Passage
from citeproof_judgement.labels import as_evidence, why_cannot_support
from citeproof_judgement.reasons import Reason
from citeproof_judgement.substitutions import Substitution, lacks_known_name, substitutions_for
from citeproof_judgement.thresholds import CONFIDENT_LABEL

_CONTRADICTED_BY_FACT = Label(stance=Stance.CONTRADICTS, judge=FACTS, score=1)
_NEIGHBOURS = 4
_MAX_JOINED = 3
_ABOUT_FIGURES = frozenset((Reason.FIGURE_NOT_IN_QUOTE, Reason.FIGURE_OF_OTHER_SUBJECT))


async def weigh_guesses(facts: FactVerdict, findings: Sequence[Finding], judge: LabelPairs) -> FactVerdict:
    """Let the judge decide a cause alone, or a figure whose words fit no fact well: with its value, then others."""
    for proposal, _ in facts.doubted:
        if await _confirms_cause(proposal, judge):
            return replace(facts, proposals=[proposal])
    for guess, confirms in ((possible_support, _confirms_support), (suspected, _confirms_contradiction)):
        guesses = await asyncio.to_thread(guess, facts.statement, facts.comparisons, findings)
        for proposal in await asyncio.to_thread(valid_among, guesses):
            if await confirms(proposal, judge):
                return replace(facts, proposals=[proposal])
    return facts


def join_figures_and_words(facts: FactVerdict, labels: Sequence[Evidence]) -> FactVerdict:
    """Support a statement whose figures agree with facts, and whose words the judge found in a passage.

    By itself the passage is void, as it lacks a figure or seems to give it to something else.
    """
    worded = [item for item in labels if item.stance is Stance.SUPPORTS and item.void in _ABOUT_FIGURES]
    for proposal, label in facts.doubted:
        places = {(fact.quote.source_ref, fact.quote.start) for fact in proposal.facts}
        passage = tuple(item for item in worded if item.source_ref in {source for source, _ in places})
        has_facts = places <= {(item.source_ref, item.start) for item in passage}
        if not passage or has_stance(label, Stance.CONTRADICTS) or proposal.is_contested:
            continue
        is_firm = proposal.sure or (has_facts and passage[0].score >= thresholds.MIN_DOUBTFUL_SUPPORT)
        others = set(disagreements(proposal.statement.text, passage)) - _ABOUT_FIGURES
        if is_firm and not others and (joined := valid_among([replace(proposal, passage=passage[:_MAX_JOINED])])):
            return replace(facts, proposals=joined)
    return facts


async def _confirms_cause(proposal: Proposal, judge: LabelPairs) -> bool:
    """If code has confirmed all that comes before the cause, the judge need only compare the two causes."""
    sentence = proposal.statement.sentence
    rival = rival_cause(sentence.text, proposal.quotes)
    if not (rival and proposal.complete and proposal.sure) or proposal.is_qualified:
        return False
    if not proposal.unexplained.isdisjoint(sentence.terms(0, sentence.find(CAUSE)[0].start())):
        return False
    return has_stance((await judge([rival.pair]))[0], Stance.SUPPORTS, thresholds.MIN_POSSIBLE_SUPPORT)


async def _confirms_support(proposal: Proposal, judge: LabelPairs) -> bool:
    (label,) = await judge([await asyncio.to_thread(pair_of, proposal)])
    is_doubtful = any(
        each.candidate and (each.candidate.mismatch or each.candidate in each.beaten) for each in proposal.comparisons
    )
    least = thresholds.MIN_DOUBTFUL_SUPPORT if is_doubtful else thresholds.MIN_POSSIBLE_SUPPORT
    return has_stance(label, Stance.SUPPORTS, least) and stands(proposal, label)


async def _confirms_contradiction(proposal: Proposal, judge: LabelPairs) -> bool:
    """The quote must support the statement with the other value and, in case of doubt, oppose it as it stands."""
    premise, corrected = await asyncio.to_thread(pair_of, proposal)
    (label,) = await judge([(premise, corrected)])
    least = thresholds.MIN_POSSIBLE_SUPPORT if proposal.is_slip else thresholds.MIN_CORRECTED_SUPPORT
    if not has_stance(label, Stance.SUPPORTS, least):
        return False
    fits_well = proposal.score >= thresholds.GOOD_SCORE
    if proposal.is_slip or (fits_well and has_stance(label, Stance.SUPPORTS, thresholds.SURE_CORRECTED_SUPPORT)):
        return True
    return has_stance((await judge([(premise, proposal.statement.text)]))[0], Stance.CONTRADICTS)


async def weigh_other_words(facts: FactVerdict, judge: LabelPairs) -> list[Evidence]:
    """Return the quotes that have the statement's figures, but speak against its other words or its main cause."""
    for proposal, label in facts.doubted:
        if proposal.prose and has_stance(label, Stance.CONTRADICTS, thresholds.MIN_CONTRADICTION_OF_WORDS):
            return as_evidence(proposal.prose, _CONTRADICTED_BY_FACT)
        causes = [
            each for each in proposal.causes if is_effect_in(each, proposal.comparisons[0].assertion.figure.label)
        ]
        if rival := rival_cause(proposal.statement.text, [*proposal.prose, *causes]):
            (same,) = await judge([rival.pair])
            if has_stance(same, Stance.CONTRADICTS) or has_stance(same, Stance.NEUTRAL, CONFIDENT_LABEL):
                return as_evidence([rival.quote], _CONTRADICTED_BY_FACT)
    return []


async def weigh_substitutions(
    statement: Statement, evidence: Sequence[Evidence], findings: Sequence[Finding], judge: LabelPairs
) -> tuple[Sequence[Evidence], tuple[Replacement, ...]]:
    """Try other names and dates. Return the statement's evidence after that, and the change that puts it right.

    `evidence` is what has stood so far. A quote that supports the changed statement corrects one that is contradicted.
    It contradicts one that is not, if the two cannot both be true and the judge clearly prefers the change.
    """
    support = max((item.score for item in evidence if item.stance is Stance.SUPPORTS), default=0)
    # A judge overlooks a rare name, however sure it is.
    if support >= thresholds.WEAK_SUPPORT and not await asyncio.to_thread(
        lacks_known_name, statement, evidence, findings
    ):
        return evidence, ()
    is_contradicted = bool(evidence) and not support
    ranked = sorted(findings, key=lambda each: -each.relevance)
    options = await asyncio.to_thread(
        substitutions_for, statement, evidence if is_contradicted else [*evidence, *ranked]
    )
    least = max(
        thresholds.MIN_SUBSTITUTED_SUPPORT,
        support + thresholds.SUBSTITUTION_LEAD * (support < thresholds.WEAK_SUPPORT) - thresholds.LEAD,
    )
    for option in (each for each in options if each.is_exclusive or is_contradicted):
        if not (premise := await _premise_supporting(option, ranked, judge, least)):
            continue
        if is_contradicted:
            # The judge takes "sails to Dunby" for a denial of "sails to Ormsk".
            is_firm = (
                option.is_exclusive or max(item.score for item in evidence) >= thresholds.MIN_CONTRADICTION_IN_REPORT
            )
            return (evidence, (option.replacement,)) if is_firm else ([], ())
        (own,) = await judge([(premise, statement.text)])
        is_unsure = isinstance(own, Label) and own.score < thresholds.MAX_NEUTRAL_IF_CORRECTED
        is_unsure &= not has_stance(own, Stance.SUPPORTS, thresholds.WEAK_SUPPORT)
        is_mixed_up = option.has_same_figure and lacks_known_name(statement, [option.quote], findings)
        if is_unsure or has_stance(own, Stance.CONTRADICTS) or (is_mixed_up and not has_stance(own, Stance.SUPPORTS)):
            return as_evidence([option.quote], _CONTRADICTED_BY_FACT), (option.replacement,)
        if support:
            return [], ()
    return evidence, ()


async def _premise_supporting(
    option: Substitution, ranked: Sequence[Finding], judge: LabelPairs, least: float
) -> str | None:
    """Return the option's quote, with one that adds to it, if they support the changed statement."""
    others = [each for each in ranked if each.source_ref == option.quote.source_ref][:_NEIGHBOURS]
    chosen = await asyncio.to_thread(covering, option.corrected, [option.quote, *others], first=1, most=2)
    pair = await asyncio.to_thread(lambda: Passage(option.corrected, tuple(chosen)).pair)
    (label,) = await judge([pair])
    if not (isinstance(label, Label) and has_stance(label, Stance.SUPPORTS, least)):
        return None
    return None if await asyncio.to_thread(why_cannot_support, option.corrected, chosen, label.score) else pair[0]
