"""Webhooks: a tenant's events, signed and posted to its own URL."""

from datetime import datetime
from typing import Annotated

from pydantic import AfterValidator, Field

from citeproof_contracts import events
from citeproof_contracts.kinds.scope import Url
from citeproof_contracts.values import CaseInsensitiveEnum, Value

WEBHOOKS_PER_TENANT = 20
RUN_ENDINGS = (events.RunPublished, events.RunFailed, events.RunCancelled)
WEBHOOK_EVENTS = (*RUN_ENDINGS, events.ItemDecided, events.ProposalCreated, events.ProposalDecided)
EVENT_NAMES = tuple(event.name for event in WEBHOOK_EVENTS)


def _validate_event_name(name: str) -> str:
    if (name := name.strip().casefold()) not in EVENT_NAMES:
        raise ValueError(f"must be one of {', '.join(EVENT_NAMES)}")
    return name


class WebhookTested(events.Payload):
    name = "webhook.tested"
    webhook_id: str


class WebhookRequest(Value):
    url: Url
    events: tuple[Annotated[str, AfterValidator(_validate_event_name)], ...] = Field(
        default=EVENT_NAMES, min_length=1, max_length=len(EVENT_NAMES)
    )
    include_private: bool = Field(default=False, description="Also send the events of runs on private collections.")


class Webhook(Value):
    webhook_id: str
    url: str
    events: tuple[str, ...]
    include_private: bool = False
    created_at: datetime
    disabled_at: datetime | None = Field(default=None, description="When the URL answered 410.")


class NewWebhook(Webhook):
    secret: str = Field(description="It signs each delivery, and is shown only this once.")


class Webhooks(Value):
    webhooks: tuple[Webhook, ...]


class DeliveryStatus(CaseInsensitiveEnum):
    PENDING = "pending"
    DELIVERED = "delivered"
    FAILED = "failed"


class Delivery(Value):
    event_id: str = Field(description="The `webhook-id` header, which is the same in each attempt.")
    event: str
    status: DeliveryStatus
    attempts: int
    outcome: str | None = Field(description='Of the last attempt, such as "HTTP 500".')
    created_at: datetime
    next_at: datetime | None


class Deliveries(Value):
    deliveries: tuple[Delivery, ...]
