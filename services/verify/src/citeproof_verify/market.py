"""Builds the claims of the `industry`, `xray` and `swot` kinds from measured signals and extracted claims."""

import asyncio
from collections.abc import Iterator, Sequence

from citeproof_contracts.claims import Claim, Provenance, Support
from citeproof_contracts.collected import Collected
from citeproof_contracts.stages import Extracted, Gathered, Ledger, ProposedClaim
from citeproof_judgement.flags import flag_contested
from citeproof_judgement.guard import supporting_quotes
from citeproof_judgement.market.aspects import place_of
from citeproof_judgement.measuring.comparing import ceiling_of
from citeproof_runtime.stages.job import Job
from citeproof_verify.ledger import quotation
from citeproof_verify.proposals import verify_proposed
from citeproof_verify.tools import Tools


def signal_claims(job: Job, collected: Collected) -> list[Claim]:
    """Return a claim for each collected signal."""
    return [
        quotation(
            job,
            each.quote,
            collected.sources,
            ref=each.signal.claim_ref or "",
            provenance=Provenance.ESTIMATED if each.signal.estimated else Provenance.MEASURED,
            ceiling=ceiling_of(each.signal),
        )
        for each in collected.signals
    ]


async def verify_extracted(job: Job, dependencies: Tools) -> Ledger:
    """Verify a model's claims, then add the quoted claims that its supported ones do not already cover."""
    extracted, gathered = job.result(Extracted), job.result(Gathered)
    ledger = await verify_proposed(job, dependencies, extracted.claims, gathered)
    quoted = await asyncio.to_thread(list, _quotations(job, extracted.quoted, gathered, ledger.claims))
    return ledger.replace(claims=tuple(flag_contested([*ledger.claims, *quoted])))


def _quotations(
    job: Job, quoted: Sequence[ProposedClaim], gathered: Gathered, model_claims: Sequence[Claim]
) -> Iterator[Claim]:
    """Yield the quoted claims that add to the model's.

    A figure is quoted even if the model answered its question, so that the model cannot omit one that disagrees.
    """
    findings = {finding.ref: finding for finding in gathered.findings}
    supported = [claim for claim in model_claims if claim.support is not Support.UNSUPPORTED]
    answered = {claim.question_ref for claim in supported}
    covered = {(place_of(item), claim.figure) for claim in supported for item in supporting_quotes([claim])}
    for number, proposed in enumerate(quoted, 1):
        finding, figure, question_ref = findings[proposed.finding_refs[0]], proposed.figure, proposed.question_ref
        if (place_of(finding), figure) not in covered and (figure or question_ref not in answered):
            yield quotation(job, finding, gathered.sources, ref=f"q{number}", question_ref=question_ref, figure=figure)
