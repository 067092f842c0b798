"""Market reports, store exports, and decisions and proposals on SWOT items."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from citeproof_client.api import path_segment
from citeproof_client.files import Location
from citeproof_client.runs import Runs
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.exports import EXPORT_BYTES, Export, ExportKind
from citeproof_contracts.items import Item, Proposal
from citeproof_contracts.report import Report

_CHUNK = 1 << 20
_PAGE = 200


class _Chunks:
    """A file as a request body, which rewinds when the request is retried."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file

    def __iter__(self) -> Iterator[bytes]:
        self._file.seek(0)
        while chunk := self._file.read(_CHUNK):
            yield chunk


class Market(Runs):
    def industry(self, topic: str, **options: Any) -> Report:
        return self.run("industry", topic=topic, **options)

    def xray(self, url: str, **options: Any) -> Report:
        return self.run("xray", url=url, **options)

    def swot(self, **options: Any) -> Report:
        """Run a SWOT and return its report. Each export, such as `orders`, is a `Path`, an export's id or `latest`."""
        files = {kind: path for kind in ExportKind if isinstance(path := options.get(kind), Path)}
        return self.run(
            "swot", **options | {kind.value: self.send_export(kind, path).export_id for kind, path in files.items()}
        )

    def send_export(
        self, kind: str, location: Location, *, dates: str | None = None, decimal: str | None = None
    ) -> Export:
        """Upload a store export, which becomes the latest of its kind.

        `dates` and `decimal` give the formats of a file whose dates or amounts are ambiguous.
        """
        path = Path(location).expanduser()
        query = {"kind": kind, "name": path.name.encode(errors="replace").decode(), "dates": dates, "decimal": decimal}
        try:
            if path.stat().st_size > EXPORT_BYTES:
                raise CiteproofError(Code.INPUT_TOO_LARGE, f"is over the limit of {EXPORT_BYTES // 10**9} GB")
            with path.open("rb") as file:
                content = _Chunks(file) if file.seekable() else file.read()
                return Export.model_validate_json(
                    self.request("POST", "/v1/exports", content=content, params=query).content
                )
        except OSError as error:
            raise CiteproofError(Code.INVALID_INPUT, f"{location}: {error.strerror}") from None
        except CiteproofError as error:
            raise CiteproofError(error.code, f"{location}: {error.message}") from None

    def breakdown_csv(self, run_id: str, key: str) -> bytes:
        """Return the rows behind a signal as CSV. `key` is the signal's `breakdown`."""
        return self.request("GET", f"/v1/reports/{path_segment(run_id)}/breakdowns/{path_segment(key)}").content

    def items(self, run_id: str) -> list[Item]:
        """Return a SWOT's items with their current decisions."""
        return [Item(**item) for item in self.request("GET", f"/v1/runs/{path_segment(run_id)}/items").json()]

    def decide(
        self, run_id: str, item_ref: str, choice: str | None, reason: str | None = None, *, replace: bool = False
    ) -> Item:
        """Record a decision on an item. `choice` is `accepted`, `dismissed` or `actioned`; None withdraws it.

        Another user's decision is a `conflict`, unless `replace` is true.
        """
        path = f"/v1/runs/{path_segment(run_id)}/items/{path_segment(item_ref)}/decision"
        method, body = ("PUT", {"choice": choice, "reason": reason}) if choice else ("DELETE", None)
        query = {"seen": "any" if replace else None}
        return Item.model_validate_json(self.request(method, path, body, params=query).content)

    def propose(self, run_id: str, item_ref: str, action: str | None = None) -> Proposal:
        return self.call(Proposal, "POST", "/v1/proposals", {"run_id": run_id, "item_ref": item_ref, "action": action})

    def proposals(self, status: str | None = None) -> Iterator[Proposal]:
        """Yield proposals, newest first."""
        query = {"status": status, "limit": _PAGE}
        while page := self.request("GET", "/v1/proposals", params=query).json():
            yield from (Proposal(**proposal) for proposal in page)
            query["after"] = page[-1]["proposal_id"]

    def rule_on(self, proposal_id: str, *, approved: bool, reason: str | None = None) -> Proposal:
        """Approve or reject a proposal."""
        ruling = {"approved": approved, "reason": reason}
        return self.call(Proposal, "POST", f"/v1/proposals/{path_segment(proposal_id)}/ruling", ruling)

    def withdraw(self, proposal_id: str, reason: str | None = None) -> Proposal:
        """Take back a proposal of your own that is still open."""
        return self.call(Proposal, "POST", f"/v1/proposals/{path_segment(proposal_id)}/withdrawal", {"reason": reason})
