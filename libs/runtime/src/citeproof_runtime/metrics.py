"""OpenTelemetry metrics. Attributes come from small fixed sets, so never a tenant, a run or anyone's text."""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime

from opentelemetry.metrics import CallbackOptions, Observation, get_meter

from citeproof_contracts.report import Report
from citeproof_runtime import telemetry

SAMPLE_SECONDS = 15
_SECONDS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300, 600, 1800)
_meter = get_meter("citeproof")


class Gauge:
    """A gauge that repeats its last values at every export, until they are replaced."""

    def __init__(self, name: str, unit: str, by: str) -> None:
        self._by = by
        self._readings: Mapping[str, float] = {}
        _meter.create_observable_gauge(name, [self._observe], unit)

    def set(self, readings: Mapping[str, float]) -> None:
        self._readings = readings

    def _observe(self, _: CallbackOptions) -> Iterable[Observation]:
        return [Observation(value, {self._by: key}) for key, value in self._readings.items()]


READY = Gauge("citeproof.ready", "{replica}", by="service")
QUEUE_LENGTH = Gauge("citeproof.queue.length", "{item}", by="queue")
QUEUE_AGE = Gauge("citeproof.queue.age", "s", by="queue")
DEAD_LETTERS = Gauge("citeproof.dead_letters", "{message}", by="service")
BALANCE = Gauge("citeproof.provider.balance", "{USD}", by="provider")
BREAKER_OPEN = Gauge("citeproof.provider.breaker_open", "{breaker}", by="provider")

_requests = _meter.create_counter("citeproof.requests", "{request}")
_runs = _meter.create_counter("citeproof.runs", "{run}")
_run_time = _meter.create_histogram("citeproof.run.duration", "s", explicit_bucket_boundaries_advisory=_SECONDS)
_stage_time = _meter.create_histogram("citeproof.stage.duration", "s", explicit_bucket_boundaries_advisory=_SECONDS)
_retries = _meter.create_counter("citeproof.retries", "{retry}")
_verdicts = _meter.create_counter("citeproof.verdicts", "{run}")
_kept = _meter.create_counter("citeproof.sentences.kept", "{sentence}")
_removed = _meter.create_counter("citeproof.sentences.removed", "{sentence}")


def record_request(outcome: str) -> None:
    """Count a run request. `outcome` is `accepted`, `duplicate` or an error code."""
    _requests.add(1, {"outcome": str(outcome)})


def record_stage_duration(stage: str, seconds: float) -> None:
    _stage_time.record(seconds, {"stage": str(stage)})


def record_retry(stage: str, error: Exception) -> None:
    _retries.add(1, {"stage": str(stage), "error.type": type(error).__name__})


def record_run_end(kind: str, status: str, code: str = "") -> None:
    _runs.add(1, {"kind": kind, "status": str(status), "code": str(code)})


def record_report(report: Report) -> None:
    if not telemetry.is_exporting("METRICS"):
        return
    kind = {"kind": report.kind}
    record_run_end(report.kind, report.status)
    if report.created_at:
        _run_time.record(max(0, (datetime.now(UTC) - report.created_at).total_seconds()), kind)
    if report.verdict:
        _verdicts.add(1, {**kind, "verdict": str(report.verdict)})
    _kept.add(sum(bool(s.claim_refs) for section in report.sections for s in section.sentences), kind)
    for removed in report.removed:
        _removed.add(1, {**kind, "reason": removed.reason})
