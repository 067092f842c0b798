"""Exports, webhooks and the web page."""

from collections.abc import Iterable

from citeproof_client.api import Api, segment
from citeproof_contracts.webhooks import EVENT_NAMES, Deliveries, Delivery, NewWebhook, Webhook, Webhooks


class Publishing(Api):
    def export(self, run_id: str, format: str = "md", *, with_documents: bool = False) -> bytes:
        """The report as `md`, `html`, `json`, `csv`, `docx`, `pdf`, `bundle` or `claimreview`."""
        query = {"format": format, "with_documents": with_documents or None}
        return self.request("GET", f"/v1/reports/{segment(run_id)}/export", params=query).content

    def sign_in_link(self) -> str:
        """A link that signs one browser in to the web page, within 15 minutes."""
        return str(self.request("POST", "/v1/sign-in-links").json()["url"])

    def add_webhook(self, url: str, events: Iterable[str] = EVENT_NAMES) -> NewWebhook:
        """Its `secret` is given only this once."""
        return self.call(NewWebhook, "POST", "/v1/webhooks", {"url": url, "events": list(events)})

    def webhooks(self) -> tuple[Webhook, ...]:
        return self.call(Webhooks, "GET", "/v1/webhooks").webhooks

    def remove_webhook(self, webhook_id: str) -> None:
        self.request("DELETE", f"/v1/webhooks/{segment(webhook_id)}")

    def test_webhook(self, webhook_id: str) -> Delivery:
        return self.call(Delivery, "POST", f"/v1/webhooks/{segment(webhook_id)}/test")

    def deliveries(self, webhook_id: str, limit: int | None = None) -> tuple[Delivery, ...]:
        """Newest first."""
        return self.call(Deliveries, "GET", f"/v1/webhooks/{segment(webhook_id)}/deliveries", limit=limit).deliveries

    def retry_delivery(self, webhook_id: str, event_id: str) -> Delivery:
        return self.call(Delivery, "POST", f"/v1/webhooks/{segment(webhook_id)}/deliveries/{segment(event_id)}/retry")
