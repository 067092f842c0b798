"""Queue lengths and ages, read from the database because a service that is down cannot report its own."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import ColumnElement, Select, func, literal, or_, select, union_all

from citeproof_admission.tables import uploads
from citeproof_contracts.runs import Stage
from citeproof_runtime import metrics
from citeproof_runtime.database import Database
from citeproof_runtime.tables import dead_letters, outbox, runs


class QueueStats(NamedTuple):
    length: int = 0
    age_seconds: float = 0


@dataclass(frozen=True)
class Backlog:
    """`queues` has each stage, `uploads` and `outbox`. Dead letters are counted by the service that gave up."""

    queues: dict[str, QueueStats]
    dead_letters: Counter[str]


def _queue(name: ColumnElement[str], since: ColumnElement[object]) -> Select[str, int, float]:
    age = func.extract("epoch", func.now() - func.min(since))
    return select(name.label("name"), func.count().label("length"), age.label("age")).having(func.count() > 0)


_NOT_LEASED = or_(runs.c.leased_until.is_(None), runs.c.leased_until < func.now())
_QUEUES = union_all(
    # Not by queued_at, which starts again whenever the run is republished.
    _queue(runs.c.stage, runs.c.heartbeat_at).where(runs.c.finished_at.is_(None), _NOT_LEASED).group_by(runs.c.stage),
    _queue(literal("uploads"), uploads.c.created_at).where(uploads.c.read_at.is_(None)),
    _queue(literal("outbox"), outbox.c.created_at),
)
_DEAD = select(dead_letters.c.subject, func.count().label("total")).group_by(dead_letters.c.subject)


async def measure(database: Database) -> Backlog:
    empty = dict.fromkeys([*map(str, Stage), "uploads", "outbox"], QueueStats())
    found = {row.name: QueueStats(row.length, max(0, float(row.age))) for row in await database.rows(_QUEUES)}
    dead: Counter[str] = Counter()
    for row in await database.rows(_DEAD):
        dead[row.subject.split(".")[3] if row.subject.startswith("citeproof.work.") else "admission"] += row.total
    return Backlog(empty | found, dead)


async def update_gauges(database: Database) -> None:
    """Measure the backlog, and update the gauges."""
    backlog = await measure(database)
    metrics.QUEUE_LENGTH.set({name: queue.length for name, queue in backlog.queues.items()})
    metrics.QUEUE_AGE.set({name: queue.age_seconds for name, queue in backlog.queues.items()})
    metrics.DEAD_LETTERS.set({"admission": 0, **backlog.dead_letters})
