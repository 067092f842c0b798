"""Pieces of a stage's work, a few at a time."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from typing import TypeVar

Result = TypeVar("Result")


async def together(works: Iterable[Callable[[], Awaitable[Result]]], at_once: int) -> list[Result]:
    """Results in order. The first error cancels the rest and is raised as itself, which a TaskGroup would not do."""
    turns = asyncio.Semaphore(at_once)

    async def in_turn(work: Callable[[], Awaitable[Result]]) -> Result:
        async with turns:
            return await work()

    tasks = [asyncio.create_task(in_turn(work)) for work in works]
    try:
        return await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
