"""`citeproof webhooks`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from citeproof_cli import output
from citeproof_cli.options import REPORTS, Json
from citeproof_contracts.values import Value

if TYPE_CHECKING:
    from citeproof_client import Client

app = typer.Typer()
webhooks = typer.Typer(no_args_is_help=True, help="Have signed events posted to your own URL.")
app.add_typer(webhooks, name="webhooks", rich_help_panel=REPORTS)

_DELIVERY = ("event_id", "event", "status", "attempts", "outcome")

WebhookId = Annotated[str, typer.Argument(help="The id that `citeproof webhooks list` gives.", show_default=False)]


def _client() -> "Client":
    from citeproof_cli.connection import connect

    return connect()


@webhooks.command()
def add(
    url: Annotated[str, typer.Argument(help="A public http(s) URL.", show_default=False)],
    event: Annotated[list[str] | None, typer.Option(help="Such as run.published. Repeatable; default: all.")] = None,
    include_private: Annotated[
        bool, typer.Option("--include-private", help="Also send the events of runs on private collections.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Add a webhook. Its secret is shown only once."""
    from citeproof_contracts.webhooks import EVENT_NAMES

    webhook = _client().add_webhook(url, event or EVENT_NAMES, include_private=include_private)
    if as_json:
        output.emit(webhook)
    else:
        print(f"Added webhook {webhook.webhook_id}\nIts secret, which is not shown again: {webhook.secret}")


@webhooks.command("list")
def list_(as_json: Json = False) -> None:
    """List the webhooks."""
    _show(_client().webhooks(), as_json, "webhook_id", "disabled_at", "url")


@webhooks.command()
def remove(webhook: WebhookId, as_json: Json = False) -> None:
    """Remove a webhook and its pending deliveries."""
    _client().remove_webhook(webhook)
    if as_json:
        output.emit({"webhook_id": webhook, "removed": True})
    else:
        output.say("Removed the webhook")


@webhooks.command("test")
def send_test(webhook: WebhookId, as_json: Json = False) -> None:
    """Queue a `webhook.tested` event."""
    _show([_client().test_webhook(webhook)], as_json, *_DELIVERY)


@webhooks.command()
def deliveries(webhook: WebhookId, limit: int = 50, as_json: Json = False) -> None:
    """List a webhook's latest deliveries."""
    _show(_client().deliveries(webhook, limit), as_json, *_DELIVERY)


@webhooks.command()
def retry(webhook: WebhookId, event_id: str, as_json: Json = False) -> None:
    """Send a delivery again now."""
    _show([_client().retry_delivery(webhook, event_id)], as_json, *_DELIVERY)


def _show(found: Sequence[Value], as_json: bool, *columns: str) -> None:
    rows = [each.model_dump(mode="json") for each in found]
    output.records(rows if as_json else [{name: row[name] for name in columns} for row in rows], as_json=as_json)
