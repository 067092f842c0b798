"""`citeproof schedules`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from citeproof_cli import output
from citeproof_cli.options import MARKET, Json, RunId

if TYPE_CHECKING:
    from citeproof_contracts.schedules import Schedule

app = typer.Typer()
schedules = typer.Typer(help="Repeat a run of any kind, and learn what changed.", no_args_is_help=True)
app.add_typer(schedules, name="schedules", rich_help_panel=MARKET)

ScheduleId = Annotated[str, Argument(help="The id that `citeproof schedules list` shows.", show_default=False)]


def _show(shown: Iterable["Schedule"], as_json: bool) -> None:
    from zoneinfo import ZoneInfo

    def row(each: "Schedule") -> dict[str, object]:
        due = "paused" if each.paused else f"{each.next_at.astimezone(ZoneInfo(each.timezone)):%Y-%m-%d %H:%M %Z}"
        failing = f" (failing: {each.error.message})" if each.error else ""
        return {"id": each.schedule_id, "cron": each.cron, "next": due, "run": f"{each.title}{failing}"}

    output.records([each.model_dump(mode="json") if as_json else row(each) for each in shown], as_json=as_json)


@schedules.command()
def add(
    run_id: RunId,
    cron: Annotated[str, Argument(help='Five fields in quotes, such as "0 8 * * MON".', show_default=False)],
    timezone: Annotated[str, Option(metavar="NAME", help="Such as Europe/Berlin.")] = "UTC",
    as_json: Json = False,
) -> None:
    """Repeat a published run's request on a schedule. Each run reads the latest collection and exports."""
    from citeproof_cli.connection import connect
    from citeproof_client import discovery
    from citeproof_contracts.errors import CiteproofError, Code
    from citeproof_contracts.exports import LATEST, ExportKind
    from citeproof_contracts.runs import PUBLISHED

    client = connect()
    if (report := client.report(run_id)).status not in PUBLISHED:
        raise CiteproofError(Code.INVALID_INPUT, f"that run is {report.status}: name one that was published")
    fields = report.input | {kind.value: LATEST for kind in ExportKind if kind in report.input}
    _show([client.add_schedule(cron, report.kind, fields, timezone=timezone, depth=report.depth)], as_json)
    if not discovery.deployment():
        output.say("Schedules run while the local stack does: `citeproof up` keeps it running")


@schedules.command("list")
def list_schedules(as_json: Json = False) -> None:
    """List schedules, with each one's next run time and any error."""
    from citeproof_cli.connection import connect

    _show(connect().schedules(), as_json)


@schedules.command()
def pause(schedule_id: ScheduleId, as_json: Json = False) -> None:
    """Pause a schedule. It starts no runs until it is resumed."""
    from citeproof_cli.connection import connect

    _show([connect().pause_schedule(schedule_id)], as_json)


@schedules.command()
def resume(schedule_id: ScheduleId, as_json: Json = False) -> None:
    """Resume a paused schedule at its next scheduled time."""
    from citeproof_cli.connection import connect

    _show([connect().pause_schedule(schedule_id, paused=False)], as_json)


@schedules.command()
def remove(schedule_id: ScheduleId, as_json: Json = False) -> None:
    """Remove a schedule. Its runs and reports are kept."""
    from citeproof_cli.connection import connect

    _show([connect().remove_schedule(schedule_id)], as_json)
