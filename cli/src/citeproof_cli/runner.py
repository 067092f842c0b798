"""The runner, which starts a run or a batch of runs, prints the reports and chooses the exit code."""

import sys
import time
from collections.abc import Callable, Generator, Iterable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NoReturn

import typer

from citeproof_cli import batches, output
from citeproof_cli.connection import connect
from citeproof_cli.options import Scope
from citeproof_cli.output import Exit
from citeproof_cli.web_contact import ask_for_contact
from citeproof_client import Client
from citeproof_contracts.errors import CiteproofError, Code, Failure
from citeproof_contracts.kinds import parse_input
from citeproof_contracts.report import Report
from citeproof_contracts.runs import IN_FLIGHT, PUBLISHED, Admitted, Status

Fields = Mapping[str, Any]
_MAX_CONCURRENT_RUNS = 12


def run_many(
    client: Client, kind: str, inputs: Iterable[batches.Item], fields_of: Callable[[batches.Item], Fields], depth: str
) -> Generator[tuple[batches.Item, Report | CiteproofError], None, None]:
    """Run each input, within the tenant's limits, and yield the reports in order.

    If the caller stops early, it leaves the runs in flight, which cancels those that nobody shares.
    """
    # A run stands here once for each row that was given it.
    in_flight: list[str] = []
    stopped = False

    def work(item: batches.Item) -> Report:
        while not stopped:
            try:
                run = client.start(kind, fields_of(item), depth)
            except CiteproofError as error:
                if not error.retry_after:
                    raise
                time.sleep(error.retry_after)
                continue
            in_flight.append(run.run_id)
            if stopped:
                client.leave(run.run_id)
                break
            report = client.report_for(run)
            in_flight.remove(run.run_id)
            return report
        raise CiteproofError(Status.CANCELLED, "the batch was stopped")

    if not (allowed := client.usage().max_runs_in_flight):
        raise CiteproofError(Code.TOO_MANY_RUNS_IN_FLIGHT, "this plan allows no runs")
    try:
        yield from batches.map_in_order(inputs, work, min(allowed, _MAX_CONCURRENT_RUNS))
    finally:
        stopped = True
        for run_id in list(in_flight):
            with suppress(CiteproofError):
                client.leave(run_id)


@dataclass(frozen=True)
class Runner:
    """Runs one kind of request for a command.

    `models` are the roles of the local models that the kind needs. `fails_on` says whether a report meets `--fail-on`.
    """

    kind: str
    scope: Scope = field(default_factory=Scope)
    as_json: bool = False
    models: tuple[str, ...] = ()
    fails_on: Callable[[Report], bool] = lambda _: False
    on_published: Callable[[Client, Report], None] = lambda *_: None

    def one(self, fields: Fields, uploading: Callable[[Client], Fields] = lambda _: {}) -> NoReturn:
        """Start one run, print its report and exit. `uploading` returns fields that need the API, like file ids."""

        def start() -> tuple[Client, Admitted]:
            if fields:
                # Bad input is refused before anything is downloaded or started.
                parse_input(self.kind, fields)
            client = self._connect()
            request = {**self.scope.fields(client), **fields, **uploading(client)}
            return client, client.start(self.kind, request, self.scope.depth)

        self.follow(start)

    def follow(self, start: Callable[[], tuple[Client, Admitted]]) -> NoReturn:
        """Wait for the run that `start` starts, print its report and exit."""
        try:
            client, run = start()
            report = _follow(client, run)
        except CiteproofError as error:
            raise typer.Exit(self._print(error)) from None
        code = self._print(report)
        try:
            if report.status in PUBLISHED:
                self.on_published(client, report)
        except CiteproofError as error:
            code = output.print_error(error)
        raise typer.Exit(code)

    def batch(self, path: Path, *required: str) -> NoReturn:
        """Start a run for each row of a JSON Lines file, print the reports in order and exit."""
        rows = batches.read_rows(path)
        client = self._connect()
        shared = self.scope.fields(client)
        without_sources = {name: value for name, value in shared.items() if name not in ("uploads", "urls")}

        def fields_of(row: batches.Row) -> Fields:
            own = row.take(*required, optional=("documents", "min_sources"))
            return {**(without_sources if "documents" in own else shared), **own}

        worst = Exit.DONE
        counting = sys.stderr.isatty() and not sys.stdout.isatty()
        with closing(run_many(client, self.kind, rows, fields_of, self.scope.depth)) as outcomes:
            for done, (row, outcome) in enumerate(outcomes, 1):
                worst = max(worst, self._print(outcome, row))
                if counting:
                    print(f"\r{done:,} of {len(rows):,}", end="\n" * (done == len(rows)), file=sys.stderr, flush=True)
        raise typer.Exit(worst)

    def _connect(self) -> Client:
        if self.scope.web:
            ask_for_contact()
        return connect(current=True, models=self.models)

    def _print(self, outcome: Report | CiteproofError, row: batches.Row | None = None) -> Exit:
        if isinstance(outcome, Report):
            report = outcome
            code = Exit(self.fails_on(report)) if report.status in PUBLISHED else Exit.FAILED
        else:
            report = Report(run_id=None, kind=self.kind, status=Status.REJECTED, error=outcome.failure)
            code = output.exit_code(outcome) if row else output.print_error(outcome)
        if self.as_json:
            output.emit(report, ref=row and row.ref)
        elif row or report.run_id:
            from citeproof_cli import rendering

            rendering.show(report, heading=str(row.ref if row.ref is not None else f"line {row.line}") if row else None)
        return code


def _follow(client: Client, run: Admitted) -> Report:
    """Wait for a run's report, showing its progress on a terminal. Ctrl-C cancels it, unless it is shared."""
    try:
        if sys.stderr.isatty():
            from citeproof_cli.rendering.stages import show_stages

            show_stages(run, client.progress(run.run_id))
        return client.report_for(run)
    except KeyboardInterrupt:
        with suppress(CiteproofError):
            client.leave(run.run_id)
        if client.state(run.run_id).status not in IN_FLIGHT:
            return client.report(run.run_id)
        left = Failure(code=Code.NOT_CANCELLABLE, message="you have left the run, which goes on for another request")
        return Report(run_id=run.run_id, kind=run.kind, status=Status.CANCELLED, error=left)
