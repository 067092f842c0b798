"""The streams, and the one place that provisions them and their consumers."""

from dataclasses import replace
from datetime import timedelta

from nats.js import JetStreamContext
from nats.js.api import AckPolicy, ConsumerConfig, RePublish, RetentionPolicy, StreamConfig
from nats.js.errors import NotFoundError

from citeproof_contracts.events import RunRequested, stored_subject, tenant_subject, work_subject
from citeproof_contracts.nats_accounts import OUTCOMES

WORK = "CITEPROOF_WORK"
REQUESTS = "CITEPROOF_REQUESTS"
# How long work may wait before it is taken for lost: with nothing in the broker, and with a backlog there.
LOST_WHEN_EMPTY = timedelta(seconds=5)
LOST_IN_BACKLOG = timedelta(minutes=5)
_WEEK = 7 * 24 * 3600

_STREAMS = (
    StreamConfig(name=WORK, subjects=[work_subject("*", ">")], retention=RetentionPolicy.WORK_QUEUE),
    StreamConfig(
        name=REQUESTS,
        subjects=[tenant_subject("*", RunRequested.name)],
        retention=RetentionPolicy.WORK_QUEUE,
        # The least allowed. Tenants share this stream, and one's Nats-Msg-Id must not swallow another's request.
        duplicate_window=0.1,
    ),
    # Apart from the tenants' subjects: NATS 2.9 could not filter one tenant's outcomes from among those.
    StreamConfig(
        name=OUTCOMES,
        subjects=[stored_subject("*", ">")],
        republish=RePublish(src=stored_subject("*", ">"), dest=tenant_subject("{{wildcard(1)}}", ">")),
        max_age=_WEEK,
    ),
)


def stream_for(subject: str) -> str:
    """Return the name of the stream that stores a subject."""
    return {"work": WORK, "stored": OUTCOMES}.get(subject.split(".")[1], REQUESTS)


async def provision_streams(jetstream: JetStreamContext, replicas: int | None) -> None:
    """Create the streams that are missing. Of the others, change only the subjects and, if given, the replicas.

    Every other setting of an existing stream is the operator's.
    """
    for stream in _STREAMS:
        try:
            found = (await jetstream.stream_info(str(stream.name))).config
        except NotFoundError:
            await jetstream.add_stream(replace(stream, num_replicas=replicas or 1))
            continue
        subjects = list(dict.fromkeys([*(found.subjects or ()), *(stream.subjects or ())]))
        wanted = replace(found, subjects=subjects, num_replicas=replicas or found.num_replicas)
        if wanted != found:
            await jetstream.update_stream(wanted)


async def provision_consumer(
    jetstream: JetStreamContext, stream: str, durable: str, subject: str, ack_seconds: float
) -> None:
    await jetstream.add_consumer(
        stream,
        ConsumerConfig(
            durable_name=durable,
            filter_subject=subject,
            ack_policy=AckPolicy.EXPLICIT,
            ack_wait=ack_seconds,
            max_ack_pending=-1,
        ),
    )


async def overdue_after(jetstream: JetStreamContext, subject: str) -> timedelta:
    """Return how long work that was sent on this subject may wait before it is taken for lost."""
    stream = await jetstream.stream_info(WORK, subjects_filter=subject)
    return LOST_IN_BACKLOG if stream.state.subjects else LOST_WHEN_EMPTY
