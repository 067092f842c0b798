"""`swot`: collects signals from exports and upstream apps, and market claims from earlier reports."""

import asyncio

from citeproof_contracts.collected import Collected
from citeproof_contracts.kinds.swot import SwotInput
from citeproof_gather import earlier_reports
from citeproof_gather.dependencies import Dependencies
from citeproof_gather.market.swot_context import consider_reports, with_market_claims
from citeproof_gather.own_store import load_store
from citeproof_gather.signal_documents import record_signals
from citeproof_market.signals.measures import merge_pushed_signals, unchecked_note
from citeproof_runtime.stages.job import Job

_NO_MARKET = unchecked_note(
    "the market",
    "no earlier report on it was used: run `citeproof industry` or `citeproof xray`, or choose one with `--report`",
)


async def collect(job: Job, dependencies: Dependencies) -> Collected:
    request, database, tenant_id = job.input_as(SwotInput), dependencies.resources.database, job.run.tenant_id
    store = await load_store(job, database, request.exports, request.currency)
    candidates = await earlier_reports.load_reports(database, job.run, request.reports)
    profile = await asyncio.to_thread(store.profile, request.store)
    considered = await consider_reports(candidates, profile, named=request.reports is not None)
    reports = [report for report, choice in zip(candidates, considered, strict=True) if choice.used]
    older = await earlier_reports.load_older_offers(database, tenant_id, reports)
    measures = await asyncio.to_thread(merge_pushed_signals, request.signals, store.measures(reports, older))
    collected = await record_signals(job, dependencies, [*measures, *[_NO_MARKET] * (not reports)])
    return with_market_claims(collected, reports).replace(
        market_reports=tuple(considered), exports=tuple(store.receipts.values())
    )
