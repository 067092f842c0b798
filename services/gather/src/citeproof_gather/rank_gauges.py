"""Reports the state of the operator's accounts with rank providers as metrics."""

from sqlalchemy import func, select

from citeproof_gather.tables import rank_accounts
from citeproof_runtime import metrics
from citeproof_runtime.database import Database

_ACCOUNTS = select(rank_accounts, (rank_accounts.c.closed_until > func.now()).label("breaker_open"))


async def update_rank_gauges(database: Database) -> None:
    accounts = await database.rows(_ACCOUNTS)
    metrics.BALANCE.set({each.provider: float(each.balance_usd) for each in accounts if each.balance_usd is not None})
    metrics.BREAKER_OPEN.set({each.provider: int(bool(each.breaker_open)) for each in accounts})
