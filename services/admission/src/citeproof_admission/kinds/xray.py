"""`xray`: its paid work, and the exports that it reads."""

from decimal import Decimal

from sqlalchemy.ext.asyncio import AsyncConnection

from citeproof_admission.work import Work
from citeproof_contracts.kinds.xray import XrayInput
from citeproof_contracts.runs import Depth
from citeproof_models.rank_settings import RANK_PAGE_USD, RankTrackingSettings
from citeproof_runtime.principal import Principal
from citeproof_views import market_queries

_QUESTIONS, _CLAIMS_PER_QUESTION = 3, 4


def work(request: XrayInput, depth: Depth) -> Work:
    ranks = len(request.searches) * RANK_PAGE_USD if RankTrackingSettings().dataforseo_login else Decimal(0)
    calls = _QUESTIONS + bool(request.keywords)
    return Work(questions=_QUESTIONS, statements=_QUESTIONS * _CLAIMS_PER_QUESTION, extractions=calls, other_usd=ranks)


async def contents(connection: AsyncConnection, caller: Principal, request: XrayInput) -> object:
    exports = await market_queries.exports_of(connection, caller.tenant_id, request.exports)
    # The run compares with an earlier X-Ray that its user sees. So only users who see the same may share it.
    return [export.export_id for export in exports.values()], sorted(caller.hidden)
