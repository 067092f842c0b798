"""Bounded concurrency for a stage's work."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from typing import TypeVar

Result = TypeVar("Result")


async def gather_limited(works: Iterable[Callable[[], Awaitable[Result]]], at_once: int) -> list[Result]:
    """Run `works`, at most `at_once` at a time, and return their results in order.

    The first error cancels the rest and is raised unwrapped, which a TaskGroup would not do.
    """
    semaphore = asyncio.Semaphore(at_once)

    async def limited(work: Callable[[], Awaitable[Result]]) -> Result:
        async with semaphore:
            return await work()

    tasks = [asyncio.create_task(limited(work)) for work in works]
    try:
        return await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
