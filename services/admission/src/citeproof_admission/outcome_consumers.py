"""Each tenant's durable NATS consumer of outcome events, from which an app catches up after downtime."""

from contextlib import suppress

from nats.js.errors import NotFoundError
from sqlalchemy import select

from citeproof_contracts.events import TenantErased, TenantEvent, private_audience, stored_subject
from citeproof_contracts.nats_accounts import OUTCOMES
from citeproof_runtime.messaging.streams import provision_consumer
from citeproof_runtime.resources import Resources
from citeproof_runtime.tables import tenants

_ACK_SECONDS = 30


async def provision(resources: Resources) -> None:
    """Create the consumer for each tenant that has none."""
    jetstream = resources.broker.connection.jetstream()
    present: set[str] = set()
    while page := await jetstream.consumers_info(OUTCOMES, offset=len(present)):
        present.update(consumer.name for consumer in page)
    for (tenant_id,) in await resources.database.rows(select(tenants.c.id)):
        if tenant_id not in present:
            await provision_consumer(jetstream, OUTCOMES, tenant_id, stored_subject(tenant_id, ">"), _ACK_SECONDS)


async def erase(resources: Resources, event: TenantEvent[TenantErased]) -> None:
    """Delete an erased tenant's outcome events and its consumer."""
    tenant_id, jetstream = event.tenantid, resources.broker.connection.jetstream()
    for audience in (tenant_id, private_audience(tenant_id)):
        await jetstream.purge_stream(OUTCOMES, subject=stored_subject(audience, ">"))
    with suppress(NotFoundError):
        await jetstream.delete_consumer(OUTCOMES, tenant_id)
