"""Metering of every paid call: check the limits, journal the call, send it, and journal its reply and cost."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from decimal import Decimal
from functools import partial
from weakref import WeakValueDictionary

from citeproof_models import call_telemetry, journal, limits
from citeproof_models.calls import Call, LimitError, OutOfMoneyError, Reply, UnknownOutcomeError
from citeproof_models.journal import Outcome
from citeproof_models.prices import TokenUsage, rounded_up
from citeproof_models.provider_http import MAX_PAUSE_SECONDS, with_retries
from citeproof_runtime.database import is_outage
from citeproof_runtime.failures import RetryableError, SoftError, TerminalError
from citeproof_runtime.ids import new_id
from citeproof_runtime.resources import Resources
from citeproof_runtime.stages.job import Job

__all__ = ["Call", "LimitError", "Meter", "OutOfMoneyError", "Reply", "TokenUsage", "UnknownOutcomeError"]

Send = Callable[[], Awaitable[Reply]]

MAX_CONCURRENT_CALLS = 8
# Seconds between tries at a journal entry during a database outage: five minutes in all.
_OUTAGE_PAUSES = (0.1, 0.2, 0.5, *[1] * 300)
_UNBILLED = Reply("", Decimal(0))


@dataclass
class _RunCalls:
    """A run's calls in flight in this process. Only the lease holder starts calls, so the lock makes limits exact."""

    start_lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    by_key: dict[str, asyncio.Task[Reply]] = field(default_factory=dict)
    # By provider, the event loop's time at which its Retry-After ends.
    paused_until: dict[str, float] = field(default_factory=dict)


_calls_by_run: WeakValueDictionary[str, _RunCalls] = WeakValueDictionary()


class Meter:
    def __init__(self, resources: Resources) -> None:
        self._database, self._clock = resources.database, resources.clock
        self._retry_seconds = resources.settings.retry_seconds

    async def paid(self, job: Job, call: Call, send: Send) -> Reply:
        """Make a paid call with `send`, or return its journalled reply if the run has already made it.

        `send` must return any response that was billed. If it raises RetryableError, TerminalError or SoftError,
        nothing is charged. After UnknownOutcomeError or any other error, the estimate stays charged. The third
        RetryableError is raised as a SoftError.
        """
        run_calls = _calls_by_run.setdefault(job.run.id, _RunCalls())
        return await with_retries(partial(self._attempt, job, call, send, run_calls), self._retry_seconds)

    async def _attempt(self, job: Job, call: Call, send: Send, run_calls: _RunCalls) -> Reply:
        async with run_calls.start_lock:
            if not (task := run_calls.by_key.get(call.key)):
                if reply := await journal.find_reply(self._database, job, call):
                    return reply
                await self._wait_for_capacity(job, call, run_calls)
                await asyncio.sleep(run_calls.paused_until.get(call.provider, 0) - asyncio.get_running_loop().time())
                started = asyncio.Event()
                task = run_calls.by_key[call.key] = asyncio.create_task(
                    self._start_and_send(job, call, send, run_calls, started)
                )
                task.add_done_callback(_consume_exception)
                await started.wait()
        # A caller that gives up must not lose a reply that is being paid for.
        return await asyncio.shield(task)

    async def _wait_for_capacity(self, job: Job, call: Call, run_calls: _RunCalls) -> None:
        """Wait until the call fits the run's limits, or raise LimitError.

        Calls in flight count at their estimates and usually cost less, so it raises only once none is left.
        """
        while True:
            in_flight = len(run_calls.by_key)
            if in_flight < MAX_CONCURRENT_CALLS:
                spend = await journal.get_run_spend(self._database, job, call.provider)
                room = await limits.remaining_budget(self._database, job, spend, self._clock())
                if (refusal := limits.exceeded_limit(job, call, spend, room)) is None:
                    return
                if not in_flight:
                    raise refusal
            if len(run_calls.by_key) == in_flight:
                await asyncio.wait(run_calls.by_key.values(), return_when=asyncio.FIRST_COMPLETED)

    async def _start_and_send(
        self, job: Job, call: Call, send: Send, run_calls: _RunCalls, started: asyncio.Event
    ) -> Reply:
        call_id = new_id()
        try:
            try:
                await _retry_during_outage(partial(journal.record_start, self._database, job, call_id, call))
            finally:
                started.set()
            with call_telemetry.span(call):
                return await self._send(job, call_id, call, send)
        except RetryableError as error:
            pause = min(error.retry_after or 0, MAX_PAUSE_SECONDS)
            until = asyncio.get_running_loop().time() + pause
            run_calls.paused_until[call.provider] = max(until, run_calls.paused_until.get(call.provider, 0))
            raise
        finally:
            del run_calls.by_key[call.key]

    async def _send(self, job: Job, call_id: str, call: Call, send: Send) -> Reply:
        try:
            reply = await send()
        except Exception as error:
            outcome = _outcome_of(error)
            unknown = Reply("", call.estimate_usd, TokenUsage(searches=call.searches))
            await self._record_outcome(
                job, call_id, call, outcome, unknown if outcome is Outcome.UNKNOWN else _UNBILLED
            )
            raise
        await self._record_outcome(job, call_id, call, Outcome.REPLIED, reply)
        return reply

    async def _record_outcome(self, job: Job, call_id: str, call: Call, outcome: Outcome, reply: Reply) -> None:
        await _retry_during_outage(partial(journal.record_outcome, self._database, job, call_id, outcome, reply))
        job.cost_usd += rounded_up(reply.cost_usd)
        call_telemetry.record_call(call, outcome, reply)


def _outcome_of(error: Exception) -> Outcome:
    if isinstance(error, OutOfMoneyError):
        return Outcome.OUT_OF_MONEY
    refused = isinstance(error, RetryableError | TerminalError | SoftError)
    return Outcome.REFUSED if refused and not isinstance(error, UnknownOutcomeError) else Outcome.UNKNOWN


def _consume_exception(task: asyncio.Task[Reply]) -> None:
    """Keep asyncio from logging the error of a call whose caller has gone."""
    if not task.cancelled():
        task.exception()


async def _retry_during_outage(write: Callable[[], Awaitable[None]]) -> None:
    """Wait out a database outage: giving up would lose a paid reply, or charge for a call that was never sent."""
    for pause in _OUTAGE_PAUSES:
        try:
            return await write()
        except Exception as error:
            if not is_outage(error):
                raise
        await asyncio.sleep(pause)
    return await write()
