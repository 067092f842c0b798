"""`xray`: a competitor's shop and search ranks as signals, then three questions about it."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from citeproof_contracts.collected import Collected
from citeproof_contracts.competitors import Competitor, Listing
from citeproof_contracts.documents import Content
from citeproof_contracts.kinds.xray import XrayInput, shop_address
from citeproof_contracts.report import Report, Unchecked
from citeproof_contracts.stages import Extracted, Gathered, Plan
from citeproof_gather import earlier_reports
from citeproof_gather.dependencies import Dependencies
from citeproof_gather.extraction import CLAIMS_PER_QUESTION, MARKET_RETRIEVAL, extract_claims
from citeproof_gather.market.storefronts import Storefront, read_storefront
from citeproof_gather.own_store import load_store
from citeproof_gather.research import research
from citeproof_gather.signal_documents import record_signals
from citeproof_market.industry.aspects import COMPETITOR_ASPECTS
from citeproof_market.industry.quoted_claims import competitor_claims, competitor_findings
from citeproof_market.signals.measures import name_key
from citeproof_market.signals.stock import unpriced_notes
from citeproof_market.store import OwnStore
from citeproof_market.xray.catalogue_changes import CatalogueComparison
from citeproof_market.xray.ranks import brand_name
from citeproof_market.xray.shops import THE_STORE, rank_signals, shop_signals
from citeproof_runtime.failures import TerminalError
from citeproof_runtime.stages.job import Job


async def collect(job: Job, dependencies: Dependencies) -> Collected:
    request, tenant_id = job.input_as(XrayInput), job.run.tenant_id
    front = await read_storefront(job, dependencies.web, request.url, request.subject)
    if not (front.pages or request.web or request.urls or request.uploads or request.collection or request.keywords):
        raise TerminalError("unreadable", f"the shop could not be read. {front.unchecked[0].reason}")
    exports = await load_store(job, dependencies.resources.database, request.exports, request.currency)
    own, ranks = await _own_store(job, dependencies, request, exports), await dependencies.ranks.of(job, request)
    rival, store = front.shop, own.shop
    earlier = await earlier_reports.load_xrays(
        dependencies.resources.database, job.run, {front.address, shop_address(request.url)}
    )
    competitor = _competitor(job, front, earlier)
    # An X-Ray that could not read the shop is no base for a comparison.
    previous = next(
        (each for each in earlier if each.competitor and each.competitor.listings), next(iter(earlier), None)
    )
    comparison = CatalogueComparison(previous.competitor, competitor) if previous and previous.competitor else None
    measures = chain(
        comparison.measures() if comparison else (),
        unpriced_notes(store.variants),
        shop_signals(rival, store, competitor.corrections),
        rank_signals(ranks.ranks, rival, store),
        (*front.unchecked, *own.unchecked, *ranks.unchecked),
    )
    collected = await record_signals(job, dependencies, await asyncio.to_thread(list, measures))
    read = await asyncio.gather(*(dependencies.web.read(job, url) for url in front.pages))
    pages = await dependencies.library.store.put(tenant_id, [page for page in read if isinstance(page, Content)])
    unread = [Unchecked(what=request.url, reason=home.reason) for home in read[:1] if not isinstance(home, Content)]
    return collected.replace(
        ranks=ranks.ranks,
        competitor=competitor,
        exports=()
        if request.store_url and store.variants != exports.as_shop().variants
        else tuple(exports.receipts.values()),
        previous_run_id=previous.run_id if previous else None,
        changes_note=comparison.unchanged_note if comparison else "The last X-Ray kept no catalogue to compare with.",
        domains=tuple(shop.domain for shop in (rival, store) if shop.domain),
        pages=tuple(page.id for page in pages),
        name=request.name or front.own_name or brand_name(rival.domain),
        unchecked=(*collected.unchecked, *unread),
    )


def _competitor(job: Job, front: Storefront, earlier: Sequence[Report]) -> Competitor:
    """Return what the report keeps of the shop. This run's corrected matches come after those of the last X-Ray."""
    shop = front.shop
    inherited = next((each.competitor.corrections for each in earlier if each.competitor), ())
    given = job.input_as(XrayInput).matches
    replaced = {name_key(each.own) for each in given}
    return Competitor(
        name=shop.name,
        own_name=front.own_name,
        address=front.address,
        read_on=job.run.created_at.date(),
        currency=shop.currency,
        whole=shop.whole,
        listings=tuple(
            Listing(each.handle, each.title, each.options, each.price, each.compare_at, each.barcode)
            for each in shop.variants
        ),
        corrections=(*(each for each in inherited if name_key(each.own) not in replaced), *given),
    )


async def _own_store(job: Job, dependencies: Dependencies, request: XrayInput, exports: OwnStore) -> Storefront:
    """Return the tenant's own shop, read like the competitor's, with gaps filled from its latest exports."""
    known = await asyncio.to_thread(exports.as_shop)
    if not request.store_url:
        return Storefront(known)
    front = await read_storefront(job, dependencies.web, request.store_url, THE_STORE)
    seen = front.shop
    shop = seen if seen.whole or not known.whole else known
    currency = shop.currency or request.currency or seen.currency
    return replace(front, shop=replace(shop, domain=seen.domain, currency=currency, stars=seen.stars or known.stars))


async def plan(job: Job, dependencies: Dependencies) -> Plan:
    return Plan(questions=tuple(aspect.question_about(job.result(Collected).name) for aspect in COMPETITOR_ASPECTS))


async def gather(job: Job, dependencies: Dependencies) -> Gathered:
    pages = await dependencies.library.store.load(job.run.tenant_id, job.result(Collected).pages)
    return await research(job, dependencies, job.result(Plan).questions, MARKET_RETRIEVAL, also=list(pages.values()))


async def extract(job: Job, dependencies: Dependencies) -> Extracted:
    collected, gathered = job.result(Collected), job.result(Gathered)
    findings = competitor_findings(gathered, collected.name, collected.domains[0])
    quoted = await asyncio.to_thread(competitor_claims, findings, CLAIMS_PER_QUESTION[job.run.depth])
    return await extract_claims(job, dependencies, findings, quoted)
