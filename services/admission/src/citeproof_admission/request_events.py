"""Admit runs requested over NATS. Every `run.requested` is answered with `run.accepted` or `run.rejected`."""

import json
from contextlib import suppress

from nats.aio.msg import Msg
from opentelemetry.trace import SpanKind
from pydantic import ValidationError

from citeproof_admission.admission import Admission, AdmissionRequest
from citeproof_admission.idempotency_keys import digest
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.events import Event, RunRejected, RunRequested, tenant_of, tenant_subject
from citeproof_contracts.values import without_controls
from citeproof_runtime import telemetry
from citeproof_runtime.accounts import Principal
from citeproof_runtime.messaging.outbox import Outbox, messages_for
from citeproof_runtime.messaging.streams import REQUESTS
from citeproof_runtime.messaging.subscriptions import RedeliverLaterError, Subscription

_MAX_ID_LENGTH = 255
_CONCURRENCY = 64


def subscription(admission: Admission, outbox: Outbox) -> Subscription:
    async def handle(message: Msg) -> None:
        tenant_id = tenant_of(message.subject)
        envelope = _envelope(message.data)
        parent = envelope.get("traceparent") or (message.headers or {}).get("traceparent")
        attributes = {
            "messaging.system.name": "nats",
            "messaging.operation.name": "process",
            "messaging.operation.type": "process",
            "messaging.destination.name": message.subject,
            "citeproof.tenant.id": tenant_id,
        }
        with telemetry.span("admit", attributes, parent=parent, kind=SpanKind.CONSUMER):
            try:
                event = _parse(message.data)
                key = f"event {envelope['source']} {envelope['id']}"
                await admission.admit(
                    AdmissionRequest(
                        Principal(tenant_id), event.data, key, envelope.get("correlationid"), envelope["id"]
                    )
                )
            except CiteproofError as error:
                if error.code == Code.QUEUE_UNAVAILABLE:
                    raise RedeliverLaterError(1) from None
                rejected = RunRejected(code=error.code, message=error.message, request_id=envelope.get("id"))
                event_id = digest(tenant_id, message.data, message.metadata.timestamp, error.code)[:32]
                async with outbox.transaction() as transaction:
                    transaction.messages += messages_for(
                        tenant_id, rejected, envelope.get("correlationid"), event_id=event_id
                    )

    return Subscription(
        REQUESTS, tenant_subject("*", RunRequested.name), "admission-run-requested", handle, _CONCURRENCY
    )


def _envelope(body: bytes) -> dict[str, str]:
    """Return whichever event attributes can be read, so that even a malformed request gets a matching reply."""
    fields = None
    with suppress(CiteproofError):
        fields = _decode_json(body)
    attributes = fields.items() if isinstance(fields, dict) else ()
    return {name: without_controls(value)[:_MAX_ID_LENGTH] for name, value in attributes if isinstance(value, str)}


def _decode_json(body: bytes) -> object:
    """Decode with the parser used for HTTP requests, so that events and HTTP accept the same text."""
    try:
        return json.loads(body)
    except (ValueError, RecursionError) as error:
        raise CiteproofError.not_json(error) from None


def _parse(body: bytes) -> Event[RunRequested]:
    try:
        event = Event[RunRequested].model_validate(_decode_json(body))
    except ValidationError as error:
        raise CiteproofError.invalid(error.errors()) from None
    if event.type != RunRequested.type():
        raise CiteproofError(Code.INVALID_INPUT, f"type: must be {RunRequested.type()}")
    return event
