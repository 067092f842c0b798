"""The threads that run inference, one for each core."""

import asyncio
import itertools
import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from queue import PriorityQueue
from typing import Any, TypeVar

T = TypeVar("T")

_MAX_THREADS = 8


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


_threads = ThreadPoolExecutor(min(_cores(), _MAX_THREADS), "inference")
_waiting: PriorityQueue[tuple[bool, int, Callable[[], Any], Future[Any]]] = PriorityQueue()
_arrivals = itertools.count()


def submit(work: Callable[[], T], *, background: bool = False) -> asyncio.Future[T]:
    """Run `work` on an inference thread. Background work starts only when no other work is waiting."""
    result: Future[T] = Future()
    _waiting.put((background, next(_arrivals), work, result))
    _threads.submit(_do_most_urgent)
    return asyncio.wrap_future(result)


def _do_most_urgent() -> None:
    _, _, work, result = _waiting.get()
    if result.set_running_or_notify_cancel():
        try:
            result.set_result(work())
        except Exception as error:
            result.set_exception(error)
