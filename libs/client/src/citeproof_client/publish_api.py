"""The publish service's routes: report exports, webhooks and sign-in links."""

from collections.abc import Iterable

from citeproof_client.api import Api, path_segment
from citeproof_contracts.bundle import SigningKey, SigningKeys
from citeproof_contracts.webhooks import EVENT_NAMES, Deliveries, Delivery, NewWebhook, Webhook, Webhooks


class PublishApi(Api):
    def export(self, run_id: str, format: str = "md", *, with_documents: bool = False) -> bytes:
        """Return the report as `md`, `html`, `json`, `csv`, `docx`, `pdf`, `bundle` or `claimreview`."""
        query = {"format": format, "with_documents": with_documents or None}
        return self.request("GET", f"/v1/reports/{path_segment(run_id)}/export", params=query).content

    def reviewed_file(self, run_id: str, original: bytes | None = None) -> bytes:
        """Return a checked draft's Word file with comments and tracked changes. With no `original`, make a new one."""
        return self.request("POST", "/v1/reviewed-files", content=original, params={"run_id": run_id}).content

    def signing_keys(self) -> tuple[SigningKey, ...]:
        """Return the public keys of the deployment's bundles, the current one first."""
        return self.call(SigningKeys, "GET", "/v1/signing-keys").keys

    def sign_in_link(self) -> str:
        """Return a link that signs one browser in to the web page. It expires in 15 minutes."""
        return str(self.request("POST", "/v1/sign-in-links").json()["url"])

    def add_webhook(
        self, url: str, events: Iterable[str] = EVENT_NAMES, *, include_private: bool = False
    ) -> NewWebhook:
        """Add a webhook. Its `secret` is returned only by this call."""
        request = {"url": url, "events": list(events), "include_private": include_private}
        return self.call(NewWebhook, "POST", "/v1/webhooks", request)

    def webhooks(self) -> tuple[Webhook, ...]:
        return self.call(Webhooks, "GET", "/v1/webhooks").webhooks

    def remove_webhook(self, webhook_id: str) -> None:
        self.request("DELETE", f"/v1/webhooks/{path_segment(webhook_id)}")

    def test_webhook(self, webhook_id: str) -> Delivery:
        return self.call(Delivery, "POST", f"/v1/webhooks/{path_segment(webhook_id)}/test")

    def deliveries(self, webhook_id: str, limit: int | None = None) -> tuple[Delivery, ...]:
        """Return a webhook's deliveries, newest first."""
        return self.call(
            Deliveries, "GET", f"/v1/webhooks/{path_segment(webhook_id)}/deliveries", limit=limit
        ).deliveries

    def retry_delivery(self, webhook_id: str, event_id: str) -> Delivery:
        return self.call(
            Delivery, "POST", f"/v1/webhooks/{path_segment(webhook_id)}/deliveries/{path_segment(event_id)}/retry"
        )
