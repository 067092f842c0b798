"""`xray`: a competitor's shop and search ranks as signals, then three questions about it."""

import asyncio
from dataclasses import replace

from citeproof_contracts.collected import Collected
from citeproof_contracts.documents import Content
from citeproof_contracts.kinds.xray import XrayInput
from citeproof_contracts.report import Unchecked
from citeproof_contracts.stages import Extracted, Gathered, Plan
from citeproof_gather.market.earlier import keep_offers
from citeproof_gather.market.extracting import CLAIMS_A_QUESTION, WANTED, extracted
from citeproof_gather.market.recording import recorded
from citeproof_gather.market.store import OwnStore
from citeproof_gather.market.storefronts import Storefront, read_storefront
from citeproof_gather.research import research
from citeproof_gather.tools import Tools
from citeproof_judgement.market.aspects import COMPETITOR
from citeproof_judgement.market.quoting import about_the_competitor, on_the_competitor
from citeproof_judgement.measuring.prices import offers_of
from citeproof_judgement.xray.ranks import brand_in
from citeproof_judgement.xray.shops import THE_STORE, rank_signals, shop_signals
from citeproof_runtime.failures import TerminalError
from citeproof_runtime.stages.job import Job


async def collect(job: Job, dependencies: Tools) -> Collected:
    request, tenant_id = job.input_as(XrayInput), job.run.tenant_id
    front = await read_storefront(job, dependencies.web, request.url, request.subject)
    if not (front.pages or request.web or request.urls or request.uploads or request.collection or request.keywords):
        raise TerminalError("unreadable", f"the shop could not be read. {front.unchecked[0].reason}")
    own, ranks = await _own_store(job, dependencies, request), await dependencies.ranks.of(job, request)
    rival, store = front.shop, own.shop
    if rival.variants and rival.currency:
        await keep_offers(
            dependencies.resources, tenant_id, rival.name, offers_of(rival.variants, rival.currency, rival.name)
        )
    measures = await asyncio.to_thread(list, shop_signals(rival, store))
    notes = (*front.unchecked, *own.unchecked, *ranks.unchecked)
    collected = await recorded(job, dependencies, (*measures, *rank_signals(ranks.ranks, rival, store), *notes))
    read = await asyncio.gather(*(dependencies.web.read(job, url) for url in front.pages))
    pages = await dependencies.library.store.put(tenant_id, [page for page in read if isinstance(page, Content)])
    unread = [Unchecked(what=request.url, reason=home.reason) for home in read[:1] if not isinstance(home, Content)]
    return collected.replace(
        ranks=ranks.ranks,
        domains=tuple(shop.domain for shop in (rival, store) if shop.domain),
        pages=tuple(page.id for page in pages),
        name=request.name or front.own_name or brand_in(rival.domain),
        unchecked=(*collected.unchecked, *unread),
    )


async def _own_store(job: Job, dependencies: Tools, request: XrayInput) -> Storefront:
    """Return the tenant's own shop, read like the competitor's, with gaps filled from its latest exports."""
    exports = await OwnStore.of(job, dependencies.resources.database, request.exports, request.currency)
    known = await asyncio.to_thread(exports.as_shop)
    if not request.store_url:
        return Storefront(known)
    front = await read_storefront(job, dependencies.web, request.store_url, THE_STORE)
    seen = front.shop
    shop = seen if seen.whole or not known.whole else known
    currency = shop.currency or request.currency or seen.currency
    return replace(front, shop=replace(shop, domain=seen.domain, currency=currency, stars=seen.stars or known.stars))


async def plan(job: Job, dependencies: Tools) -> Plan:
    return Plan(questions=tuple(aspect.asked_of(job.result(Collected).name) for aspect in COMPETITOR))


async def gather(job: Job, dependencies: Tools) -> Gathered:
    pages = await dependencies.library.store.load(job.run.tenant_id, job.result(Collected).pages)
    return await research(job, dependencies, job.result(Plan).questions, WANTED, also=list(pages.values()))


async def extract(job: Job, dependencies: Tools) -> Extracted:
    collected, gathered = job.result(Collected), job.result(Gathered)
    findings = about_the_competitor(gathered, collected.name, collected.domains[0])
    quoted = await asyncio.to_thread(on_the_competitor, findings, CLAIMS_A_QUESTION[job.run.depth])
    return await extracted(job, dependencies, findings, quoted)
