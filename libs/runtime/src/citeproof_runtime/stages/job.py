"""The job that is passed to a stage's function."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from functools import cached_property
from typing import Any, TypeVar

from citeproof_contracts.kinds import KINDS
from citeproof_contracts.kinds.scope import Input
from citeproof_contracts.runs import Depth, ModelSetup, Stage, Versions
from citeproof_contracts.stages import StageResult
from citeproof_contracts.values import Value

Shape = TypeVar("Shape", bound=Input)
Result = TypeVar("Result", bound=StageResult)
Saved = TypeVar("Saved", bound=Value)


class Run(Value):
    id: str
    tenant_id: str
    user_id: str | None = None
    kind: str
    depth: Depth = Depth.STANDARD
    input: dict[str, Any]
    collection_id: str | None = None
    collection_version: int | None = None
    setup: ModelSetup = ModelSetup()
    correlation_id: str | None = None
    schedule_id: str | None = None
    stages: tuple[Stage, ...]
    estimate_usd: Decimal = Decimal(0)
    created_at: datetime
    # Whether it read a collection that was private when this stage began.
    private: bool = False


@dataclass
class Job:
    """One stage of one run, held under a lease. `lease` is the fencing token: a write must match the run row's."""

    run: Run
    stage: Stage
    save: Callable[["Job", str, Value], Awaitable[None]]
    lease: int = 0
    step: int = 0
    attempts: int = 0
    crashes: int = 0
    cost_usd: Decimal = Decimal(0)
    results: dict[str, str] = field(default_factory=dict)
    checkpoints: dict[str, str] = field(default_factory=dict)
    # Each earlier stage's `Versions`, as JSON.
    versions: dict[str, str] = field(default_factory=dict)
    _saving: asyncio.Lock = field(default_factory=asyncio.Lock)

    @cached_property
    def input(self) -> Input:
        return KINDS[self.run.kind].model_validate(self.run.input)

    def input_as(self, shape: type[Shape]) -> Shape:
        if not isinstance(self.input, shape):
            raise TypeError(f"a {self.run.kind} run has no {shape.__name__}")
        return self.input

    def result(self, shape: type[Result]) -> Result:
        """Return an earlier stage's stored result."""
        return shape.model_validate_json(self.results[shape.stage])

    def result_if_any(self, shape: type[Result]) -> Result | None:
        return self.result(shape) if shape.stage in self.results else None

    def versions_of(self, stage: Stage) -> Versions | None:
        """Return the rules and models with which an earlier stage was done."""
        return Versions.model_validate_json(self.versions[stage]) if stage in self.versions else None

    async def checkpointed(self, question_ref: str, shape: type[Saved], work: Callable[[], Awaitable[Saved]]) -> Saved:
        """Run and checkpoint one question's work, or return the result that an earlier delivery saved.

        Raises SupersededError once the run is cancelled.
        """
        if stored := self.checkpoints.get(question_ref):
            return shape.model_validate_json(stored)
        result = await work()
        async with self._saving:
            await self.save(self, question_ref, result)
        return result
