"""The events, as structured CloudEvents. They carry ids, never documents."""

from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from typing import ClassVar, Generic, Literal, Self, TypeVar

from pydantic import Field

from citeproof_contracts.claims import Verdict
from citeproof_contracts.errors import Failure
from citeproof_contracts.items import Choice, ProposalStatus
from citeproof_contracts.runs import Progress, RunRequest, Stage, Status
from citeproof_contracts.values import Money, Value

CONTENT_TYPE = "application/cloudevents+json"
# No tenant's id has a colon.
_PRIVATE = ":private"


class Payload(Value):
    """An event's data. Its name gives the event's type and subject."""

    name: ClassVar[str]

    @classmethod
    def type(cls) -> str:
        return f"citeproof.{cls.name}.v1"

    def subjects(self, tenant_id: str) -> tuple[str, ...]:
        return (stored_subject(tenant_id, self.name),)


class InternalEvent(Payload):
    """An event between services, on subjects that no tenant can reach."""

    @property
    def readers(self) -> tuple[str, ...]:
        raise NotImplementedError

    def subjects(self, tenant_id: str) -> tuple[str, ...]:
        return tuple(work_subject(service, self.name) for service in self.readers)


def tenant_subject(tenant_id: str, name: str) -> str:
    return f"citeproof.v1.{tenant_id}.{name}"


def stored_subject(tenant_id: str, name: str) -> str:
    """Return the subject on which an outcome is stored. JetStream republishes it on the tenant's own subject."""
    return f"citeproof.stored.{tenant_id}.{name}"


def private_audience(tenant_id: str) -> str:
    """Return what stands for a tenant in the subjects of its private runs' events. No tenant's account reads those."""
    return tenant_id + _PRIVATE


def is_private(subject: str) -> bool:
    return subject.split(".")[2].endswith(_PRIVATE)


def tenant_of(subject: str) -> str:
    return subject.split(".")[2].removesuffix(_PRIVATE)


def event_name(subject: str) -> str:
    """Return the name of the event that is sent on a subject."""
    tokens = subject.split(".")
    return ".".join(tokens[4:] if tokens[1] == "work" else tokens[3:])


def work_subject(service: str, name: str) -> str:
    return f"citeproof.work.v1.{service}.{name}"


Data = TypeVar("Data", bound=Payload)


class Event(Value, Generic[Data]):
    specversion: Literal["1.0"] = "1.0"
    id: str = Field(min_length=1, max_length=255)
    source: str
    type: str
    time: datetime | None = None
    tenantid: str | None = Field(default=None, description="Ignored in a request: the subject names the tenant.")
    correlationid: str | None = Field(default=None, max_length=255)
    traceparent: str | None = None
    data: Data


class TenantEvent(Event[Data], Generic[Data]):
    """An event that one of the services sent. It always names its tenant."""

    tenantid: str


class RunRequested(RunRequest, Payload):
    name = "run.requested"


class RunAccepted(Payload):
    name = "run.accepted"
    run_id: str
    request_id: str | None = None


class RunRejected(Failure, Payload):
    name = "run.rejected"
    run_id: None = None
    request_id: str | None = None


class RunProgressed(Progress, Payload):
    name = "run.progressed"


class RunPublished(Payload):
    name = "run.published"
    run_id: str
    status: Status
    verdict: Verdict | None = None
    answered: bool | None = None
    cost_usd: Money = Decimal(0)


class RunFailed(Failure, Payload):
    name = "run.failed"
    run_id: str


class RunCancelled(Payload):
    name = "run.cancelled"
    run_id: str


class ItemDecided(Payload):
    name = "item.decided"
    run_id: str
    item_ref: str
    evidence_hash: str
    choice: Choice | None = Field(description="None when a decision is withdrawn.")
    user_id: str | None


class ProposalCreated(Payload):
    name = "proposal.created"
    proposal_id: str
    run_id: str
    item_ref: str
    store: str = ""
    action: str
    status: ProposalStatus
    requested_by: str


class ProposalDecided(ProposalCreated):
    name = "proposal.decided"
    decided_by: str


OUTCOME_EVENTS = (
    RunAccepted,
    RunRejected,
    RunProgressed,
    RunPublished,
    RunFailed,
    RunCancelled,
    ItemDecided,
    ProposalCreated,
    ProposalDecided,
)


class StageQueued(InternalEvent):
    name = "stage.queued"
    run_id: str
    stage: Stage

    @property
    def readers(self) -> tuple[str, ...]:
        return (self.stage.service,)


class _AboutUploads(Value):
    upload_id: str
    other_ids: tuple[str, ...] = Field(default=(), description="Further uploads of the same batch.")

    @classmethod
    def of(cls, upload_ids: Sequence[str]) -> Self:
        return cls(upload_id=upload_ids[0], other_ids=tuple(upload_ids[1:]))

    @property
    def upload_ids(self) -> tuple[str, ...]:
        return (self.upload_id, *self.other_ids)


class UploadReceived(_AboutUploads, InternalEvent):
    name = "upload.received"

    @property
    def readers(self) -> tuple[str, ...]:
        return ("gather",)


class UploadRead(_AboutUploads, InternalEvent):
    name = "upload.read"

    @property
    def readers(self) -> tuple[str, ...]:
        return ("admission",)


class UploadsDeleted(InternalEvent):
    """The runs that brought these uploads were deleted, so their documents can go too."""

    name = "uploads.deleted"
    upload_ids: tuple[str, ...]

    @property
    def readers(self) -> tuple[str, ...]:
        return ("gather",)


class CollectionRenamed(InternalEvent):
    name = "collection.renamed"
    old_name: str
    new_name: str

    @property
    def readers(self) -> tuple[str, ...]:
        return ("admission",)


class TenantErased(InternalEvent):
    """A tenant's rows were deleted. Services must now delete its data outside PostgreSQL."""

    name = "tenant.erased"

    @property
    def readers(self) -> tuple[str, ...]:
        return ("admission", "gather")
