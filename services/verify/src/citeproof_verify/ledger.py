"""What every kind's ledger is built with."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence

from citeproof_contracts.claims import Claim, Confidence, Figure, Provenance
from citeproof_contracts.evidence import Evidence, Label, Quote, Source, Stance
from citeproof_contracts.report import Unchecked
from citeproof_contracts.stages import Ledger
from citeproof_judgement.flags import flag_contested
from citeproof_judgement.verdicts import settle
from citeproof_models.judge import Ruling
from citeproof_runtime.stages.job import Job

BY_CODE = Label(stance=Stance.SUPPORTS, judge="code", score=1)
_AT_ONCE = 4


def labelled(quotes: Iterable[Quote], label: Label) -> list[Evidence]:
    return [Evidence(**{**dict(quote), **dict(label)}) for quote in quotes]


def quotation(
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
    """A source's own sentence as a claim, which needs no judge. A measured signal's sentence is one too."""
    return settle(
        " ".join(quote.quote.split()),
        labelled([quote], BY_CODE),
        sources,
        ref=ref,
        min_sources=1,
        today=job.run.created_at.date(),
        question_ref=question_ref,
        figure=figure,
        provenance=provenance,
        ceiling=ceiling,
    )


def not_judged(statement: str, rulings: Iterable[Ruling]) -> tuple[Unchecked, ...]:
    reasons = dict.fromkeys(ruling.reason for ruling in rulings if ruling.label is None)
    return tuple(Unchecked(what=statement, reason=reason) for reason in reasons)


async def entered(
    job: Job, entries: Mapping[str, Callable[[], Awaitable[Ledger]]], sources: Sequence[Source]
) -> Ledger:
    """One ledger from the work on each claim, by ref. Among several, each is checkpointed as it ends."""
    turns = asyncio.Semaphore(_AT_ONCE)

    async def enter(ref: str) -> Ledger:
        async with turns:
            return await (job.checkpointed(ref, Ledger, entries[ref]) if len(entries) > 1 else entries[ref]())

    tasks = [asyncio.ensure_future(enter(ref)) for ref in entries]
    try:
        parts = await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
    return Ledger(
        claims=tuple(flag_contested([claim for part in parts for claim in part.claims])),
        sources=tuple(sources),
        unchecked=tuple(dict.fromkeys(note for part in parts for note in part.unchecked)),
    )
