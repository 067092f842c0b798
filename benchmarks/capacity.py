"""What one run costs each process, for sizing a deployment: `python -m benchmarks.capacity DATA [RUNS]`.

DATA holds the evaluation sets. The five services run as processes of their own, on the local models, and export to an
OTLP receiver. It reports CPU time and not elapsed time, so other work on the machine matters little.
"""

import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from tests.deploy.receiver import Receiver
from tests.support import backends, environment
from tests.support.deployment import Deployment

DOCUMENTS = 150
CALLERS = 4
IDLE_SECONDS = 30
# The set and file of each kind's rows, and the fields that make its input.
KINDS = {
    "ground": ("expertqa", "grounding", ("sentence", "passages")),
    "check": ("scifact", "claims", ("claim",)),
    "brief": ("squad2", "questions", ("question",)),
}


def rows_of(file):
    with file.open(encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def cpu_seconds(process):
    total = 0
    for member in (process, *process.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += sum(member.cpu_times()[:4])
    return total


def peak_megabytes(process):
    """Linux only. PostgreSQL's and gather's child processes are not counted."""
    status = dict(line.split(":", 1) for line in Path(f"/proc/{process.pid}/status").read_text().splitlines())
    return int(status["VmHWM"].split()[0]) / 1024


def spent(processes, work):
    before = {name: cpu_seconds(process) for name, process in processes.items()}
    work()
    return [cpu_seconds(process) - before[name] for name, process in processes.items()]


def show(title, values, digits=0):
    print(f"| {title} | {' | '.join(f'{value:,.{digits}f}' for value in values)} |", flush=True)


def add_corpus(client, folder, rows, scratch):
    """Add the documents that these rows cite, padded with others up to `DOCUMENTS`."""
    cited = {name for row in rows for name in row.get("doc_ids") or (e["doc_id"] for e in row.get("evidence", ()))}
    corpus = sorted(rows_of(folder / "corpus.jsonl"), key=lambda document: document["id"] not in cited)
    (scratch / "corpus.jsonl").write_text("".join(json.dumps(document) + "\n" for document in corpus[:DOCUMENTS]))
    client.add(scratch / "corpus.jsonl", collection=folder.name)
    list(client.embedding(folder.name))
    return {"collection": folder.name}


def measure_kind(kind, data, runs, deployment, processes):
    name, file, fields = KINDS[kind]
    client, rows = deployment.client(), list(islice(rows_of(data / name / f"{file}.jsonl"), runs + CALLERS))
    scope = add_corpus(client, data / name, rows, deployment.folder) if kind != "ground" else {}

    def run_all(chosen):
        with ThreadPoolExecutor(CALLERS) as threads:
            reports = list(threads.map(lambda row: client.run(kind, **scope, **{f: row[f] for f in fields}), chosen))
        assert all(report.status in ("published", "partial") for report in reports)

    def stored():
        deployment.backend.sql("VACUUM FULL")
        return deployment.backend.value("SELECT pg_database_size(current_database())")

    run_all(rows[:CALLERS])
    before = stored()
    used = spent(processes, lambda: run_all(rows[CALLERS:]))
    show(f"`{kind}`, CPU ms a run", [1000 * seconds / runs for seconds in used])
    return (stored() - before) / runs / 1000


def main(data, runs):
    environment.isolate()
    with TemporaryDirectory() as scratch, Receiver() as receiver, ExitStack() as running:
        postgres = backends.start_postgres(Path(scratch, "postgres"))
        running.callback(postgres.stop)
        backend = backends.Backend.start(postgres.url, Path(scratch, "nats"))
        running.callback(backend.nats.stop)
        deployment = Deployment(backend, Path(scratch))
        running.callback(deployment.close)
        deployment.environment = {name: value for name, value in backend.environment.items() if name.endswith("_URL")}
        replicas = deployment.start(OTEL_EXPORTER_OTLP_ENDPOINT=receiver.url, OTEL_METRIC_EXPORT_INTERVAL=15_000)
        started = {replica.service: replica.process for replica in replicas}
        started |= {"PostgreSQL": postgres.process, "NATS": backend.nats.process}
        processes = {name: psutil.Process(process.pid) for name, process in started.items()}

        print(f"| | {' | '.join(processes)} |\n{'|---' * (len(processes) + 1)}|")
        idle = spent(processes, lambda: time.sleep(IDLE_SECONDS))
        show("Idle, % of a core", [100 * seconds / IDLE_SECONDS for seconds in idle], 1)
        show("Memory at the start, MiB", map(peak_megabytes, processes.values()))
        kilobytes = {kind: measure_kind(kind, data, runs, deployment, processes) for kind in KINDS}
        show("Memory at its peak, MiB", map(peak_megabytes, processes.values()))
        print("\nStored for each run:", ", ".join(f"`{kind}` {size:.0f} kB" for kind, size in kilobytes.items()))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 40)
