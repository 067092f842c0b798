"""The per-key limit on requests a minute, counted in PostgreSQL so that it holds across replicas."""

from sqlalchemy import text

from citeproof_contracts.errors import CiteproofError, Code
from citeproof_runtime.accounts import Principal
from citeproof_runtime.database import Database

_COUNT = text("""
UPDATE runtime.api_keys SET
    window_requests = CASE WHEN window_start > now() - interval '1 minute' THEN window_requests + 1 ELSE 1 END,
    window_start = CASE WHEN window_start > now() - interval '1 minute' THEN window_start ELSE now() END
WHERE id = :id RETURNING window_requests, window_start + interval '1 minute' - now() AS wait
""")


async def count_request(database: Database, principal: Principal) -> None:
    if (limit := principal.requests_per_minute) is None:
        return
    window = await database.row(_COUNT, {"id": principal.key_id})
    if window and window.window_requests > limit:
        message = f"this key may make {limit:,} requests a minute"
        raise CiteproofError(Code.RATE_LIMITED, message, retry_after=window.wait.total_seconds())
