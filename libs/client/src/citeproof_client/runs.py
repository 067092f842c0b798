"""Starting runs and reading their reports."""

import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from decimal import Decimal
from typing import Any

import httpx

from citeproof_client.api import path_segment
from citeproof_client.files import Location
from citeproof_client.uploads import Uploads
from citeproof_contracts.drafts import Edit
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.report import Report
from citeproof_contracts.runs import IN_FLIGHT, Admitted, Progress, RunPage, RunState
from citeproof_contracts.usage import Allowance, Estimate

_LONG_POLL_SECONDS = 30
_PAGE = 500


class Runs(Uploads):
    def check(self, claim: str, **options: Any) -> Report:
        """Check a claim and return the report. `options` are passed to `run`."""
        return self.run("check", claim=claim, **options)

    def ask(self, question: str, **options: Any) -> Report:
        """Answer a question and return the report. `options` are passed to `run`."""
        return self.run("brief", question=question, **options)

    def ground(self, sentence: str, passages: Iterable[str], **options: Any) -> Report:
        """Check a sentence against passages and return the report. `options` are passed to `run`."""
        return self.run("ground", sentence=sentence, passages=list(passages), **options)

    def run(self, kind: str, *, depth: str = "standard", sources: Iterable[Location] = (), **fields: Any) -> Report:
        """Start a run and wait for its report. `sources` are files, folders and URLs; `fields` are the kind's input."""
        return self.report_for(self.start(kind, {**self.sources(sources), **fields}, depth))

    def report_for(self, run: Admitted) -> Report:
        """Wait for the report of a run that was just asked for. It is marked `reused` if an earlier request made it."""
        return self.wait(run.run_id).replace(reused=run.duplicate)

    def start(self, kind: str, fields: Mapping[str, Any], depth: str = "standard", key: str | None = None) -> Admitted:
        """Start a run without waiting for it.

        A repeat with the same idempotency `key` always returns the same run. Without a key, it does so until something
        that the run reads changes.
        """
        headers = {"Idempotency-Key": key} if key else {}
        started = self.request("POST", "/v1/runs", {"kind": kind, "depth": depth, "input": fields}, headers=headers)
        return Admitted.model_validate_json(started.content)

    def recheck(
        self, run_id: str, *, without: Iterable[str] = (), edits: Iterable[Edit] = (), draft: str | None = None
    ) -> Admitted:
        """Start a run that asks the same on today's sources, without waiting for it.

        `without` are document ids or URLs to leave out. `edits`, or a new `draft`, change a check's text.
        """
        changes = {"without": list(without), "edits": list(edits), "draft": draft}
        return self.call(Admitted, "POST", f"/v1/runs/{path_segment(run_id)}/recheck", changes)

    def estimate(self, kind: str, fields: Mapping[str, Any], depth: str = "standard") -> Decimal:
        """Return the dollars that the run would reserve. Raise the same errors that starting it would."""
        request = {"kind": kind, "depth": depth, "input": fields}
        return self.call(Estimate, "POST", "/v1/runs/estimate", request).estimate_usd

    def state(self, run_id: str, wait: float | None = None) -> RunState:
        return self.call(RunState, "GET", f"/v1/runs/{path_segment(run_id)}", wait=wait)

    def wait(self, run_id: str, *, removed: bool = False) -> Report:
        """Wait for a run to end and return its report."""
        while self.state(run_id, _LONG_POLL_SECONDS).status in IN_FLIGHT:
            pass
        return self.report(run_id, removed=removed)

    def progress(self, run_id: str) -> Iterator[Progress]:
        """Yield each finished step once, until the run ends."""
        step = 0
        while True:
            events = self.stream("GET", f"/v1/runs/{path_segment(run_id)}/events", headers={"Last-Event-ID": str(step)})
            with events as response, suppress(httpx.TransportError):
                for line in response.iter_lines():
                    if line == "event: end":
                        return
                    if line.startswith("data:"):
                        step = (progress := Progress.model_validate_json(line.removeprefix("data:"))).step
                        yield progress
            time.sleep(0.2)

    def report(self, run_id: str, *, removed: bool = False) -> Report:
        """Return a run's report. With `removed`, include the text of the sentences that the guard deleted."""
        return self.call(Report, "GET", f"/v1/reports/{path_segment(run_id)}", removed=removed or None)

    def cancel(self, run_id: str, *, force: bool = False) -> RunState:
        """Cancel a run. If other users wait for it, leave it and raise `not_cancellable`, unless an admin forces it."""
        return self.call(RunState, "POST", f"/v1/runs/{path_segment(run_id)}/cancel", force=force or None)

    def leave(self, run_id: str) -> None:
        """Withdraw one request for a run. It is cancelled unless it has ended, or another request waits for it."""
        try:
            self.request("POST", f"/v1/runs/{path_segment(run_id)}/cancel", params={"leave": True})
        except CiteproofError as error:
            if error.code != Code.NOT_CANCELLABLE:
                raise

    def delete(self, run_id: str) -> None:
        """Delete a run with its report and the files that only it read. If it is in flight, it is cancelled first."""
        self.request("DELETE", f"/v1/runs/{path_segment(run_id)}")

    def runs(self, kind: str | None = None, status: str | None = None, page: int = _PAGE) -> Iterator[RunState]:
        """Yield runs, newest first, fetching pages as needed."""
        after = None
        while True:
            found = self.call(RunPage, "GET", "/v1/runs", kind=kind, status=status, after=after, limit=min(page, _PAGE))
            yield from found.runs
            if not (after := found.next):
                return

    def usage(self) -> Allowance:
        return self.call(Allowance, "GET", "/v1/usage")
