"""`citeproof items` and `citeproof proposals`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from citeproof_cli import output
from citeproof_cli.options import MARKET, Json, RunId

if TYPE_CHECKING:
    from citeproof_client import Client
    from citeproof_contracts.items import Item, Proposal

app = typer.Typer()
items = typer.Typer(help="Decide on a SWOT's items. Later reports inherit the decisions.", no_args_is_help=True)
proposals = typer.Typer(help="Propose what to do about an item, and approve others' proposals.", no_args_is_help=True)
app.add_typer(items, name="items", rich_help_panel=MARKET)
app.add_typer(proposals, name="proposals", rich_help_panel=MARKET)

ItemRef = Annotated[str, Argument(help="Such as W1.", show_default=False)]
ProposalId = Annotated[str, Argument(help="The id that `citeproof proposals list` shows.", show_default=False)]
Reason = Annotated[str | None, Option(help="The reason.")]
Replace = Annotated[bool, Option("--replace", help="Replace another user's decision.")]


def _client() -> "Client":
    from citeproof_cli.connection import connect

    return connect()


def _show_items(shown: Iterable["Item"], as_json: bool) -> None:
    def row(item: "Item") -> dict[str, object]:
        decided = ": ".join(filter(None, (item.decision.choice, item.decision.reason))) if item.decision else None
        who, when = (item.decision.user_id, item.decision.decided_at.date()) if item.decision else (None, None)
        fields = {"ref": item.ref, "confidence": item.confidence, "title": item.title}
        return fields | {"decision": decided, "by": who, "on": when}

    output.records([item.model_dump(mode="json") if as_json else row(item) for item in shown], as_json=as_json)


def _show_proposals(shown: Iterable["Proposal"], as_json: bool) -> None:
    columns = ("proposal_id", "status", "requested_by", "decided_by", "action")
    rows = (proposal.model_dump(mode="json") for proposal in shown)
    output.records([row if as_json else {name: row[name] for name in columns} for row in rows], as_json=as_json)


@items.command("list")
def list_items(run_id: RunId, as_json: Json = False) -> None:
    """List a report's items with their current decisions."""
    _show_items(_client().items(run_id), as_json)


@items.command()
def accept(
    run_id: RunId, item: ItemRef, reason: Reason = None, replace: Replace = False, as_json: Json = False
) -> None:
    """Agree with an item."""
    _show_items([_client().decide(run_id, item, "accepted", reason, replace=replace)], as_json)


@items.command()
def dismiss(
    run_id: RunId,
    item: ItemRef,
    reason: Annotated[str, Option(help="The reason.")],
    replace: Replace = False,
    as_json: Json = False,
) -> None:
    """Dismiss an item until its figures or products change. This withdraws its open proposals."""
    _show_items([_client().decide(run_id, item, "dismissed", reason, replace=replace)], as_json)


@items.command()
def actioned(
    run_id: RunId, item: ItemRef, reason: Reason = None, replace: Replace = False, as_json: Json = False
) -> None:
    """Record that an item has been acted on."""
    _show_items([_client().decide(run_id, item, "actioned", reason, replace=replace)], as_json)


@items.command()
def reopen(run_id: RunId, item: ItemRef, replace: Replace = False, as_json: Json = False) -> None:
    """Withdraw the decision on an item."""
    _show_items([_client().decide(run_id, item, None, replace=replace)], as_json)


@proposals.command()
def add(
    run_id: RunId,
    item: ItemRef,
    action: Annotated[str | None, Option(help="What to do; the item's advice if not given.")] = None,
    as_json: Json = False,
) -> None:
    """Request approval to act on an item. A low-confidence item becomes a recommendation instead."""
    _show_proposals([_client().propose(run_id, item, action)], as_json)


@proposals.command("list")
def list_proposals(
    status: Annotated[str | None, Option(metavar="recommended|pending|approved|rejected|withdrawn")] = None,
    as_json: Json = False,
) -> None:
    """List proposals, newest first."""
    _show_proposals(_client().proposals(status), as_json)


@proposals.command()
def approve(proposal_id: ProposalId, reason: Reason = None, as_json: Json = False) -> None:
    """Approve another user's request."""
    _show_proposals([_client().rule_on(proposal_id, approved=True, reason=reason)], as_json)


@proposals.command()
def reject(proposal_id: ProposalId, reason: Reason = None, as_json: Json = False) -> None:
    """Reject another user's request."""
    _show_proposals([_client().rule_on(proposal_id, approved=False, reason=reason)], as_json)


@proposals.command()
def withdraw(proposal_id: ProposalId, reason: Reason = None, as_json: Json = False) -> None:
    """Take back a proposal of your own."""
    _show_proposals([_client().withdraw(proposal_id, reason)], as_json)
