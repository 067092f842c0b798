"""The pages of a tenant's users and keys, and of its audit log."""

from datetime import UTC, datetime

from fastapi import APIRouter, Request, Response

from citeproof_contracts.access import MAX_OWN_KEY_DAYS, Action, Role
from citeproof_publish.team import After, keys_for
from citeproof_publish.web.rendering import Search, Visitor, page, pages
from citeproof_runtime import audit_log, users
from citeproof_runtime.database import Database

_PAGE_SIZE = 100


def routes(database: Database) -> APIRouter:
    router = pages()

    @router.get("/team")
    async def team_page(request: Request, visitor: Visitor) -> Response:
        return page(
            request,
            "team.html",
            users=await users.list_users(database, visitor.tenant_id),
            keys=[key for key in await keys_for(database, visitor) if not key.revoked_at],
            roles=list(Role),
            now=datetime.now(UTC),
            max_days=MAX_OWN_KEY_DAYS,
        )

    @router.get("/team/audit-log")
    async def audit_log_page(
        request: Request, visitor: Visitor, user: Search = "", action: Search = "", after: After = None
    ) -> Response:
        visitor.require_role(Role.ADMIN)
        log = await audit_log.read(database, visitor.tenant_id, _PAGE_SIZE, after, user.strip(), action)
        return page(request, "audit_log.html", log=log, user=user, action=action, actions=sorted(Action))

    return router
