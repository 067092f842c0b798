"""pdfplumber's text of every page of some PDFs: the pages and the seconds."""

import json
import sys
import time

import pdfplumber

pages, started, cpu_started = 0, time.perf_counter(), time.process_time()
for path in json.load(sys.stdin)["files"]:
    with pdfplumber.open(path) as pdf:
        for page in pdf.pages:
            page.extract_text()
            page.close()
            pages += 1
seconds, cpu_seconds = time.perf_counter() - started, time.process_time() - cpu_started
print(json.dumps({"pages": pages, "seconds": seconds, "cpu_seconds": cpu_seconds}))
