"""Pages a second of the desks' PDFs, from the files to searchable facts, beside pdfplumber's text alone.

Our time is that of `add` and the first search on a running stack, plus that of indexing each document's figures,
which gather does when a check first reads the document.
"""

import time

from benchmarks import sets
from benchmarks.environments import run_peer
from benchmarks.stacks import fresh_stack
from citeproof_judgement.facts.index import DocumentIndex


def measure():
    files = sorted(map(str, sets.DESKS.glob("*/files/*.pdf")))
    with fresh_stack(CITEPROOF_EMBEDDINGS="0") as stack:
        adding = stack.cost(lambda: (stack.run("add", *files), stack.run("search", "net sales")))
        documents = [stack.run.client.document(member.document_id) for member in stack.run.client.documents()]
    assert len(documents) == len(files)
    started, cpu_started = time.perf_counter(), time.process_time()
    for document in documents:
        DocumentIndex(document)
    seconds = adding.seconds + time.perf_counter() - started
    cpu_seconds = adding.cpu_seconds + time.process_time() - cpu_started
    peer = run_peer("pdfplumber", {"files": files})
    return {
        "ours": peer["pages"] / seconds,
        "peer": peer["pages"] / peer["seconds"],
        "ratio": peer["seconds"] / seconds,
        "cpu_ratio": peer["cpu_seconds"] / cpu_seconds,
        "unit": "pages a second",
    }
