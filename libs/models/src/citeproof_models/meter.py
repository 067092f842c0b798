"""The one way to spend money: check the limits, journal the call, send it, and journal its reply and cost."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from decimal import Decimal
from functools import partial
from weakref import WeakValueDictionary

from citeproof_models import journal, limits, observing
from citeproof_models.calls import Call, LimitError, OutOfMoneyError, Reply, UnknownOutcomeError
from citeproof_models.journal import Outcome
from citeproof_models.responses import LONGEST_PAUSE_SECONDS, with_retries
from citeproof_runtime.database import is_outage
from citeproof_runtime.failures import RetryableError, SoftError, TerminalError
from citeproof_runtime.ids import new_id
from citeproof_runtime.prices import Usage, rounded_up
from citeproof_runtime.resources import Resources
from citeproof_runtime.stages.job import Job

__all__ = ["Call", "LimitError", "Meter", "OutOfMoneyError", "Reply", "UnknownOutcomeError", "Usage"]

Send = Callable[[], Awaitable[Reply]]

CALLS_AT_ONCE = 8
# Seconds between tries at a journal entry while the database is away: five minutes in all.
_PAUSES = (0.1, 0.2, 0.5, *[1] * 300)
_UNBILLED = Reply("", Decimal(0))


@dataclass
class _Flights:
    """A run's calls in this process. Only the lease holder enters calls, so this lock makes its limits exact."""

    entering: asyncio.Lock = field(default_factory=asyncio.Lock)
    by_key: dict[str, asyncio.Task[Reply]] = field(default_factory=dict)
    # By provider, the event loop's time until which it asked to be left alone.
    quiet_until: dict[str, float] = field(default_factory=dict)


_flights: WeakValueDictionary[str, _Flights] = WeakValueDictionary()


class Meter:
    def __init__(self, resources: Resources) -> None:
        self._database, self._clock = resources.database, resources.clock
        self._retry_seconds = resources.settings.retry_seconds

    async def paid(self, job: Job, call: Call, send: Send) -> Reply:
        """The journalled reply, or else that of `send`.

        `send` returns whatever was billed. Its RetryableError, TerminalError or SoftError means that nothing was;
        after UnknownOutcomeError, or any other, the estimate stays charged. A third RetryableError turns soft.
        """
        flights = _flights.setdefault(job.run.id, _Flights())
        return await with_retries(partial(self._attempt, job, call, send, flights), self._retry_seconds)

    async def _attempt(self, job: Job, call: Call, send: Send, flights: _Flights) -> Reply:
        async with flights.entering:
            if not (flight := flights.by_key.get(call.key)):
                if reply := await journal.reply_to(self._database, job, call):
                    return reply
                await self._await_room(job, call, flights)
                await asyncio.sleep(flights.quiet_until.get(call.provider, 0) - asyncio.get_running_loop().time())
                entered = asyncio.Event()
                flight = flights.by_key[call.key] = asyncio.create_task(self._fly(job, call, send, flights, entered))
                flight.add_done_callback(_heard)
                await entered.wait()
        # A caller that gives up must not lose a reply that is being paid for.
        return await asyncio.shield(flight)

    async def _await_room(self, job: Job, call: Call, flights: _Flights) -> None:
        """A call in flight counts at its estimate and mostly costs less, so a refusal waits until none is left."""
        while True:
            flying = len(flights.by_key)
            if flying < CALLS_AT_ONCE:
                standing = await journal.standing(self._database, job, call.provider)
                room = await limits.room(self._database, job, standing, self._clock())
                if (refusal := limits.refusal(job, call, standing, room)) is None:
                    return
                if not flying:
                    raise refusal
            if len(flights.by_key) == flying:
                await asyncio.wait(flights.by_key.values(), return_when=asyncio.FIRST_COMPLETED)

    async def _fly(self, job: Job, call: Call, send: Send, flights: _Flights, entered: asyncio.Event) -> Reply:
        call_id = new_id()
        try:
            try:
                await _patiently(partial(journal.enter, self._database, job, call_id, call))
            finally:
                entered.set()
            with observing.span(call):
                return await self._send(job, call_id, call, send)
        except RetryableError as error:
            pause = min(error.retry_after or 0, LONGEST_PAUSE_SECONDS)
            until = asyncio.get_running_loop().time() + pause
            flights.quiet_until[call.provider] = max(until, flights.quiet_until.get(call.provider, 0))
            raise
        finally:
            del flights.by_key[call.key]

    async def _send(self, job: Job, call_id: str, call: Call, send: Send) -> Reply:
        try:
            reply = await send()
        except Exception as error:
            outcome = _outcome_of(error)
            unknown = Reply("", call.estimate_usd, Usage(searches=call.searches))
            await self._settle(job, call_id, call, outcome, unknown if outcome is Outcome.UNKNOWN else _UNBILLED)
            raise
        await self._settle(job, call_id, call, Outcome.REPLIED, reply)
        return reply

    async def _settle(self, job: Job, call_id: str, call: Call, outcome: Outcome, reply: Reply) -> None:
        await _patiently(partial(journal.settle, self._database, job, call_id, outcome, reply))
        job.cost_usd += rounded_up(reply.cost_usd)
        observing.count(call, outcome, reply)


def _outcome_of(error: Exception) -> Outcome:
    if isinstance(error, OutOfMoneyError):
        return Outcome.OUT_OF_MONEY
    refused = isinstance(error, RetryableError | TerminalError | SoftError)
    return Outcome.REFUSED if refused and not isinstance(error, UnknownOutcomeError) else Outcome.UNKNOWN


def _heard(flight: asyncio.Task[Reply]) -> None:
    """Keep asyncio from logging the error of a call whose caller has gone."""
    if not flight.cancelled():
        flight.exception()


async def _patiently(write: Callable[[], Awaitable[None]]) -> None:
    """Wait out a database outage: giving up would lose a paid reply, or charge for a call that was never sent."""
    for pause in _PAUSES:
        try:
            return await write()
        except Exception as error:
            if not is_outage(error):
                raise
        await asyncio.sleep(pause)
    return await write()
