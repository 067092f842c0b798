"""`citeproof industry`, `xray` and `swot`."""

import json
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from citeproof_cli.options import MARKET, Json, RunId, Scope, with_option_groups
from citeproof_contracts.errors import CiteproofError, Code

if TYPE_CHECKING:
    from citeproof_client import Client

app = typer.Typer()

_STORE = "The store's exports, as CSV"


def _store_option(about: str, metavar: str = "FILE") -> Any:
    return Option(help=about, metavar=metavar, rich_help_panel=_STORE, show_default=False)


@dataclass(frozen=True)
class Exports:
    """The options for a store's exports. Each export is a file, or `latest` for the last one uploaded."""

    orders: Annotated[str | None, _store_option("Shopify's order export. Any export may be `latest`.")] = None
    products: Annotated[str | None, _store_option("Shopify's product export.")] = None
    inventory: Annotated[str | None, _store_option("Shopify's inventory export.")] = None
    reviews: Annotated[str | None, _store_option("From Judge.me, Yotpo or any app with `rating` and `date`.")] = None
    competitors: Annotated[str | None, _store_option("Their prices: Competitor, Price, and Title, SKU or Barcode.")] = (
        None
    )
    currency: Annotated[str | None, _store_option("The store's currency. Default: that of the orders.", "CODE")] = None
    dates: Annotated[str | None, _store_option("How to read dates like 01/02/2026.", "day-first|month-first")] = None
    decimal: Annotated[str | None, _store_option("How to read amounts such as 1,250.", "point|comma")] = None

    def fields(self, client: "Client") -> dict[str, str]:
        """Upload the files and return their ids as fields of a run's input."""
        from citeproof_contracts.exports import LATEST, ExportKind

        return {
            kind.value: path
            if path == LATEST
            else client.send_export(kind, path, dates=self.dates, decimal=self.decimal).export_id
            for kind in ExportKind
            if (path := getattr(self, kind))
        }


def _without_none(**fields: object) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value is not None}


@app.command(rich_help_panel=MARKET)
@with_option_groups
def industry(
    topic: Annotated[str, Argument(help='Such as "specialty coffee".', show_default=False)],
    scope: Scope,
    region: Annotated[str | None, Option(help="A country or region. Figures for other places are left out.")] = None,
    as_json: Json = False,
) -> None:
    """Report on a market: its size, growth, segments, competitors, customers, trends and regulation."""
    from citeproof_cli.runner import Runner

    Runner("industry", scope, as_json, ("reranker",)).one(_without_none(topic=topic, region=region))


@app.command(rich_help_panel=MARKET)
@with_option_groups
def xray(
    url: Annotated[str, Argument(help="The competitor's shop.", show_default=False)],
    scope: Scope,
    exports: Exports,
    name: Annotated[str | None, Option(help="The competitor's name. Default: its address.")] = None,
    store_url: Annotated[str | None, Option(metavar="URL", help="Your shop. Default: your latest exports.")] = None,
    keyword: Annotated[list[str] | None, Option(help="A Google search whose ranks are measured. Repeatable.")] = None,
    device: Annotated[list[str] | None, Option(metavar="desktop|mobile", help="Repeatable.")] = None,
    location_code: Annotated[int | None, Option(metavar="N", help="DataForSEO location; 2840 is the US.")] = None,
    language_code: Annotated[str | None, Option(metavar="CODE", help="Search language. Default: `en`.")] = None,
    match: Annotated[
        list[str] | None,
        Option(metavar='"OWN=THEIRS"', help="Correct a match: your product or SKU, and theirs or nothing. Repeatable."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Rate a competitor's range, prices, promotion, reputation and search visibility against your own store."""
    from citeproof_cli.runner import Runner

    searches = _without_none(keywords=keyword, devices=device, location_code=location_code, language_code=language_code)
    fields = _without_none(url=url, name=name, store_url=store_url, currency=exports.currency, **searches)
    fields |= _without_none(matches=match and [_match_correction(each) for each in match])
    Runner("xray", scope, as_json, ("reranker",)).one(fields, exports.fields)


def _match_correction(typed: str) -> dict[str, str | None]:
    own, equals, theirs = typed.partition(" = " if " = " in typed else "=")
    if not equals:
        raise CiteproofError(Code.INVALID_INPUT, '--match: write "OWN=THEIRS", or "OWN=" if they sell nothing like it')
    return {"own": own, "theirs": theirs.strip() or None}


@app.command(rich_help_panel=MARKET)
@with_option_groups
def swot(
    exports: Exports,
    store: Annotated[str | None, Option(metavar="NAME", help="The store's name, for the title.")] = None,
    signals: Annotated[str | None, Option(metavar="FILE", help="Figures of your own, as a JSON list.")] = None,
    report: Annotated[
        list[str] | None, Option(metavar="RUN", help="Use this report, and not those that seem to fit. Repeatable.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Find a store's strengths, weaknesses, opportunities and threats in its exports and your earlier reports."""
    from citeproof_cli.runner import Runner

    fields = _without_none(
        store=store, signals=signals and read_json(Path(signals)), reports=report, currency=exports.currency
    )
    Runner("swot", as_json=as_json).one(fields, exports.fields)


@app.command(rich_help_panel=MARKET)
@with_option_groups
def refresh(exports: Exports, as_json: Json = False) -> None:
    """Send newer exports, which scheduled SWOTs and later X-Rays then read."""
    from citeproof_cli import output
    from citeproof_cli.connection import connect

    if not (sent := exports.fields(connect())):
        raise CiteproofError(Code.INVALID_INPUT, "give an export, as with `--orders FILE`")
    output.records([{"kind": kind, "export_id": export_id} for kind, export_id in sent.items()], as_json=as_json)


@app.command(rich_help_panel=MARKET)
def rows(
    run: RunId,
    table: Annotated[str | None, Argument(help="Such as `orders` or `catalogue`. Default: list them.")] = None,
    as_json: Json = False,
) -> None:
    """List the tables behind a SWOT's or an X-Ray's figures, or write one to standard output as CSV."""
    from citeproof_cli import output
    from citeproof_cli.connection import connect
    from citeproof_market.breakdowns import breakdown_named, breakdowns_of

    client = connect()
    report = client.wait(run)
    if table is None:
        listed = [{"table": each.key, "rows": len(each.rows), "title": each.title} for each in breakdowns_of(report)]
        output.records(listed, as_json=as_json)
    elif as_json:
        output.records(breakdown_named(report, table).records(), as_json=True)
    else:
        sys.stdout.buffer.write(client.breakdown_csv(run, table))


def read_json(path: Path) -> Any:
    from citeproof_cli.text_files import read_text

    try:
        return json.loads(read_text(path), parse_float=str)
    except ValueError as error:
        raise CiteproofError(Code.INVALID_INPUT, f"{path}: is not JSON: {error}") from None
