"""CPU seconds for each export of a checked draft, and for its audit: `python -m tests.pages.bench`."""

import io
import time

from citeproof_contracts.bundle import unpack
from citeproof_contracts.formats import Format
from citeproof_judgement.audit import audit
from citeproof_publish.exports import EXPORTERS, ExportInput
from citeproof_publish.presentation.view import ReportView
from tests.pages import samples


def timed(work, *arguments):
    started = time.process_time()
    return work(*arguments), time.process_time() - started


def measure(sentences):
    report = samples.checked(*[samples.CARRIED, samples.VESSELS] * (sentences // 2))
    made = {
        format: timed(EXPORTERS[format].write, ExportInput(ReportView(report), "", signing_key=bytes(32)))
        for format in Format
    }
    found, seconds = timed(audit, unpack(io.BytesIO(made[Format.BUNDLE][0])))
    assert not found.faults
    return [*(seconds for _, seconds in made.values()), seconds]


if __name__ == "__main__":
    measure(2)
    print("| Sentences |", *(f"{name} |" for name in (*Format, "audit")))
    for size in (100, 1000):
        print(f"| {size:,} |", *(f"{seconds:.2f} |" for seconds in measure(size)))
