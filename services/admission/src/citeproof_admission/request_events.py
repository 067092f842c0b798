"""Admit runs requested over NATS. Every `run.requested` is answered with `run.accepted` or `run.rejected`."""

import json
from contextlib import suppress

from faststream.exceptions import AckMessage
from faststream.nats.annotations import NatsMessage
from nats.aio.msg import Msg
from opentelemetry.trace import SpanKind
from pydantic import ValidationError

from citeproof_admission.admission import Admission, AdmissionRequest
from citeproof_admission.idempotency_keys import digest
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.events import Event, RunRejected, RunRequested, tenant_of
from citeproof_contracts.values import without_controls
from citeproof_runtime import telemetry
from citeproof_runtime.accounts import Principal
from citeproof_runtime.messaging.outbox import Outbox, messages_for
from citeproof_runtime.messaging.subscriptions import Message, RedeliverLaterError

_MAX_ID_LENGTH = 255


class RequestEvents:
    def __init__(self, admission: Admission, outbox: Outbox) -> None:
        self._admission, self._outbox = admission, outbox

    async def decode(self, message: Message) -> Event[RunRequested]:
        """Return the request. A malformed one is rejected, and never reaches `admit`."""
        try:
            return _parse(message.body)
        except CiteproofError as error:
            await self._reject(message.raw_message, error)
            raise AckMessage from None

    async def admit(self, event: Event[RunRequested], message: NatsMessage) -> None:
        """Admit the requested run, or reject it."""
        subject = message.raw_message.subject
        tenant_id, request_id = tenant_of(subject), _clean(event.id)
        attributes = {
            "messaging.system.name": "nats",
            "messaging.operation.name": "process",
            "messaging.operation.type": "process",
            "messaging.destination.name": subject,
            "citeproof.tenant.id": tenant_id,
        }
        parent = event.traceparent or message.headers.get("traceparent")
        with telemetry.span("admit", attributes, parent=parent, kind=SpanKind.CONSUMER):
            key = f"event {_clean(event.source)} {request_id}"
            correlation_id = event.correlationid and _clean(event.correlationid)
            try:
                await self._admission.admit(
                    AdmissionRequest(Principal(tenant_id), event.data, key, correlation_id, request_id)
                )
            except CiteproofError as error:
                if error.code == Code.QUEUE_UNAVAILABLE:
                    raise RedeliverLaterError(1) from None
                await self._reject(message.raw_message, error)

    async def _reject(self, message: Msg, error: CiteproofError) -> None:
        tenant_id, envelope = tenant_of(message.subject), _envelope(message.data)
        rejected = RunRejected(code=error.code, message=error.message, request_id=envelope.get("id"))
        event_id = digest(tenant_id, message.data, message.metadata.timestamp, error.code)[:32]
        async with self._outbox.transaction() as transaction:
            transaction.messages += messages_for(tenant_id, rejected, envelope.get("correlationid"), event_id=event_id)


def _clean(attribute: str) -> str:
    return without_controls(attribute)[:_MAX_ID_LENGTH]


def _envelope(body: bytes) -> dict[str, str]:
    """Return whichever event attributes can be read, so that even a malformed request gets a matching reply."""
    fields = None
    with suppress(CiteproofError):
        fields = _decode_json(body)
    attributes = fields.items() if isinstance(fields, dict) else ()
    return {name: _clean(value) for name, value in attributes if isinstance(value, str)}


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
