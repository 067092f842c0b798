"""The stable error codes, the same over HTTP, in events and in the CLI."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from http import HTTPStatus
from typing import Any, Self

from citeproof_contracts.values import Value, storable


class Code(StrEnum):
    INVALID_INPUT = "invalid_input"
    UNAUTHENTICATED = "unauthenticated"
    NOT_FOUND = "not_found"
    INPUT_TOO_LARGE = "input_too_large"
    PLAN_FEATURE_REQUIRED = "plan_feature_required"
    PLAN_DEPTH_NOT_ALLOWED = "plan_depth_not_allowed"
    FORBIDDEN = "forbidden"
    NOT_CANCELLABLE = "not_cancellable"
    CONFLICT = "conflict"
    IDEMPOTENCY_CONFLICT = "idempotency_conflict"
    TOO_MANY_RUNS_IN_FLIGHT = "too_many_runs_in_flight"
    MONTHLY_QUOTA_EXHAUSTED = "monthly_quota_exhausted"
    MONTHLY_BUDGET_EXHAUSTED = "monthly_budget_exhausted"
    STORAGE_QUOTA_EXHAUSTED = "storage_quota_exhausted"
    RATE_LIMITED = "rate_limited"
    RESEARCH_DISABLED = "research_disabled"
    RESEARCH_NOT_CONFIGURED = "research_not_configured"
    QUEUE_UNAVAILABLE = "queue_unavailable"
    DISK_FULL = "disk_full"


STATUS = {
    Code.INVALID_INPUT: 400,
    Code.UNAUTHENTICATED: 401,
    Code.NOT_FOUND: 404,
    Code.INPUT_TOO_LARGE: 413,
    Code.PLAN_FEATURE_REQUIRED: 403,
    Code.PLAN_DEPTH_NOT_ALLOWED: 403,
    Code.FORBIDDEN: 403,
    Code.NOT_CANCELLABLE: 409,
    Code.CONFLICT: 409,
    Code.IDEMPOTENCY_CONFLICT: 422,
    Code.TOO_MANY_RUNS_IN_FLIGHT: 429,
    Code.MONTHLY_QUOTA_EXHAUSTED: 429,
    Code.MONTHLY_BUDGET_EXHAUSTED: 429,
    Code.STORAGE_QUOTA_EXHAUSTED: 429,
    Code.RATE_LIMITED: 429,
    Code.RESEARCH_DISABLED: 503,
    Code.RESEARCH_NOT_CONFIGURED: 503,
    Code.QUEUE_UNAVAILABLE: 503,
    Code.DISK_FULL: 507,
}
_TOO_LARGE = {"string_too_long": "characters", "too_long": "items"}
_JSON_SHAPES = {"model_type": "object", "model_attributes_type": "object", "dict_type": "object", "tuple_type": "array"}


class Failure(Value):
    """Why a request was rejected or a run failed."""

    code: str
    message: str


class Problem(Value):
    """An RFC 9457 problem."""

    type: str = "about:blank"
    title: str
    status: int
    detail: str
    code: str


class CiteproofError(Exception):
    """An error with a stable code, and a message for the caller."""

    def __init__(self, code: str, message: str, *, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.code = str(code)
        self.message = storable(message)
        self.retry_after = retry_after

    @classmethod
    def invalid(cls, errors: Sequence[Mapping[str, Any]], *, within: str = "") -> Self:
        """Build an error from the first of pydantic's errors, naming its field."""
        error = errors[0]
        in_request = error["loc"] and error["loc"][0] in ("body", "query", "path", "header")
        path = [str(step) for step in (within, *error["loc"][bool(in_request) :]) if step != ""]
        field = ".".join(path) or "the request"
        if unit := _TOO_LARGE.get(error["type"]):
            return cls(Code.INPUT_TOO_LARGE, f"{field}: is over the limit of {error['ctx']['max_length']:,} {unit}")
        if shape := _JSON_SHAPES.get(error["type"]):
            return cls(Code.INVALID_INPUT, f"{field}: must be a JSON {shape}")
        return cls(Code.INVALID_INPUT, f"{field}: {error['msg'].removeprefix('Value error, ')}")

    @classmethod
    def not_json(cls, error: ValueError | RecursionError) -> Self:
        return cls(Code.INVALID_INPUT, f"the request: is not JSON: {error}")

    @classmethod
    def unexpected(cls, error: Exception, log: str) -> Self:
        """Build an `internal_error`. The exception's own message is left out, since it may quote a document."""
        return cls("internal_error", f"{type(error).__name__}; {log} has the details")

    @property
    def failure(self) -> Failure:
        return Failure(code=self.code, message=self.message)

    @property
    def problem(self) -> Problem:
        status = STATUS[Code(self.code)] if self.code in STATUS else 500
        return Problem(title=HTTPStatus(status).phrase, status=status, detail=self.message, code=self.code)
