"""Time and memory of a SWOT from a large order export, through the real command on fresh local stacks.

python -m benchmarks.export_scale [ORDERS_A_DAY ...]
"""

import json
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from tests.support.command import Command

GENERATOR = Path(__file__).parents[1] / "examples/swot/make_exports.py"
# About 100,000 and 1,000,000 rows.
SIZES = (270, 2_700)
MOST_MEGABYTES = 1_000
PERSONAL = (b"@example.com", b"Mill Lane", b"Buyer ")


def peak_megabytes(pid: int) -> int:
    """Return Linux's high-water mark of the process's memory, which sampling could miss."""
    status = dict(line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    return int(status["VmHWM"].split()[0]) * 1024 // 10**6


def holds_personal_data(home: Path) -> bool:
    """Return whether personal data is in any file of the stack: its tables, write-ahead log, streams and logs."""
    files = (path for path in home.rglob("*") if path.is_file())
    return any(mark in content for content in map(Path.read_bytes, files) for mark in PERSONAL)


def measure(folder: Path, a_day: int) -> dict[str, float]:
    subprocess.run([sys.executable, GENERATOR, folder, str(a_day)], check=True)
    orders, citeproof = folder / "orders.csv", Command(CITEPROOF_HOME=folder / "home")
    citeproof("up")
    try:
        # One process runs all five services.
        stack = psutil.Process(citeproof("status", "--json").json["pid"])
        idle, cpu, started = peak_megabytes(stack.pid), sum(stack.cpu_times()[:2]), time.monotonic()
        export = citeproof.client.send_export("orders", orders)
        report = citeproof.client.swot(orders=export.export_id)
        assert report.signals, report.error
        return {
            "rows": export.rows,
            "file_mb": orders.stat().st_size // 10**6,
            "seconds": round(time.monotonic() - started, 1),
            "cpu_seconds": round(sum(stack.cpu_times()[:2]) - cpu, 1),
            "idle_mb": idle,
            "peak_mb": peak_megabytes(stack.pid),
            "personal_data": holds_personal_data(folder / "home"),
        }
    finally:
        citeproof("down")


def main() -> None:
    for a_day in map(int, sys.argv[1:] or SIZES):
        with TemporaryDirectory() as folder:
            Path(folder).chmod(0o755)
            result = measure(Path(folder), a_day)
        print(json.dumps(result), flush=True)
        if result["personal_data"] or result["peak_mb"] >= MOST_MEGABYTES:
            sys.exit(1)


if __name__ == "__main__":
    main()
