"""The process in which files are parsed, one at a time."""

import os
import sys
import threading
import time
from contextlib import suppress
from dataclasses import replace
from multiprocessing.connection import Connection

from citeproof_contracts.documents import Content
from citeproof_documents.extracted import Extracted
from citeproof_documents.file import File
from citeproof_documents.formats import read_file
from citeproof_documents.pool import ITEMS, NO_PAGE, PROGRESS, PageRequest


def main() -> None:
    pipe = Connection(int(sys.argv[1]))
    threading.Thread(target=_exit_with_parent, args=[os.getppid()], daemon=True).start()
    with suppress(EOFError):
        while True:
            if isinstance(request := pipe.recv(), PageRequest):
                pipe.send_bytes(_drawn(request))
            else:
                pipe.send_bytes(_read(replace(request, progress=lambda: pipe.send_bytes(PROGRESS))))


def _read(file: File) -> bytes:
    items = [Extracted.of(item) if isinstance(item, Content) else item for item in read_file(file)]
    sent = [item.replace(original=b"") if getattr(item, "original", None) is file.data else item for item in items]
    return ITEMS.dump_json(sent)


def _drawn(request: PageRequest) -> bytes:
    from citeproof_documents.pdf.page_images import page_png

    return page_png(request.data, request.number) or NO_PAGE


def _exit_with_parent(parent: int) -> None:
    """Exit when the parent does. An idle worker sees its pipe close; this covers one that is busy."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


if __name__ == "__main__":
    main()
