"""Routes that manage webhooks and their deliveries."""

import base64
import secrets
from typing import Annotated, Any
from urllib.parse import urlsplit

from fastapi import APIRouter, Query
from sqlalchemy import Row, delete, func, insert, select, update

from citeproof_contracts.access import Action
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.webhooks import (
    WEBHOOKS_PER_TENANT,
    Deliveries,
    Delivery,
    DeliveryStatus,
    NewWebhook,
    Webhook,
    WebhookRequest,
    Webhooks,
    WebhookTested,
)
from citeproof_publish.tables import deliveries, webhooks
from citeproof_publish.webhooks.client import WebhookClient
from citeproof_publish.webhooks.delivery_queue import DeliveryQueue
from citeproof_runtime import audit_log
from citeproof_runtime.addresses import AddressError
from citeproof_runtime.database import Database
from citeproof_runtime.http.auth import AdminCaller
from citeproof_runtime.ids import new_id
from citeproof_runtime.principal import Principal
from citeproof_runtime.resources import Resources

_DELIVERY = deliveries.c[tuple(Delivery.model_fields)]


def routes(resources: Resources, client: WebhookClient, queue: DeliveryQueue) -> APIRouter:
    router = APIRouter(prefix="/v1/webhooks", tags=["webhooks"])
    database = resources.database

    @router.post("", status_code=201)
    async def add_webhook(request: WebhookRequest, caller: AdminCaller) -> NewWebhook:
        """The URL must be public."""
        try:
            await client.vet(request.url)
        except (AddressError, ValueError) as error:
            raise CiteproofError(Code.INVALID_INPUT, f"url: {error}") from None
        secret = f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}"
        webhook = NewWebhook(**dict(request), webhook_id=new_id(), secret=secret, created_at=resources.clock())
        await _store(database, caller, webhook)
        return webhook

    @router.get("")
    async def list_webhooks(caller: AdminCaller) -> Webhooks:
        query = select(webhooks).where(webhooks.c.tenant_id == caller.tenant_id).order_by(webhooks.c.webhook_id)
        return Webhooks(webhooks=tuple(Webhook(**row._asdict()) for row in await database.rows(query)))

    @router.delete("/{webhook_id}", status_code=204)
    async def remove_webhook(webhook_id: str, caller: AdminCaller) -> None:
        await _require_webhook(database, caller.tenant_id, webhook_id)
        async with database.transaction() as connection:
            await connection.execute(delete(webhooks).where(webhooks.c.webhook_id == webhook_id))
            await audit_log.record(connection, caller, Action.WEBHOOK_DELETED, webhook_id)

    @router.post("/{webhook_id}/test", status_code=202)
    async def test_webhook(webhook_id: str, caller: AdminCaller) -> Delivery:
        """Sends a `webhook.tested` event."""
        await _require_webhook(database, caller.tenant_id, webhook_id, enabled=True)
        event_id = await queue.send(caller.tenant_id, WebhookTested(webhook_id=webhook_id), webhook_id)
        return _delivery(await database.row(select(*_DELIVERY).filter_by(webhook_id=webhook_id, event_id=event_id)))

    @router.get("/{webhook_id}/deliveries")
    async def list_deliveries(
        webhook_id: str, caller: AdminCaller, limit: Annotated[int, Query(ge=1, le=500)] = 50
    ) -> Deliveries:
        """Newest first."""
        await _require_webhook(database, caller.tenant_id, webhook_id)
        newest = select(*_DELIVERY).filter_by(webhook_id=webhook_id).order_by(deliveries.c.created_at.desc())
        return Deliveries(deliveries=tuple(map(_delivery, await database.rows(newest.limit(limit)))))

    @router.post("/{webhook_id}/deliveries/{event_id}/retry", status_code=202)
    async def retry_delivery(webhook_id: str, event_id: str, caller: AdminCaller) -> Delivery:
        """Send a delivery again now, whatever its status."""
        await _require_webhook(database, caller.tenant_id, webhook_id, enabled=True)
        again = update(deliveries).filter_by(webhook_id=webhook_id, event_id=event_id).returning(*_DELIVERY)
        return _delivery(await database.row(again.values(status=DeliveryStatus.PENDING, next_at=resources.clock())))

    return router


async def _store(database: Database, caller: Principal, webhook: NewWebhook) -> None:
    tenant_id = caller.tenant_id
    async with database.transaction() as connection:
        await connection.execute(
            select(func.pg_advisory_xact_lock(func.hashtext("webhooks"), func.hashtext(tenant_id)))
        )
        count = await connection.scalar(select(func.count()).where(webhooks.c.tenant_id == tenant_id))
        if (count or 0) >= WEBHOOKS_PER_TENANT:
            raise CiteproofError(Code.INVALID_INPUT, f"a tenant can have {WEBHOOKS_PER_TENANT} webhooks; remove one")
        await connection.execute(insert(webhooks).values(tenant_id=tenant_id, **webhook.model_dump()))
        # The rest of the URL may be a secret.
        host = urlsplit(webhook.url).hostname or ""
        await audit_log.record(connection, caller, Action.WEBHOOK_CREATED, webhook.webhook_id, host)


async def _require_webhook(database: Database, tenant_id: str, webhook_id: str, *, enabled: bool = False) -> None:
    row = await database.row(select(webhooks.c.disabled_at).filter_by(webhook_id=webhook_id, tenant_id=tenant_id))
    if row is None:
        raise CiteproofError(Code.NOT_FOUND, "there is no such webhook")
    if enabled and row.disabled_at:
        raise CiteproofError(Code.INVALID_INPUT, "this webhook is disabled, as its URL answered 410; add it again")


def _delivery(row: Row[Any] | None) -> Delivery:
    if row is None:
        raise CiteproofError(Code.NOT_FOUND, "there is no such delivery")
    return Delivery.model_validate(row._asdict())
