"""Five empty durable steps on DBOS: workflows a second, with as many in flight as the task says."""

import asyncio
import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor

from dbos import DBOS

task = json.load(sys.stdin)
DBOS(config={"name": "pipeline", "system_database_url": task["database_url"], "log_level": "ERROR"})


@DBOS.step()
def step(number):
    return number


@DBOS.workflow()
def workflow(number):
    for _ in range(5):
        step(number)


@DBOS.step()
async def async_step(number):
    return number


@DBOS.workflow()
async def async_workflow(number):
    for _ in range(5):
        await async_step(number)


def with_threads(runs, at_once):
    with ThreadPoolExecutor(at_once) as pool:
        list(pool.map(workflow, range(runs)))


def with_tasks(runs, at_once):
    async def all_of_them():
        numbers = iter(range(runs))

        async def work():
            for number in numbers:
                await async_workflow(number)

        await asyncio.gather(*(work() for _ in range(at_once)))

    loop.run_until_complete(all_of_them())


DBOS.launch()
loop = asyncio.new_event_loop()
drive = {"threads": with_threads, "tasks": with_tasks}[task["style"]]
drive(50, task["at_once"])
time.sleep(max(0, task["start_at"] - time.time()))
started = time.time()
drive(task["runs"], task["at_once"])
print(json.dumps({"started": started, "ended": time.time()}))
DBOS.destroy()
