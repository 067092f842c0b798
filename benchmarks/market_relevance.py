"""Which reports a SWOT takes to bear on a store: `python -m benchmarks.market_relevance`.

Each store is offered an industry report on every store's markets, and an X-Ray of every store's rival.
Only its own bear on it.
"""

import asyncio
from collections import Counter
from datetime import date

from benchmarks.market_figures import CASES
from benchmarks.sets import rows
from citeproof_contracts.competitors import Competitor, Listing
from citeproof_contracts.report import Report
from citeproof_gather.market.swot_context import consider_reports
from citeproof_market.swot.market_reports import StoreProfile


def reports_for(store):
    listings = tuple(Listing(title, title, "", None, None, "") for title in store["rival"])
    rival = Competitor(name="Rival", address="rival.example", read_on=date(2026, 1, 1), listings=listings)
    yield Report(run_id="0", kind="xray", status="published", input={"url": rival.address}, competitor=rival)
    for topic in store["markets"]:
        yield Report(run_id="0", kind="industry", status="published", input={"topic": topic})


async def measure(name):
    stores, offered, used = rows(CASES / f"stores-{name}.jsonl"), Counter(), Counter()
    for store in stores:
        profile = StoreProfile(store["store"], store["products"])
        for other in stores:
            for report in reports_for(other):
                (choice,) = await consider_reports([report], profile, named=False)
                offered[report.kind, other is store] += 1
                used[report.kind, other is store] += choice.used
    for (kind, own), count in sorted(offered.items()):
        print(f"{name}: {used[kind, own]} of {count} {'own' if own else 'other'} {kind} reports used")


if __name__ == "__main__":
    for each in ("tuning", "held-out"):
        asyncio.run(measure(each))
