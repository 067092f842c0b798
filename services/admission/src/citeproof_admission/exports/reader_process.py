"""Read exports in a child process with a memory limit, so that no file can take the service's own memory."""

import io
import resource
import subprocess
import sys
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from typing import Any

from citeproof_admission.exports.reader import read_export
from citeproof_contracts.errors import CiteproofError, Code, Failure
from citeproof_contracts.exports import Export, ExportKind, ExportLocale

MEMORY_BYTES = 1_500_000_000
_MAX_PACKED_BYTES = 80_000_000
# Python keeps much of the memory that it has used, so a process that has read more than this is not used again.
_REUSABLE_BYTES = 2_000_000
_TOO_LARGE = Failure(code=Code.INPUT_TOO_LARGE, message="the export takes too much memory to read; send fewer rows")


class ReaderProcess:
    """A child process that starts when it is first needed. It reads one export at a time, and blocks meanwhile."""

    def __init__(self) -> None:
        self._child: tuple[subprocess.Popen[bytes], Connection] | None = None

    def read(self, file: io.RawIOBase, kind: ExportKind, spelling: ExportLocale, key: bytes) -> tuple[Export, bytes]:
        """Return what `read_export` does. The child asks for each block, so the file is never written to disk."""
        pipe, sent, reply = self._start(), 0, None
        try:
            pipe.send((kind, spelling, key))
            while isinstance(reply := pipe.recv(), int):
                pipe.send_bytes(block := file.read(reply) or b"")
                sent += len(block)
            if isinstance(reply, Export):
                return reply, pipe.recv_bytes()
            raise CiteproofError(reply.code, reply.message)
        except (EOFError, ConnectionError):
            # Native code aborts when it is refused memory.
            raise CiteproofError(_TOO_LARGE.code, _TOO_LARGE.message) from None
        finally:
            if sent > _REUSABLE_BYTES or not isinstance(reply, Export):
                self.close()

    def close(self) -> None:
        if child := self._child:
            self._child = None
            child[0].kill()
            child[0].wait()

    def _start(self) -> Connection:
        if self._child is None or self._child[0].poll() is not None:
            pipe, theirs = Pipe()
            with theirs:
                command = [sys.executable, "-P", "-m", __name__, str(theirs.fileno()), str(MEMORY_BYTES)]
                # A traceback could quote the file.
                process = subprocess.Popen(
                    command, pass_fds=[theirs.fileno()], stderr=subprocess.DEVNULL, start_new_session=True
                )
            self._child = process, pipe
        return self._child[1]


class _ParentsFile(io.RawIOBase):
    def __init__(self, pipe: Connection) -> None:
        self._pipe = pipe

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._pipe.send(len(buffer))
        return self._pipe.recv_bytes_into(buffer)


def _answer(pipe: Connection, kind: ExportKind, spelling: ExportLocale, key: bytes) -> tuple[Export | Failure, bytes]:
    try:
        export, content = read_export(_ParentsFile(pipe), kind, spelling, key)
    except MemoryError:
        return _TOO_LARGE, b""
    except CiteproofError as error:
        return error.failure, b""
    except Exception as error:
        return Failure(code="internal_error", message=f"{type(error).__name__} while reading the export"), b""
    return (export, content) if len(content) <= _MAX_PACKED_BYTES else (_TOO_LARGE, b"")


def _serve(pipe: Connection, memory_bytes: int) -> None:
    # Only Linux counts all of a process's memory against this limit.
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_DATA, (memory_bytes, memory_bytes))
    with suppress(EOFError):
        while True:
            reply, content = _answer(pipe, *pipe.recv())
            pipe.send(reply)
            pipe.send_bytes(content)


if __name__ == "__main__":
    _serve(Connection(int(sys.argv[1])), int(sys.argv[2]))
