"""What an X-Ray reads besides its request."""

from sqlalchemy.ext.asyncio import AsyncConnection

from citeproof_contracts.kinds.xray import XrayInput
from citeproof_runtime import market_rows


async def contents(connection: AsyncConnection, tenant_id: str, request: XrayInput) -> object:
    return [
        export.export_id for export in (await market_rows.exports_of(connection, tenant_id, request.exports)).values()
    ]
