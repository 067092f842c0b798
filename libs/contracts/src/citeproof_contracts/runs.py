"""A run: one request, of one kind."""

from datetime import datetime
from decimal import Decimal
from typing import Any

from pydantic import Field

from citeproof_contracts.claims import Verdict
from citeproof_contracts.errors import Failure
from citeproof_contracts.values import CaseInsensitiveEnum, Money, RequestModel, Value


class Depth(CaseInsensitiveEnum):
    QUICK = "quick"
    STANDARD = "standard"
    DEEP = "deep"


class Status(CaseInsensitiveEnum):
    QUEUED = "queued"
    RUNNING = "running"
    PUBLISHED = "published"
    PARTIAL = "partial"
    FAILED = "failed"
    CANCELLED = "cancelled"
    REJECTED = "rejected"


IN_FLIGHT = (Status.QUEUED, Status.RUNNING)
PUBLISHED = (Status.PUBLISHED, Status.PARTIAL)


class Stage(CaseInsensitiveEnum):
    PLAN = "plan"
    COLLECT = "collect"
    GATHER = "gather"
    EXTRACT = "extract"
    VERIFY = "verify"
    SYNTHESIZE = "synthesize"
    PUBLISH = "publish"

    @property
    def service(self) -> str:
        return self.value if self in (Stage.VERIFY, Stage.SYNTHESIZE, Stage.PUBLISH) else "gather"


class Provider(CaseInsensitiveEnum):
    LOCAL = "local"
    ANTHROPIC = "anthropic"
    OPENAI_COMPATIBLE = "openai-compatible"


class ModelSetup(Value):
    """The operator's choice of models when a run was admitted. The run keeps it, or fails."""

    provider: Provider = Provider.LOCAL
    models: dict[str, str] = {}  # noqa: RUF012  # pydantic copies defaults
    server: str | None = Field(default=None, description="Of an OpenAI-compatible provider: its host and port.")
    local_models: dict[str, str] = Field(
        default={}, description="In a report: the local model for each role, as the service that judged it had them."
    )


class Versions(Value):
    """The rules and the local models with which a service does its stages. Each stored step records them."""

    rules: int = 0
    local_models: dict[str, str] = {}  # noqa: RUF012  # pydantic copies defaults


class RunRequest(RequestModel):
    """The body of `POST /v1/runs`, and the data of `run.requested`."""

    kind: str
    depth: Depth = Depth.STANDARD
    input: dict[str, Any]


class RunState(Value):
    """A run's current state."""

    run_id: str
    kind: str
    depth: Depth
    title: str
    user_id: str | None = Field(default=None, description="Who started it. Null if an event did.")
    status: Status
    stages: tuple[Stage, ...]
    stage: Stage
    verdict: Verdict | None = None
    answered: bool | None = None
    error: Failure | None = None
    estimate_usd: Money = Decimal(0)
    cost_usd: Money = Decimal(0)
    created_at: datetime
    finished_at: datetime | None = None


class Admitted(RunState):
    duplicate: bool = Field(default=False, description="An earlier request made this run.")


class RunPage(Value):
    runs: tuple[RunState, ...]
    next: str | None


class Progress(Value):
    """A finished step of a run: a whole stage, or one question within it."""

    run_id: str
    step: int
    stage: Stage
    question_ref: str | None = None
    cost_usd: Money = Decimal(0)
