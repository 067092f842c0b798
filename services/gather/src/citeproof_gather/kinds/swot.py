"""`swot`: collects signals from exports and upstream apps, and market claims from earlier reports."""

import asyncio

from citeproof_contracts.collected import Collected
from citeproof_contracts.kinds.swot import SwotInput
from citeproof_gather import earlier_reports
from citeproof_gather.dependencies import Dependencies
from citeproof_gather.own_store import OwnStore
from citeproof_gather.signal_documents import record_signals
from citeproof_market.signals.measures import merge_pushed_signals, unchecked_note
from citeproof_runtime.stages.job import Job

_NO_MARKET = unchecked_note(
    "the market", "no earlier report covers it: run `citeproof industry` or `citeproof xray` first"
)


async def collect(job: Job, dependencies: Dependencies) -> Collected:
    request, database, tenant_id = job.input_as(SwotInput), dependencies.resources.database, job.run.tenant_id
    store = await OwnStore.of(job, database, request.exports, request.currency)
    reports = await earlier_reports.load_reports(database, tenant_id, request.reports)
    seen = await earlier_reports.load_offers(database, tenant_id, reports)
    measures = await asyncio.to_thread(merge_pushed_signals, request.signals, store.measures(seen))
    return earlier_reports.with_earlier_reports(
        await record_signals(job, dependencies, [*measures, *[_NO_MARKET] * (not reports)]), reports
    )
