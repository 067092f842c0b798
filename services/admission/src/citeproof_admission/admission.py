"""Admit runs. Every run is created here, whether it was requested over HTTP, by an event or by a schedule."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from weakref import WeakValueDictionary

from sqlalchemy.exc import IntegrityError

from citeproof_admission import callers, kinds, plan_limits, plans, switches, uploads
from citeproof_admission.estimates import estimate
from citeproof_admission.idempotency_keys import digest, request_digest
from citeproof_admission.sources import SourceResolver
from citeproof_admission.tenant_runs import RunRow, TenantRuns
from citeproof_contracts.access import Role
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.events import RunAccepted, StageQueued
from citeproof_contracts.kinds import kind_named, parse_input
from citeproof_contracts.kinds.scope import Input
from citeproof_contracts.runs import IN_FLIGHT, Admitted, RunRequest
from citeproof_judgement import RULES_VERSION
from citeproof_models.local.catalog import fingerprint
from citeproof_models.model_settings import ModelSettings
from citeproof_models.prices import require_ready
from citeproof_models.search_settings import SearchSettings
from citeproof_runtime import access, metrics, telemetry
from citeproof_runtime.accounts import Principal, principal_for_user
from citeproof_runtime.group_commit import GroupCommitter
from citeproof_runtime.ids import new_id
from citeproof_runtime.messaging.outbox import Transaction, messages_for
from citeproof_runtime.resources import Resources
from citeproof_runtime.storage_quota import StorageQuota


@dataclass(frozen=True)
class AdmissionRequest:
    """A run request and its caller. If the caller gives a `key`, that key alone decides what is a duplicate."""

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
class AdmissionContext:
    """The state of one tenant, as read within one admission transaction."""

    transaction: Transaction
    now: datetime
    limits: plans.Limits
    tenant_runs: TenantRuns
    sources: SourceResolver
    _users: dict[str | None, Principal] = field(default_factory=dict)

    async def rights_of(self, caller: Principal) -> Principal:
        """Return the caller with today's rights. One who came with a key has them; a schedule or an event has not."""
        if caller.key_id:
            return caller
        if caller.user_id not in self._users:
            found = await principal_for_user(self.transaction.connection, caller.tenant_id, caller.user_id)
            self._users[caller.user_id] = found
        return self._users[caller.user_id]


class Admission:
    """Check run requests and create their runs. A tenant's concurrent requests share one transaction."""

    def __init__(self, resources: Resources, models: ModelSettings, broker_ready: Callable[[], bool]) -> None:
        self._resources = resources
        self.storage = StorageQuota()
        self._models, self._web = models, SearchSettings()
        self._broker_ready = broker_ready
        self._committers: WeakValueDictionary[str, GroupCommitter[AdmissionRequest, Admitted | CiteproofError]] = (
            WeakValueDictionary()
        )

    async def admit(self, submission: AdmissionRequest) -> Admitted:
        """Create the run, or return the existing one for a duplicate. Raise `CiteproofError` if it is rejected."""
        committer = self._committers.setdefault(submission.principal.tenant_id, GroupCommitter(self._admit_batch))
        try:
            try:
                outcome = await committer(submission)
            except IntegrityError:
                # A concurrent request won the unique index. Trying again returns its run as a duplicate.
                outcome = await committer(submission)
            if isinstance(outcome, CiteproofError):
                raise outcome
        except CiteproofError as error:
            metrics.record_request(error.code)
            raise
        metrics.record_request("duplicate" if outcome.duplicate else "accepted")
        telemetry.annotate({"citeproof.run.id": outcome.run_id, "citeproof.run.kind": outcome.kind})
        return outcome

    async def estimate(self, submission: AdmissionRequest) -> Decimal:
        """Make the same checks and return the estimated cost, storing nothing. A duplicate costs nothing more."""
        async with self._resources.outbox.transaction() as transaction:
            decided = await self._decide(
                await self._load_context(transaction, submission.principal.tenant_id), submission
            )
        return Decimal(0) if isinstance(decided, Admitted) else Decimal(decided[1]["estimate_usd"])

    async def _admit_batch(self, batch: Sequence[AdmissionRequest]) -> list[Admitted | CiteproofError]:
        """Admit a batch of one tenant's requests in one transaction. Return a run or an error for each."""
        outcomes: list[Admitted | CiteproofError] = []
        async with self._resources.outbox.transaction() as transaction:
            context = await self._load_context(transaction, batch[0].principal.tenant_id)
            await context.tenant_runs.load_keys("own_key", filter(None, (submission.own_key for submission in batch)))
            for submission in batch:
                try:
                    decided = await self._decide(context, submission)
                except CiteproofError as error:
                    outcomes.append(error)
                    continue
                run = decided if isinstance(decided, Admitted) else await _create_run(context, *decided)
                outcomes.append(run)
            await context.tenant_runs.write()
            private = await access.private_among(transaction.connection, context.tenant_runs.reading_collections)
            for submission, outcome in zip(batch, outcomes, strict=True):
                if isinstance(outcome, CiteproofError):
                    continue
                _emit_events(transaction, submission, outcome, private=outcome.run_id in private)
                # A repeat of a caller's own key is the same request again, not another one.
                if not submission.key and outcome.duplicate and outcome.status in IN_FLIGHT:
                    await callers.join(transaction.connection, outcome.run_id, submission.principal.user_id)
        return outcomes

    async def _load_context(self, transaction: Transaction, tenant_id: str) -> AdmissionContext:
        """Step 1: check the kill switch and readiness, then lock the tenant and read its usage."""
        connection, now = transaction.connection, self._resources.clock()
        if not await switches.research_enabled(connection):
            raise CiteproofError(Code.RESEARCH_DISABLED, "the operator has switched research off")
        require_ready(self._models)
        if not self._broker_ready():
            raise CiteproofError(Code.QUEUE_UNAVAILABLE, "the message broker is unreachable", retry_after=1)
        limits = await plans.limits_of(connection, tenant_id)
        tenant_runs = await TenantRuns.lock(connection, tenant_id, limits, now)
        return AdmissionContext(transaction, now, limits, tenant_runs, SourceResolver(connection, tenant_id))

    async def _decide(self, context: AdmissionContext, submission: AdmissionRequest) -> Admitted | tuple[Input, RunRow]:
        """Steps 2 to 5: check the plan, the input, idempotency and quotas.

        Return the existing run for a duplicate, or else the parsed input and the new run's row.
        """
        tenant_id, depth, tenant_runs = submission.principal.tenant_id, submission.request.depth, context.tenant_runs
        caller = await context.rights_of(submission.principal)
        caller.require_role(Role.MEMBER)
        kind = kind_named(submission.request.kind).kind
        plan_limits.require_features(context.limits, kind, depth)

        request = parse_input(kind, submission.request.input)

        body = request_digest(depth, request)
        own_key, derived_key, request_sha256 = submission.own_key, None, None
        if own_key and (
            earlier := await tenant_runs.find_duplicate(
                "own_key", own_key, request_sha256 := digest(body, request.uploads)
            )
        ):
            if await access.hides_run(context.transaction.connection, caller, earlier.run_id):
                raise CiteproofError(Code.IDEMPOTENCY_CONFLICT, "this key was already used for another request")
            return earlier
        inherited = await context.sources.inherited_collections(caller, request)
        request = await kinds.completed(context.transaction.connection, tenant_id, request)
        pinned, setup = await context.sources.pin(caller, request), self._models.setup.model_dump(mode="json")
        if not own_key:
            derived_key = digest(tenant_id, body, pinned, setup, RULES_VERSION, fingerprint(), context.now.date())
            if earlier := await tenant_runs.find_reusable(derived_key, reads_pages=request.reads_pages):
                return earlier

        cost = estimate(request, depth, self._models, self._web)
        plan_limits.require_quota(context.limits, tenant_runs.used, cost)
        if documents := request.detach_documents()[1]:
            size = sum(len(row.text.encode()) for row in documents)
            await self.storage.require_room(context.transaction.connection, tenant_id, context.limits, size)

        return request, {
            "id": new_id(),
            "tenant_id": tenant_id,
            "user_id": submission.principal.user_id,
            "kind": kind,
            "depth": depth,
            "title": request.title,
            "collection_id": pinned.collection_id,
            "collection_version": pinned.collection_version,
            "inherited_collections": inherited or None,
            "setup": setup,
            "own_key": own_key,
            "derived_key": derived_key,
            "request_sha256": request_sha256,
            "correlation_id": submission.correlation_id,
            "schedule_id": submission.schedule_id,
            "traceparent": submission.traceparent,
            "stages": request.stages,
            "stage": request.stages[0],
            "estimate_usd": cost,
            "created_at": context.now,
        }


async def _create_run(context: AdmissionContext, request: Input, row: RunRow) -> Admitted:
    """Step 6: store any inline documents as an upload, and add the run."""
    request, documents = request.detach_documents()
    if documents:
        upload_id = await uploads.store_rows(context.transaction, row["tenant_id"], row["user_id"], documents)
        request = request.replace(uploads=(*request.uploads, upload_id))
    return context.tenant_runs.add({**row, "input": request.model_dump(mode="json", exclude_defaults=True)})


def _emit_events(transaction: Transaction, submission: AdmissionRequest, run: Admitted, *, private: bool) -> None:
    """Add `run.accepted` to the outbox and, for a new run, queue its first stage."""
    tenant_id, trace = submission.principal.tenant_id, (submission.correlation_id, submission.traceparent)
    if not run.duplicate or submission.request_id:
        # The event's id is the run's id, so that a repeated request is answered with the same event.
        accepted = RunAccepted(run_id=run.run_id, request_id=submission.request_id)
        transaction.messages += messages_for(tenant_id, accepted, *trace, event_id=run.run_id, private=private)
    if not run.duplicate:
        transaction.emit(tenant_id, StageQueued(run_id=run.run_id, stage=run.stage), *trace)
