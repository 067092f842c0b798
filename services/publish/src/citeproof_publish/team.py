"""Routes for a tenant's users, their keys and its audit log."""

from datetime import timedelta
from typing import Annotated

from fastapi import APIRouter, Query
from sqlalchemy import func, select

from citeproof_contracts.access import AuditPage, Key, KeyOrigin, KeyRequest, Keys, NewKey, RoleChange, User, Users
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_runtime import audit_log, users
from citeproof_runtime.accounts import KEY_IS_ACTIVE
from citeproof_runtime.database import Database
from citeproof_runtime.http.auth import AdminCaller, AnyCaller, Caller
from citeproof_runtime.principal import Principal
from citeproof_runtime.tables import api_keys

MAX_OWN_KEYS = 5

After = Annotated[int | None, Query(ge=1, lt=10**15, description="The `next` of the page before.")]


async def keys_for(database: Database, caller: Principal) -> list[Key]:
    """Return all of the tenant's keys for an admin, and their own for anyone else."""
    return await users.list_keys(database, caller.tenant_id, None if caller.is_admin else caller.user_id)


async def _create_own_key(database: Database, caller: Principal, days: int) -> NewKey:
    # A key that could make keys would outlive its own revocation, and multiply its rate limit.
    if caller.key_origin is not KeyOrigin.SINGLE_SIGN_ON or not caller.user_id:
        message = "only a user who signed in by single sign-on can make a key; the operator makes the others"
        raise CiteproofError(Code.FORBIDDEN, message)
    own = select(func.count()).select_from(api_keys).filter_by(tenant_id=caller.tenant_id, user_id=caller.user_id)
    signed_on = select(api_keys.c.subject, func.now()).filter_by(id=caller.key_id).with_for_update(key_share=True)
    secret = users.new_key()
    async with database.transaction() as connection:
        subject, now = (await connection.execute(signed_on)).one()
        if (
            await connection.scalar(own.where(KEY_IS_ACTIVE, api_keys.c.origin == KeyOrigin.USER)) or 0
        ) >= MAX_OWN_KEYS:
            raise CiteproofError(Code.INVALID_INPUT, f"you can have {MAX_OWN_KEYS} keys; revoke one")
        expires_at = now + timedelta(days=days)
        key = await users.add_key(connection, caller, caller.user_id, secret, expires_at, KeyOrigin.USER, subject)
    return NewKey(**dict(key), key=secret)


def user_routes(database: Database) -> APIRouter:
    router = APIRouter(prefix="/v1", tags=["access"])

    @router.get("/me")
    async def read_caller(caller: Caller) -> User:
        return User(tenant_id=caller.tenant_id, user_id=caller.user_id, role=caller.role)

    @router.get("/users")
    async def list_users(caller: Caller) -> Users:
        return Users(users=tuple(await users.list_users(database, caller.tenant_id)))

    @router.put("/users/{user_id}")
    async def set_role(user_id: str, change: RoleChange, caller: AdminCaller) -> User:
        """Set a user's role, adding the user if new."""
        if user_id == caller.user_id and change.role is not caller.role:
            raise CiteproofError(Code.INVALID_INPUT, "you cannot lower your own role; another admin can")
        async with database.transaction() as connection:
            await users.set_role(connection, caller, user_id, change.role)
        return User(tenant_id=caller.tenant_id, user_id=user_id, role=change.role)

    @router.get("/audit-log")
    async def read_audit_log(
        caller: AdminCaller,
        limit: Annotated[int, Query(ge=1, le=1000)] = 100,
        after: After = None,
        user: str | None = None,
        action: Annotated[str | None, Query(description="An action, or its start, such as `key`.")] = None,
    ) -> AuditPage:
        """Newest first."""
        return await audit_log.read(database, caller.tenant_id, limit, after, user, action)

    return router


def key_routes(database: Database) -> APIRouter:
    router = APIRouter(prefix="/v1/keys", tags=["access"])

    @router.get("")
    async def list_keys(caller: Caller) -> Keys:
        """Your own keys or, for an admin, everyone's."""
        return Keys(keys=tuple(await keys_for(database, caller)))

    @router.post("", status_code=201)
    async def create_key(caller: AnyCaller, request: KeyRequest | None = None) -> NewKey:
        """Make a key for yourself. It needs a browser session from single sign-on."""
        return await _create_own_key(database, caller, (request or KeyRequest()).days)

    @router.delete("/{key_id}", status_code=204)
    async def revoke_key(key_id: str, caller: AnyCaller) -> None:
        """Revoke one of your own keys or, as an admin, anyone's."""
        # An admin may be the only one, and the local stack has no other key.
        if caller.is_admin and key_id == caller.key_id:
            raise CiteproofError(
                Code.INVALID_INPUT, "an admin cannot revoke the key in use; use another key, or ask the operator"
            )
        own = () if caller.is_admin else (api_keys.c.user_id == caller.user_id,)
        async with database.transaction() as connection:
            if not await users.revoke_keys(connection, caller, api_keys.c.id == key_id, *own):
                raise CiteproofError(Code.NOT_FOUND, "there is no such key, or it is already revoked")

    return router
