"""Parsers meet hostile input, so they run in worker processes that can be watched and ended."""

import asyncio
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from multiprocessing import Pipe

import psutil
from pydantic import TypeAdapter

from citeproof_contracts.documents import Content, Unreadable
from citeproof_gather.reading.file import File, Reason, UnreadableError

# Workers answer in JSON: unpickling would let a subverted parser run code in the service.
ITEMS = TypeAdapter(list[Content | Unreadable])
PROGRESS = b""
_WORKERS = 4
_WATCH_SECONDS = 0.05


@dataclass(frozen=True)
class Limits:
    silent_seconds: float = 180
    memory_bytes: int = 2_000_000_000
    idle_seconds: float = 30


class Worker:
    def __init__(self) -> None:
        self._pipe, theirs = Pipe()
        with theirs:
            # -P keeps a user's own csv.py from being imported; parsers' warnings quote documents, so they go nowhere.
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "citeproof_gather.reading.worker", str(theirs.fileno())],
                pass_fds=[theirs.fileno()],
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

    def read(self, file: File, limits: Limits, unwanted: threading.Event) -> list[Content | Unreadable]:
        deadline = time.monotonic() + limits.silent_seconds
        try:
            self._pipe.send(file)
            while time.monotonic() < deadline and not unwanted.is_set():
                if self._pipe.poll(_WATCH_SECONDS):
                    if (reply := self._pipe.recv_bytes()) != PROGRESS:
                        return ITEMS.validate_json(reply)
                    deadline = time.monotonic() + limits.silent_seconds
                if self.memory_bytes > limits.memory_bytes:
                    detail = f"reading it takes over {limits.memory_bytes // 10**6:,} MB of memory; split it"
                    raise UnreadableError(Reason.TOO_LARGE, detail)
        except (EOFError, OSError) as error:
            raise UnreadableError(Reason.DAMAGED, "the parser crashed on it") from error
        raise UnreadableError(Reason.TIMED_OUT, f"reading it made no progress for {limits.silent_seconds:g} seconds")

    def end(self) -> None:
        self._process.kill()
        self._process.wait()
        self._pipe.close()


class Pool:
    """Workers start on demand, stay warm between files and end when idle. It belongs to no one event loop."""

    def __init__(self, limits: Limits | None = None) -> None:
        self._limits = limits or Limits()
        self._threads = ThreadPoolExecutor(_WORKERS, thread_name_prefix="reading")
        self._lock = threading.Lock()
        self._idle: dict[Worker, threading.Timer] = {}

    async def read(self, file: File) -> list[Content | Unreadable]:
        unwanted = threading.Event()
        try:
            return await asyncio.wrap_future(self._threads.submit(self._read, file, unwanted))
        finally:
            unwanted.set()

    def close(self) -> None:
        while worker := self._take():
            worker.end()

    def _read(self, file: File, unwanted: threading.Event) -> list[Content | Unreadable]:
        worker = self._take() or Worker()
        try:
            items = worker.read(file, self._limits, unwanted)
        except UnreadableError as error:
            worker.end()
            return [error.about(file.name)]
        self._rest(worker)
        return items

    def _take(self) -> Worker | None:
        with self._lock:
            while self._idle:
                worker, timer = self._idle.popitem()
                timer.cancel()
                if worker.alive:
                    return worker
                worker.end()
        return None

    def _rest(self, worker: Worker) -> None:
        # What one large file left behind must not count against the next.
        if worker.memory_bytes > self._limits.memory_bytes / 4:
            worker.end()
            return
        timer = threading.Timer(self._limits.idle_seconds, self._retire, [worker])
        timer.daemon = True
        with self._lock:
            self._idle[worker] = timer
        timer.start()

    def _retire(self, worker: Worker) -> None:
        with self._lock:
            if self._idle.pop(worker, None):
                worker.end()
