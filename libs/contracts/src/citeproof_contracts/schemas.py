"""The JSON Schemas of the contracts."""

from typing import Any

from pydantic import BaseModel

from citeproof_contracts.claims import Claim
from citeproof_contracts.errors import Problem
from citeproof_contracts.events import (
    OUTCOME_EVENTS,
    Event,
    InternalEvent,
    Payload,
    RunRequested,
)
from citeproof_contracts.evidence import Evidence
from citeproof_contracts.kinds import KINDS
from citeproof_contracts.report import Report

Schema = dict[str, Any]


def json_schemas() -> dict[str, Schema]:
    """Return the schemas by file name: inputs in validation mode, and the rest in serialization mode."""
    sent: dict[str, type[BaseModel]] = {f"input.{kind}": shape for kind, shape in KINDS.items()}
    events: list[type[Payload]] = [RunRequested, *OUTCOME_EVENTS, *InternalEvent.__subclasses__()]
    written: dict[str, type[BaseModel]] = {"claim": Claim, "evidence": Evidence, "report": Report, "problem": Problem}
    return {
        **{name: shape.model_json_schema() for name, shape in sent.items()},
        **{event.type(): _event_schema(event) for event in events},
        **{name: shape.model_json_schema(mode="serialization") for name, shape in written.items()},
    }


def _event_schema(payload: type[Payload]) -> Schema:
    envelope: type[BaseModel] = Event[payload]  # type: ignore[valid-type]
    schema = envelope.model_json_schema(mode="serialization")
    schema["properties"]["type"]["const"] = payload.type()
    return {**schema, "title": payload.type()}
