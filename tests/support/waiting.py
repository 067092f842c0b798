"""Polls until a condition holds, so that tests need no fixed sleeps."""

import asyncio
import time

WAIT_SECONDS = 120


def until(condition, seconds=WAIT_SECONDS):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out waiting for the condition"
        time.sleep(0.03)
    return result


async def eventually(condition, seconds=WAIT_SECONDS):
    return await asyncio.to_thread(until, condition, seconds)
