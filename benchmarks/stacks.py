"""A fresh local stack, and what some work costs on it."""

import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil
import psycopg

from citeproof_cli.stack.home import Home
from tests.support.backends import SEARCH_PATH
from tests.support.command import Command

_SAMPLE_SECONDS = 0.25


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mb: float

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.cpu_seconds:.1f} s of CPU, at most {self.peak_mb:.0f} MB"


class Stack:
    def __init__(self, folder, **settings):
        self.folder = folder
        self.home = Home(folder / "home")
        self.run = Command(CITEPROOF_HOME=self.home.path, **settings)

    def database(self):
        return psycopg.connect(self.home.state().database_url, autocommit=True, options=SEARCH_PATH)

    def sql(self, statement, values=None):
        with self.database() as connection:
            connection.execute(statement, values)

    def services_peak_mb(self):
        """Return the most memory that the services' process has held, with the pages of mapped files."""
        status = Path(f"/proc/{self.home.state().pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6

    def total(self, measure):
        """Sum a measure over the services, their reader processes, PostgreSQL and NATS."""
        total, state = 0.0, self.home.state()
        for process in (stack := psutil.Process(state.pid), *stack.children(recursive=True)) if state else ():
            with suppress(psutil.NoSuchProcess):
                total += measure(process)
        return total

    def cost(self, work):
        """Measure the time, CPU and peak memory of `work`. CPU includes the command; shared memory is counted once."""

        def cpu():
            return sum(psutil.Process().cpu_times()[2:4]) + self.total(lambda process: sum(process.cpu_times()[:4]))

        def memory():
            return self.total(lambda process: process.memory_full_info().pss) / 1e6

        def timed():
            started = time.perf_counter()
            work()
            return time.perf_counter() - started

        before, peak = cpu(), 0.0
        with ThreadPoolExecutor() as background:
            working = background.submit(timed)
            while wait([working], _SAMPLE_SECONDS).not_done:
                peak = max(peak, memory())
        return Cost(working.result(), cpu() - before, max(peak, memory()))


@contextmanager
def fresh_stack(*, started=True, **settings):
    with TemporaryDirectory() as folder:
        stack = Stack(Path(folder), **settings)
        try:
            if started:
                stack.run("up")
            yield stack
        finally:
            stack.run("down")
