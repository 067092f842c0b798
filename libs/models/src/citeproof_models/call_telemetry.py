"""Spans and counters for paid calls, by OpenTelemetry's GenAI conventions. They never hold a prompt or a reply."""

from collections.abc import Iterator
from contextlib import contextmanager

from opentelemetry import metrics, trace

from citeproof_models.calls import Call, Reply
from citeproof_runtime import telemetry

_instruments = metrics.get_meter("citeproof")
_calls = _instruments.create_counter("citeproof.paid_calls", "{call}", "Paid calls, by outcome.")
_tokens = _instruments.create_counter("citeproof.tokens", "{token}", "Tokens billed.")
_spend = _instruments.create_counter("citeproof.spend", "{USD}", "Money charged to runs.")


def _attributes(call: Call) -> dict[str, str]:
    model = {"gen_ai.operation.name": "chat", "gen_ai.request.model": call.model} if call.model else {}
    return {"gen_ai.provider.name": call.provider, "citeproof.purpose": str(call.purpose), **model}


@contextmanager
def span(call: Call) -> Iterator[None]:
    name = f"chat {call.model}" if call.model else f"{call.purpose} {call.provider}"
    with telemetry.span(name, _attributes(call), kind=trace.SpanKind.CLIENT) as current:
        try:
            yield
        except Exception as error:
            current.set_status(trace.StatusCode.ERROR)
            current.set_attribute("error.type", type(error).__name__)
            raise


def record_call(call: Call, outcome: str, reply: Reply) -> None:
    current, attributes = trace.get_current_span(), _attributes(call)
    current.set_attribute("citeproof.cost_usd", float(reply.cost_usd))
    if reply.model:
        current.set_attribute("gen_ai.response.model", reply.model)
    for direction, tokens in (("input", reply.usage.input_tokens), ("output", reply.usage.output_tokens)):
        current.set_attribute(f"gen_ai.usage.{direction}_tokens", tokens)
        _tokens.add(tokens, {**attributes, "gen_ai.token.type": direction})
    _calls.add(1, {**attributes, "citeproof.outcome": str(outcome)})
    _spend.add(float(reply.cost_usd), attributes)
