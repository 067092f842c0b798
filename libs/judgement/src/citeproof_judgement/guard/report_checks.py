"""Run the guard's checks again on a finished report, using nothing but the report."""

from collections.abc import Iterator, Mapping
from datetime import date

from citeproof_contracts.claims import Claim, Flag, Verdict
from citeproof_contracts.evidence import Source
from citeproof_contracts.report import FACTUAL, Body, Report, Sentence
from citeproof_judgement import RULES_VERSION
from citeproof_judgement.facts.verification import fact_faults
from citeproof_judgement.guard.answer_checks import answer_faults
from citeproof_judgement.guard.attribution import attribution_prefix
from citeproof_judgement.guard.citations import sources_shown
from citeproof_judgement.guard.sentence_checks import removal_reason
from citeproof_judgement.reasons import explain
from citeproof_judgement.verdicts import compound_verdict, rebuild_claim


def report_faults(body: Body) -> list[str]:
    """Return what is wrong with the report, in plain English. Faults hold none of its text, so they may be logged.

    Today's rules of agreement are not held against a report that was made under others, or against a claim whose
    quotes have lost their context.
    """
    same_rules = not isinstance(body, Report) or body.rules_version == RULES_VERSION
    claims = {claim.ref: claim for claim in body.claims}
    sources = {source.ref: source for source in body.sources}
    quoted = {ref for claim in body.claims for ref in sources_shown(claim)}
    if missing := sorted(quoted - sources.keys()):
        return [f"source {ref} is quoted but not listed" for ref in missing]
    faults = [f"source {ref} is listed but not quoted" for ref in sources if ref not in quoted]
    if len(claims) < len(body.claims) or len(sources) < len(body.sources):
        faults.append("two claims or two sources have the same ref")
    faults += [
        f"claim {claim.ref}: {fault}" for claim in body.claims for fault in _claim_faults(claim, sources, same_rules)
    ]
    faults += [
        f"sentence {number} of {section.key}: {fault}"
        for section in body.sections
        for number, sentence in enumerate(section.sentences, 1)
        for fault in _sentence_faults(sentence, claims, sources, same_rules)
    ]
    checked = [s.verdict for section in body.sections for s in section.sentences if s.verdict]
    if body.verdict and not _verdict_follows(body.verdict, checked or [claim.verdict for claim in body.claims]):
        faults.append(f"the verdict {body.verdict} does not follow from the claims")
    return [*faults, *answer_faults(body)]


def _verdict_follows(verdict: Verdict, parts: list[Verdict]) -> bool:
    """Return whether the verdict is consistent with the verdicts of its parts.

    `INSUFFICIENT_EVIDENCE` is always allowed, because an unchecked or vetoed part leaves no claim in the report.
    """
    return verdict in (compound_verdict(parts), Verdict.INSUFFICIENT_EVIDENCE)


def _claim_faults(claim: Claim, sources: Mapping[str, Source], same_rules: bool) -> Iterator[str]:
    same_rules = same_rules and claim.has_context
    if any(item.end - item.start != len(item.quote) for item in claim.evidence):
        yield "a quote's length does not match its offsets"
    recomputed = rebuild_claim(claim, sources.values(), date.min, same_rules=same_rules)
    yield from fact_faults(claim.statement, claim.evidence, claim.derivations) if same_rules else ()
    for item in recomputed.voided:
        yield f"a label on source {item.source_ref} is void: {explain(item.void or '')}"
    for name in ("verdict", "band", "support"):
        if getattr(claim, name) != getattr(recomputed, name):
            yield f"its {name} is {getattr(claim, name)}, but its evidence gives {getattr(recomputed, name)}"
    for flag in (Flag.CONTESTED, Flag.VALUE_UNVERIFIED):
        if flag in recomputed.flags and flag not in claim.flags:
            yield f"it lacks the flag {flag}"


def _sentence_faults(
    sentence: Sentence, claims: Mapping[str, Claim], sources: Mapping[str, Source], same_rules: bool
) -> Iterator[str]:
    cited = [claims[ref] for ref in sentence.claim_refs if ref in claims]
    same_rules = same_rules and all(claim.has_context for claim in cited)
    prefix = attribution_prefix(cited, sources) if sentence.author in FACTUAL else ""
    if not sentence.text.startswith(prefix):
        yield "it does not name its single web source"
    if reason := removal_reason(
        sentence.replace(text=sentence.text.removeprefix(prefix)), claims, agreement=same_rules
    ):
        yield explain(reason)
    if Flag.CONTESTED not in sentence.flags and any(Flag.CONTESTED in claim.flags for claim in cited):
        yield "it cites a contested claim but is not flagged as contested"
    if sentence.verdict and not _verdict_follows(sentence.verdict, [claim.verdict for claim in cited]):
        yield f"its verdict {sentence.verdict} does not follow from its claims"
