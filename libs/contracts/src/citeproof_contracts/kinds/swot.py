"""`swot`: a store's strengths, weaknesses, opportunities and threats."""

from typing import Self

from pydantic import Field, model_validator

from citeproof_contracts.exports import ExportId, ExportKind
from citeproof_contracts.kinds.scope import Input
from citeproof_contracts.runs import Stage
from citeproof_contracts.signals import Currency, ShortText, Signal


class SwotInput(Input):
    kind = "swot"
    stages = (Stage.COLLECT, Stage.VERIFY, Stage.SYNTHESIZE, Stage.PUBLISH)

    store: ShortText | None = Field(default=None, description="The store's name, for the title.")
    orders: ExportId | None = Field(
        default=None, description="Like the next four, an id from `POST /v1/exports`, or `latest`."
    )
    products: ExportId | None = None
    inventory: ExportId | None = None
    reviews: ExportId | None = None
    competitors: ExportId | None = None
    currency: Currency | None = Field(default=None, description="Of prices that name none. Default: the orders'.")
    signals: tuple[Signal, ...] = Field(default=(), max_length=200)
    reports: tuple[ShortText, ...] | None = Field(
        default=None, max_length=20, description="Run ids. Default: the latest industry reports and X-Rays."
    )

    @model_validator(mode="after")
    def _reads_only_the_store(self) -> Self:
        if self.web or self.urls or self.uploads or self.documents:
            raise ValueError("a swot reads exports, signals and earlier reports, not the web or documents")
        if len({(signal.subject, signal.key) for signal in self.signals}) < len(self.signals):
            raise ValueError("two `signals` have the same subject and key")
        return self

    @property
    def title(self) -> str:
        return f"SWOT of {self.store or 'the store'}"

    @property
    def needs_documents(self) -> bool:
        return False

    @property
    def exports(self) -> dict[ExportKind, str]:
        return {kind: export_id for kind in ExportKind if (export_id := getattr(self, kind))}
