"""Builds the claims of the `industry`, `xray` and `swot` kinds from measured signals and extracted claims."""

import asyncio
from collections.abc import Iterator, Sequence

from citeproof_contracts.claims import Claim, Provenance, Support
from citeproof_contracts.collected import Collected
from citeproof_contracts.stages import Extracted, Gathered, Ledger, ProposedClaim
from citeproof_judgement.flags import flag_contested
from citeproof_judgement.guard import supporting_quotes
from citeproof_market.industry.aspects import quote_position
from citeproof_market.signals.comparisons import confidence_ceiling
from citeproof_runtime.stages.job import Job
from citeproof_verify.dependencies import Dependencies
from citeproof_verify.ledger import claim_from_quote
from citeproof_verify.proposals import verify_proposed


def signal_claims(job: Job, collected: Collected) -> list[Claim]:
    """Return a claim for each collected signal."""
    return [
        claim_from_quote(
            job,
            each.quote,
            collected.sources,
            ref=each.signal.claim_ref or "",
            provenance=Provenance.ESTIMATED if each.signal.estimated else Provenance.MEASURED,
            ceiling=confidence_ceiling(each.signal),
        )
        for each in collected.signals
    ]


async def verify_extracted(job: Job, dependencies: Dependencies) -> Ledger:
    """Verify a model's claims, then add the quoted claims that its supported ones do not already cover."""
    extracted, gathered = job.result(Extracted), job.result(Gathered)
    ledger = await verify_proposed(job, dependencies, extracted.claims, gathered)
    quoted = await asyncio.to_thread(list, _uncovered_quoted_claims(job, extracted.quoted, gathered, ledger.claims))
    return ledger.replace(claims=tuple(flag_contested([*ledger.claims, *quoted])))


def _uncovered_quoted_claims(
    job: Job, quoted: Sequence[ProposedClaim], gathered: Gathered, model_claims: Sequence[Claim]
) -> Iterator[Claim]:
    """Yield the quoted claims that add to the model's.

    A figure is quoted even if the model answered its question, so that the model cannot omit one that disagrees.
    """
    findings = {finding.ref: finding for finding in gathered.findings}
    supported = [claim for claim in model_claims if claim.support is not Support.UNSUPPORTED]
    answered = {claim.question_ref for claim in supported}
    covered = {(quote_position(item), claim.figure) for claim in supported for item in supporting_quotes([claim])}
    for number, proposed in enumerate(quoted, 1):
        finding, figure, question_ref = findings[proposed.finding_refs[0]], proposed.figure, proposed.question_ref
        if (quote_position(finding), figure) not in covered and (figure or question_ref not in answered):
            yield claim_from_quote(
                job, finding, gathered.sources, ref=f"q{number}", question_ref=question_ref, figure=figure
            )
