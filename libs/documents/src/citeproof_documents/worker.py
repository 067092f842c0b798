"""The process in which files are parsed, one at a time."""

import os
import sys
import threading
import time
from contextlib import suppress
from dataclasses import replace
from multiprocessing.connection import Connection

from citeproof_documents.formats import read_file
from citeproof_documents.pool import ITEMS, PROGRESS


def main() -> None:
    pipe = Connection(int(sys.argv[1]))
    threading.Thread(target=_exit_with_parent, args=[os.getppid()], daemon=True).start()
    with suppress(EOFError):
        while True:
            file = replace(pipe.recv(), progress=lambda: pipe.send_bytes(PROGRESS))
            pipe.send_bytes(ITEMS.dump_json(read_file(file)))


def _exit_with_parent(parent: int) -> None:
    """Exit when the parent does. An idle worker sees its pipe close; this covers one that is busy."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


if __name__ == "__main__":
    main()
