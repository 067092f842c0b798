"""The one function that creates every run, whether HTTP, an event or a schedule asked."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from sqlalchemy import select
from sqlalchemy.dialects.postgresql import insert

from citeproof_admission import allowances, sources, uploads
from citeproof_admission.estimates import estimate, require_ready
from citeproof_admission.keys import digest
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.events import RunAccepted, StageQueued
from citeproof_contracts.kinds import kind_named, parse_input
from citeproof_contracts.kinds.scope import Input
from citeproof_contracts.runs import Admitted, RunRequest
from citeproof_judgement import RULES_VERSION
from citeproof_runtime import metrics, plans, switches, telemetry, usage
from citeproof_runtime.accounts import Principal
from citeproof_runtime.ids import new_id
from citeproof_runtime.messaging.outbox import Transaction, letters
from citeproof_runtime.model_setup import ModelChoice
from citeproof_runtime.resources import Resources
from citeproof_runtime.run_rows import STATE
from citeproof_runtime.tables.runs import runs
from citeproof_runtime.web_choice import WebChoice

_INSERT = insert(runs).on_conflict_do_nothing().returning(*STATE)


@dataclass(frozen=True)
class Ask:
    """A request with who made it. With a `key` of the caller's own, that key alone decides what is a duplicate."""

    principal: Principal
    request: RunRequest
    key: str | None = None
    correlation_id: str | None = None
    request_id: str | None = None
    schedule_id: str | None = None


@dataclass(frozen=True)
class _NewRun:
    request: Input
    row: dict[str, Any]


class Door:
    def __init__(self, resources: Resources, models: ModelChoice, broker_ready: Callable[[], bool]) -> None:
        self._resources = resources
        self._models, self._web = models, WebChoice()
        self._broker_ready = broker_ready

    async def admit(self, ask: Ask) -> Admitted:
        try:
            run = await self._admit(ask)
        except CiteproofError as refusal:
            metrics.requested(refusal.code)
            raise
        metrics.requested("duplicate" if run.duplicate else "accepted")
        telemetry.annotate({"citeproof.run.id": run.run_id, "citeproof.run.kind": run.kind})
        return run

    async def _admit(self, ask: Ask) -> Admitted:
        tenant_id = ask.principal.tenant_id
        async with self._resources.outbox.transaction() as transaction:
            decided = await self._decide(transaction, ask)
            run = decided if isinstance(decided, Admitted) else await self._insert(transaction, decided)
            if not run.duplicate or ask.request_id:
                # Named after the run, so that a repeated request is answered with the same event.
                accepted = RunAccepted(run_id=run.run_id, request_id=ask.request_id)
                transaction.letters += letters(tenant_id, accepted, ask.correlation_id, event_id=run.run_id)
            if not run.duplicate:
                transaction.emit(tenant_id, StageQueued(run_id=run.run_id, stage=run.stage), ask.correlation_id)
        return run

    async def estimate(self, ask: Ask) -> Decimal:
        """A dry run: the same checks, and nothing stored. A duplicate would cost nothing more."""
        async with self._resources.outbox.transaction() as transaction:
            decided = await self._decide(transaction, ask)
        return Decimal(0) if isinstance(decided, Admitted) else Decimal(decided.row["estimate_usd"])

    async def _decide(self, transaction: Transaction, ask: Ask) -> Admitted | _NewRun:
        connection, tenant_id, depth = transaction.connection, ask.principal.tenant_id, ask.request.depth
        now = self._resources.clock()

        if not await switches.research_enabled(connection):
            raise CiteproofError(Code.RESEARCH_DISABLED, "the operator has switched research off")
        require_ready(self._models)
        setup = self._models.setup
        if not self._broker_ready():
            raise CiteproofError(Code.QUEUE_UNAVAILABLE, "the message broker is unreachable", retry_after=1)

        kind = kind_named(ask.request.kind).kind
        limits = await plans.limits_of(connection, tenant_id)
        allowances.require_features(limits, kind, depth)

        request = parse_input(kind, ask.request.input)
        body = digest(kind, depth, request.model_dump(mode="json", exclude={"uploads"}, exclude_defaults=True))

        await usage.lock_tenant(connection, tenant_id)
        keys = (
            {"own_key": digest(tenant_id, ask.key), "request_sha256": digest(body, request.uploads)} if ask.key else {}
        )
        if keys and (earlier := await self._earlier(transaction, keys)):
            return earlier
        pinned = await sources.pin(connection, tenant_id, request)
        if not keys:
            version = pinned.collection_id, pinned.collection_version
            keys = {
                "derived_key": digest(
                    tenant_id, body, version, pinned.contents, setup.model_dump(), RULES_VERSION, now.date()
                )
            }
            if earlier := await self._earlier(transaction, keys):
                return earlier

        cost = estimate(request, depth, self._models, self._web)
        used = await usage.usage_of(connection, tenant_id, now, count_runs=limits.monthly_runs is not None)
        allowances.require_room(limits, used, cost)

        row = {
            "id": new_id(),
            "tenant_id": tenant_id,
            "user_id": ask.principal.user_id,
            "kind": kind,
            "depth": depth,
            "title": request.title,
            "collection_id": pinned.collection_id,
            "collection_version": pinned.collection_version,
            "setup": setup.model_dump(mode="json"),
            "correlation_id": ask.correlation_id,
            "schedule_id": ask.schedule_id,
            "traceparent": telemetry.traceparent(),
            "stages": [stage.value for stage in request.stages],
            "stage": request.stages[0],
            "estimate_usd": cost,
            "created_at": now,
        }
        return _NewRun(request, row | keys)

    async def _insert(self, transaction: Transaction, new: _NewRun) -> Admitted:
        request, documents = new.request.detach_documents()
        if documents:
            own = await uploads.store_rows(transaction, new.row["tenant_id"], documents)
            request = request.replace(uploads=(*request.uploads, own))
        stored = request.model_dump(mode="json", exclude_defaults=True)
        if row := (await transaction.execute(_INSERT, {**new.row, "input": stored})).first():
            return Admitted.model_validate(row._asdict())
        # The unique index has the last word: the loser of a race is given the winner's run.
        if winner := await self._earlier(transaction, new.row):
            return winner
        raise CiteproofError(Code.QUEUE_UNAVAILABLE, "an identical run was just ending", retry_after=1)

    async def _earlier(self, transaction: Transaction, keys: dict[str, Any]) -> Admitted | None:
        name = "own_key" if "own_key" in keys else "derived_key"
        found = await transaction.execute(select(*STATE, runs.c.request_sha256).where(runs.c[name] == keys[name]))
        if (row := found.first()) is None:
            return None
        if row.request_sha256 != keys.get("request_sha256"):
            raise CiteproofError(Code.IDEMPOTENCY_CONFLICT, "this key was already used for another request")
        return Admitted.model_validate({**row._asdict(), "duplicate": True})
