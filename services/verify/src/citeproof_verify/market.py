"""The ledgers of the market kinds: measured signals, extracted claims and the claims of earlier reports."""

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


async def verify_extracted(job: Job, tools: Tools) -> Ledger:
    """A model's claims, and then the quotes that those which stand do not already give."""
    extracted, gathered = job.result(Extracted), job.result(Gathered)
    ledger = await verify_proposed(job, tools, extracted.claims, gathered)
    quoted = await asyncio.to_thread(list, _quotations(job, extracted.quoted, gathered, ledger.claims))
    return ledger.replace(claims=tuple(flag_contested([*ledger.claims, *quoted])))


def _quotations(
    job: Job, quoted: Sequence[ProposedClaim], gathered: Gathered, worded: Sequence[Claim]
) -> Iterator[Claim]:
    """A figure is quoted even where a model answered, so that it cannot leave out one that disagrees."""
    findings = {finding.ref: finding for finding in gathered.findings}
    standing = [claim for claim in worded if claim.support is not Support.UNSUPPORTED]
    answered = {claim.question_ref for claim in standing}
    given = {(place_of(item), claim.figure) for claim in standing for item in supporting_quotes([claim])}
    for number, proposed in enumerate(quoted, 1):
        finding, figure, question_ref = findings[proposed.finding_refs[0]], proposed.figure, proposed.question_ref
        if (place_of(finding), figure) not in given and (figure or question_ref not in answered):
            yield quotation(job, finding, gathered.sources, ref=f"q{number}", question_ref=question_ref, figure=figure)
