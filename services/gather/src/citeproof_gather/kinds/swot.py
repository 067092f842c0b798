"""`swot`: collects signals from exports and upstream apps, and market claims from earlier reports."""

import asyncio

from citeproof_contracts.collected import Collected
from citeproof_contracts.kinds.swot import SwotInput
from citeproof_gather.market import earlier
from citeproof_gather.market.recording import recorded
from citeproof_gather.market.store import OwnStore
from citeproof_gather.tools import Tools
from citeproof_judgement.measuring.measures import merged, note
from citeproof_runtime.stages.job import Job

_NO_MARKET = note("the market", "no earlier report covers it: run `citeproof industry` or `citeproof xray` first")


async def collect(job: Job, dependencies: Tools) -> Collected:
    request, database, tenant_id = job.input_as(SwotInput), dependencies.resources.database, job.run.tenant_id
    store = await OwnStore.of(job, database, request.exports, request.currency)
    reports = await earlier.reports_of(database, tenant_id, request.reports)
    seen = await earlier.offers_seen(database, tenant_id, reports)
    measures = await asyncio.to_thread(merged, request.signals, store.measures(seen))
    return earlier.with_earlier(await recorded(job, dependencies, [*measures, *[_NO_MARKET] * (not reports)]), reports)
