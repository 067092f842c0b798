"""The pool of parser processes. Input may be hostile, so parsers run where they can be monitored and killed."""

import asyncio
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from multiprocessing import Pipe
from typing import TypeVar

import psutil
from pydantic import TypeAdapter

from citeproof_contracts.documents import Content, Unreadable
from citeproof_contracts.limits import DOCUMENT_BYTES
from citeproof_documents.extracted import Extracted
from citeproof_documents.file import File, UnreadableError, UnreadableReason

# Workers answer in JSON: unpickling would let a subverted parser run code in the service.
ITEMS = TypeAdapter(list[Extracted | Unreadable])
PROGRESS = b""
NO_PAGE = b"none"
_WORKERS = 4
_WATCH_SECONDS = 0.05
# A turn starts no further file once it has taken this long, or given this much.
_TURN_SECONDS, _TURN_BYTES = 1, 2_000_000

Result = TypeVar("Result")


@dataclass(frozen=True)
class WorkerLimits:
    """How long a worker may go without progress, how much memory it may use, and how long it may stay idle."""

    stall_seconds: float = 180
    memory_bytes: int = 2_000_000_000
    idle_seconds: float = 30


@dataclass(frozen=True)
class PageRequest:
    """Asks a worker to draw a PDF's page."""

    data: bytes = field(repr=False)
    number: int


class Worker:
    def __init__(self) -> None:
        self._pipe, child_pipe = Pipe()
        with child_pipe:
            # -P keeps a user's own csv.py from being imported; parsers' warnings quote documents, so they go nowhere.
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "citeproof_documents.worker", str(child_pipe.fileno())],
                pass_fds=[child_pipe.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
        self._usage = psutil.Process(self._process.pid)

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    @property
    def memory_bytes(self) -> int:
        try:
            return self._usage.memory_info().rss
        except psutil.NoSuchProcess:
            return 0

    def answer(self, request: File | PageRequest, limits: WorkerLimits, cancelled: threading.Event) -> bytes:
        deadline = time.monotonic() + limits.stall_seconds
        try:
            self._pipe.send(request)
            while time.monotonic() < deadline and not cancelled.is_set():
                if self._pipe.poll(_WATCH_SECONDS):
                    if (reply := self._pipe.recv_bytes()) != PROGRESS:
                        return reply
                    deadline = time.monotonic() + limits.stall_seconds
                if self.memory_bytes > limits.memory_bytes:
                    detail = f"reading it takes over {limits.memory_bytes // 10**6:,} MB of memory; split it"
                    raise UnreadableError(UnreadableReason.TOO_LARGE, detail)
        except (EOFError, OSError) as error:
            raise UnreadableError(UnreadableReason.DAMAGED, "the parser crashed on it") from error
        raise UnreadableError(
            UnreadableReason.TIMED_OUT, f"reading it made no progress for {limits.stall_seconds:g} seconds"
        )

    def end(self) -> None:
        self._process.kill()
        self._process.wait()
        self._pipe.close()


class ParserPool:
    """Workers that start on demand, are reused between files and stop when idle. Not tied to one event loop."""

    def __init__(self, limits: WorkerLimits | None = None) -> None:
        self._limits = limits or WorkerLimits()
        self._threads = ThreadPoolExecutor(_WORKERS, thread_name_prefix="reading")
        self._lock = threading.Lock()
        self._idle: dict[Worker, threading.Timer] = {}

    async def read_some(self, files: Sequence[File]) -> list[list[Content | Unreadable]]:
        """Return the items of as many of the first files as one turn allows, and at least of one."""
        return await self._in_thread(partial(self._read_some, files))

    async def draw(self, request: PageRequest) -> bytes | None:
        """Return the page as a PNG file, or None if it cannot be drawn."""
        return await self._in_thread(partial(self._draw, request))

    def close(self) -> None:
        while worker := self._take():
            worker.end()

    async def _in_thread(self, work: Callable[[threading.Event], Result]) -> Result:
        cancelled = threading.Event()
        try:
            return await asyncio.wrap_future(self._threads.submit(work, cancelled))
        finally:
            cancelled.set()

    def _read_some(self, files: Sequence[File], cancelled: threading.Event) -> list[list[Content | Unreadable]]:
        read: list[list[Content | Unreadable]] = []
        size, deadline = 0, time.monotonic() + _TURN_SECONDS
        try:
            with self._worker() as worker:
                for file in files:
                    if len(file.data) > DOCUMENT_BYTES:
                        detail = f"it is over the limit of {DOCUMENT_BYTES // 10**6} MB"
                        raise UnreadableError(UnreadableReason.TOO_LARGE, detail)
                    reply = worker.answer(file, self._limits, cancelled)
                    read.append(_items(reply, file))
                    size += len(reply)
                    if size > _TURN_BYTES or time.monotonic() > deadline:
                        break
        except UnreadableError as error:
            read.append([error.about(files[len(read)].name)])
        return read

    def _draw(self, request: PageRequest, cancelled: threading.Event) -> bytes | None:
        try:
            with self._worker() as worker:
                reply = worker.answer(request, self._limits, cancelled)
        except UnreadableError:
            return None
        return None if reply == NO_PAGE else reply

    @contextmanager
    def _worker(self) -> Iterator[Worker]:
        """Lend a worker. If anything fails meanwhile, it is ended."""
        worker = self._take() or Worker()
        try:
            yield worker
        except Exception:
            worker.end()
            raise
        self._release(worker)

    def _take(self) -> Worker | None:
        with self._lock:
            while self._idle:
                worker, timer = self._idle.popitem()
                timer.cancel()
                if worker.alive:
                    return worker
                worker.end()
        return None

    def _release(self, worker: Worker) -> None:
        # Memory left over from one large file must not count against the next file's limit.
        if worker.memory_bytes > self._limits.memory_bytes / 4:
            worker.end()
            return
        timer = threading.Timer(self._limits.idle_seconds, self._stop_if_idle, [worker])
        timer.daemon = True
        with self._lock:
            self._idle[worker] = timer
        timer.start()

    def _stop_if_idle(self, worker: Worker) -> None:
        with self._lock:
            if self._idle.pop(worker, None):
                worker.end()


def _items(reply: bytes, file: File) -> list[Content | Unreadable]:
    # The worker does not send back the bytes that it was sent.
    return [
        item.replace(original=file.data) if isinstance(item, Extracted) and item.original == b"" else item
        for item in ITEMS.validate_json(reply)
    ]
