"""Turns a person whom the provider vouches for into a user, with the role that their groups give."""

from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from citeproof_contracts.access import Action, KeyOrigin
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_publish.single_sign_on.provider import Identity
from citeproof_publish.single_sign_on.settings import Grant
from citeproof_runtime import audit_log, users
from citeproof_runtime.accounts import KEY_IS_ACTIVE
from citeproof_runtime.database import Database
from citeproof_runtime.principal import Principal
from citeproof_runtime.tables import api_keys, tenants


async def enrol(database: Database, person: Identity, grant: Grant | None) -> Principal:
    """Add or update the person's user, and return it. Raise, and record that, if they may not sign in."""
    async with database.transaction() as connection:
        await connection.execute(select(func.pg_advisory_xact_lock(func.hashtext(f"sign-on {person.user_id}"))))
        former = await _revoke_outdated_keys(connection, person, grant)
        if not grant:
            fault, actor = "none of your groups has a role here; ask an admin", former
        elif not await connection.scalar(select(tenants.c.id).filter_by(id=grant.tenant_id)):
            fault, actor = f"CITEPROOF_OIDC_ROLES names the tenant {grant.tenant_id}, which does not exist", None
        elif user := await _user_for(connection, person, grant):
            return user
        else:
            fault = f"another account signs in as {person.user_id}; an admin can free the name by revoking its keys"
            actor = Principal(grant.tenant_id)
        await audit_log.record(connection, actor, Action.SIGN_IN_REFUSED, person.user_id, fault)
    raise CiteproofError(Code.FORBIDDEN, fault)


async def _revoke_outdated_keys(connection: AsyncConnection, person: Identity, grant: Grant | None) -> Principal | None:
    """End the sessions and own keys that the person has in another tenant or name. Return one such user, if any."""
    own = api_keys.c.subject == person.subject
    former = None
    held = await connection.execute(select(*api_keys.c["tenant_id", "user_id"]).where(own, KEY_IS_ACTIVE).distinct())
    for tenant_id, user_id in held:
        if not grant or (tenant_id, user_id) != (grant.tenant_id, person.user_id):
            former = Principal(tenant_id, user_id)
            await users.revoke_keys(connection, former, own, api_keys.c.user_id == user_id)
    return former


async def _user_for(connection: AsyncConnection, person: Identity, grant: Grant) -> Principal | None:
    """Return the user with the key that their sessions stand on, or None if the name is another person's."""
    named = select(api_keys).filter_by(tenant_id=grant.tenant_id, user_id=person.user_id)
    keys = (await connection.execute(named.where(KEY_IS_ACTIVE, api_keys.c.subject.is_not(None)))).all()
    if any(key.subject != person.subject for key in keys):
        return None
    actor, origin = Principal(grant.tenant_id, person.user_id), KeyOrigin.SINGLE_SIGN_ON
    await users.set_role(connection, actor, person.user_id, grant.role)
    key = next((key for key in keys if key.origin == origin), None) or await users.add_key(
        connection, actor, person.user_id, users.new_key(), origin=origin, subject=person.subject
    )
    return Principal(grant.tenant_id, person.user_id, grant.role, key.id, origin)
