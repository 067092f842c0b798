"""The one function that creates every run, whether HTTP, an event or a schedule asked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from weakref import WeakValueDictionary

from sqlalchemy.exc import IntegrityError

from citeproof_admission import allowances, uploads
from citeproof_admission.books import Books, Row
from citeproof_admission.estimates import estimate
from citeproof_admission.keys import digest
from citeproof_admission.sources import Sources
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.events import RunAccepted, StageQueued
from citeproof_contracts.kinds import kind_named, parse_input
from citeproof_contracts.kinds.scope import Input
from citeproof_contracts.runs import Admitted, RunRequest
from citeproof_judgement import RULES_VERSION
from citeproof_runtime import metrics, plans, switches, telemetry
from citeproof_runtime.accounts import Principal
from citeproof_runtime.groups import Group
from citeproof_runtime.ids import new_id
from citeproof_runtime.messaging.outbox import Transaction, letters
from citeproof_runtime.model_setup import ModelChoice
from citeproof_runtime.prices import require_ready
from citeproof_runtime.resources import Resources
from citeproof_runtime.web_choice import WebChoice


@dataclass(frozen=True)
class Ask:
    """A request with who made it. With a `key` of the caller's own, that key alone decides what is a duplicate."""

    principal: Principal
    request: RunRequest
    key: str | None = None
    correlation_id: str | None = None
    request_id: str | None = None
    schedule_id: str | None = None
    traceparent: str | None = field(default_factory=telemetry.traceparent)

    @property
    def own_key(self) -> str | None:
        return digest(self.principal.tenant_id, self.key) if self.key else None


@dataclass(frozen=True)
class _Sitting:
    """What one transaction knows of its tenant."""

    transaction: Transaction
    now: datetime
    limits: plans.Limits
    books: Books
    sources: Sources


class Door:
    def __init__(self, resources: Resources, models: ModelChoice, broker_ready: Callable[[], bool]) -> None:
        self._resources = resources
        self._models, self._web = models, WebChoice()
        self._broker_ready = broker_ready
        self._lines: WeakValueDictionary[str, Group[Ask, Admitted | CiteproofError]] = WeakValueDictionary()

    async def admit(self, ask: Ask) -> Admitted:
        line = self._lines.setdefault(ask.principal.tenant_id, Group(self._admit_together))
        try:
            try:
                outcome = await line(ask)
            except IntegrityError:
                # The unique index has the last word: the loser of a race asks again, and is given the winner's run.
                outcome = await line(ask)
            if isinstance(outcome, CiteproofError):
                raise outcome
        except CiteproofError as refusal:
            metrics.requested(refusal.code)
            raise
        metrics.requested("duplicate" if outcome.duplicate else "accepted")
        telemetry.annotate({"citeproof.run.id": outcome.run_id, "citeproof.run.kind": outcome.kind})
        return outcome

    async def estimate(self, ask: Ask) -> Decimal:
        """A dry run: the same checks, and nothing stored. A duplicate would cost nothing more."""
        async with self._resources.outbox.transaction() as transaction:
            decided = await self._decide(await self._open(transaction, ask.principal.tenant_id), ask)
        return Decimal(0) if isinstance(decided, Admitted) else Decimal(decided[1]["estimate_usd"])

    async def _admit_together(self, asks: Sequence[Ask]) -> list[Admitted | CiteproofError]:
        outcomes: list[Admitted | CiteproofError] = []
        async with self._resources.outbox.transaction() as transaction:
            sitting = await self._open(transaction, asks[0].principal.tenant_id)
            await sitting.books.look_up("own_key", filter(None, (ask.own_key for ask in asks)))
            for ask in asks:
                try:
                    decided = await self._decide(sitting, ask)
                except CiteproofError as refusal:
                    outcomes.append(refusal)
                    continue
                run = decided if isinstance(decided, Admitted) else await _enter(sitting, *decided)
                _announce(transaction, ask, run)
                outcomes.append(run)
            await sitting.books.write()
        return outcomes

    async def _open(self, transaction: Transaction, tenant_id: str) -> _Sitting:
        """Step 1: the kill switch and readiness."""
        connection, now = transaction.connection, self._resources.clock()
        if not await switches.research_enabled(connection):
            raise CiteproofError(Code.RESEARCH_DISABLED, "the operator has switched research off")
        require_ready(self._models)
        if not self._broker_ready():
            raise CiteproofError(Code.QUEUE_UNAVAILABLE, "the message broker is unreachable", retry_after=1)
        limits = await plans.limits_of(connection, tenant_id)
        books = await Books.opened(connection, tenant_id, limits, now)
        return _Sitting(transaction, now, limits, books, Sources(connection, tenant_id))

    async def _decide(self, sitting: _Sitting, ask: Ask) -> Admitted | tuple[Input, Row]:
        """Steps 2 to 5: the plan, the input, idempotency, then room. Gives the earlier run, or the new one's row."""
        tenant_id, depth, books = ask.principal.tenant_id, ask.request.depth, sitting.books
        kind = kind_named(ask.request.kind).kind
        allowances.require_features(sitting.limits, kind, depth)

        request = parse_input(kind, ask.request.input)

        body = digest(kind, depth, request.model_dump(mode="json", exclude={"uploads"}, exclude_defaults=True))
        own_key, derived_key, request_sha256 = ask.own_key, None, None
        if own_key and (
            earlier := await books.earlier("own_key", own_key, request_sha256 := digest(body, request.uploads))
        ):
            return earlier
        pinned, setup = await sitting.sources.pin(request), self._models.setup.model_dump(mode="json")
        if not own_key:
            derived_key = digest(tenant_id, body, pinned, setup, RULES_VERSION, sitting.now.date())
            if earlier := await books.earlier("derived_key", derived_key):
                return earlier

        cost = estimate(request, depth, self._models, self._web)
        allowances.require_room(sitting.limits, books.used, cost)

        return request, {
            "id": new_id(),
            "tenant_id": tenant_id,
            "user_id": ask.principal.user_id,
            "kind": kind,
            "depth": depth,
            "title": request.title,
            "collection_id": pinned.collection_id,
            "collection_version": pinned.collection_version,
            "setup": setup,
            "own_key": own_key,
            "derived_key": derived_key,
            "request_sha256": request_sha256,
            "correlation_id": ask.correlation_id,
            "schedule_id": ask.schedule_id,
            "traceparent": ask.traceparent,
            "stages": request.stages,
            "stage": request.stages[0],
            "estimate_usd": cost,
            "created_at": sitting.now,
        }


async def _enter(sitting: _Sitting, request: Input, row: Row) -> Admitted:
    """Step 6."""
    request, documents = request.detach_documents()
    if documents:
        own = await uploads.store_rows(sitting.transaction, row["tenant_id"], documents)
        request = request.replace(uploads=(*request.uploads, own))
    return sitting.books.add({**row, "input": request.model_dump(mode="json", exclude_defaults=True)})


def _announce(transaction: Transaction, ask: Ask, run: Admitted) -> None:
    tenant_id, context = ask.principal.tenant_id, (ask.correlation_id, ask.traceparent)
    if not run.duplicate or ask.request_id:
        # Named after the run, so that a repeated request is answered with the same event.
        accepted = RunAccepted(run_id=run.run_id, request_id=ask.request_id)
        transaction.letters += letters(tenant_id, accepted, *context, event_id=run.run_id)
    if not run.duplicate:
        transaction.emit(tenant_id, StageQueued(run_id=run.run_id, stage=run.stage), *context)
