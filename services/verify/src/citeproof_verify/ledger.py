"""Functions that every run kind uses to build its ledger of claims."""

from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from functools import partial

from citeproof_contracts.claims import Claim, Confidence, Figure, Provenance
from citeproof_contracts.evidence import Quote, Source
from citeproof_contracts.stages import Ledger
from citeproof_judgement.flags import flag_contested
from citeproof_judgement.labels import SUPPORTS_BY_CODE, as_evidence
from citeproof_judgement.verdicts import build_claim
from citeproof_runtime.stages.concurrency import gather_limited
from citeproof_runtime.stages.job import Job

_MAX_CONCURRENT_CLAIMS = 4


def claim_from_quote(
    job: Job,
    quote: Quote,
    sources: Iterable[Source],
    *,
    ref: str,
    question_ref: str | None = None,
    figure: Figure | None = None,
    provenance: Provenance = Provenance.REPORTED,
    ceiling: Confidence = Confidence.HIGH,
) -> Claim:
    """Return a source's own sentence, or a measured signal's, as a claim. It needs no judge."""
    return build_claim(
        " ".join(quote.quote.split()),
        as_evidence([quote], SUPPORTS_BY_CODE),
        sources,
        ref=ref,
        min_sources=1,
        today=job.run.created_at.date(),
        question_ref=question_ref,
        figure=figure,
        provenance=provenance,
        ceiling=ceiling,
    )


async def build_ledger(
    job: Job, entries: Mapping[str, Callable[[], Awaitable[Ledger]]], sources: Sequence[Source]
) -> Ledger:
    """Verify claims concurrently and merge the results into one ledger.

    `entries` maps each claim's ref to the function that verifies it. If there are several, each result is checkpointed.
    """
    checkpointed = (partial(job.checkpointed, ref, Ledger, work) for ref, work in entries.items())
    parts = await gather_limited(checkpointed if len(entries) > 1 else entries.values(), _MAX_CONCURRENT_CLAIMS)
    return Ledger(
        claims=tuple(flag_contested([claim for part in parts for claim in part.claims])),
        sources=tuple(sources),
        unchecked=tuple(dict.fromkeys(note for part in parts for note in part.unchecked)),
    )
