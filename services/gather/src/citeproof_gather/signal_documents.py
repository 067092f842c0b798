"""Stores signals as documents, so that a sentence about a measurement has an exact quote like any other."""

from collections import defaultdict
from collections.abc import Iterable

from citeproof_contracts.breakdowns import Breakdown
from citeproof_contracts.collected import Collected, QuotedSignal
from citeproof_contracts.documents import Content
from citeproof_contracts.evidence import Quote
from citeproof_contracts.signals import Signal
from citeproof_gather.dependencies import Dependencies
from citeproof_judgement.sources import source_of
from citeproof_market.signals.formatting import describe_signal
from citeproof_market.signals.measures import Measure
from citeproof_runtime.stages.job import Job


async def record_signals(job: Job, dependencies: Dependencies, measures: Iterable[Measure]) -> Collected:
    """Store one document per signal source, with a paragraph per signal, and return the signals with quotes."""
    by_source: defaultdict[str, list[Signal]] = defaultdict(list)
    notes, tables = [], {}
    for each in measures:
        if isinstance(each, Signal):
            by_source[each.source].append(each)
        elif isinstance(each, Breakdown):
            tables[each.key] = each
        else:
            notes.append(each)
    contents = [
        Content(
            title=f"{'Figures' if any(each.estimated for each in signals) else 'Measured'} from {source}",
            text="\n\n".join(map(describe_signal, signals)),
            published=job.run.created_at.date(),
        )
        for source, signals in by_source.items()
    ]
    documents = await dependencies.library.store.put(job.run.tenant_id, contents)
    quoted: list[QuotedSignal] = []
    for document, signals in zip(documents, by_source.values(), strict=True):
        start = 0
        for signal, sentence in zip(signals, document.text.split("\n\n"), strict=True):
            quote = Quote(source_ref=document.id, quote=sentence, start=start, end=start + len(sentence))
            quoted.append(QuotedSignal(signal=signal.replace(claim_ref=f"m{len(quoted) + 1}"), quote=quote))
            start = quote.end + 2
    return Collected(
        signals=tuple(quoted),
        breakdowns=tuple(tables.values()),
        sources=tuple(map(source_of, documents)),
        unchecked=tuple(notes),
    )
