"""A SWOT's items and strategies, what users decide about them, and the proposals that they become."""

from datetime import datetime
from decimal import Decimal
from typing import Annotated, Self

from pydantic import Field, model_validator

from citeproof_contracts.claims import Confidence
from citeproof_contracts.signals import Comparator
from citeproof_contracts.values import HAS_WORDS, ONE_LINE, CaseInsensitiveEnum, Value

Remark = Annotated[str, Field(max_length=1_000), ONE_LINE, HAS_WORDS]


class Quadrant(CaseInsensitiveEnum):
    """A SWOT quadrant. Its value is also the key of its section."""

    STRENGTHS = "strengths"
    WEAKNESSES = "weaknesses"
    OPPORTUNITIES = "opportunities"
    THREATS = "threats"

    @property
    def letter(self) -> str:
        return self.value[0].upper()

    @property
    def internal(self) -> bool:
        return self in (Quadrant.STRENGTHS, Quadrant.WEAKNESSES)

    @property
    def favourable(self) -> bool:
        return self in (Quadrant.STRENGTHS, Quadrant.OPPORTUNITIES)


class Tows(CaseInsensitiveEnum):
    SO = "SO"
    ST = "ST"
    WO = "WO"
    WT = "WT"


class Choice(CaseInsensitiveEnum):
    ACCEPTED = "accepted"
    DISMISSED = "dismissed"
    ACTIONED = "actioned"


class DecisionRequest(Value):
    choice: Choice
    reason: Remark | None = None

    @model_validator(mode="after")
    def _dismissal_has_a_reason(self) -> Self:
        if self.choice is Choice.DISMISSED and not self.reason:
            raise ValueError("a dismissal needs a `reason`")
        return self


class Decision(DecisionRequest):
    run_id: str = Field(description="The report on which it was made.")
    user_id: str | None
    decided_at: datetime


class StoredDecision(Decision):
    """A stored decision, with the evidence that it was made on."""

    evidence_hash: str
    quadrant: Quadrant
    basis: dict[str, Decimal | None]


class ProposalStatus(CaseInsensitiveEnum):
    RECOMMENDED = "recommended"
    PENDING = "pending"
    APPROVED = "approved"
    REJECTED = "rejected"
    WITHDRAWN = "withdrawn"


class ProposalRequest(Value):
    run_id: Annotated[str, Field(max_length=100), ONE_LINE]
    item_ref: Annotated[str, Field(max_length=100), ONE_LINE]
    action: Remark | None = Field(default=None, description="Default: the item's advice.")


class ApprovalDecision(Value):
    """The answer to an approval request."""

    approved: bool
    reason: Remark | None = None


class Withdrawal(Value):
    reason: Remark | None = None


class Proposal(Value):
    proposal_id: str
    run_id: str
    item_ref: str
    evidence_hash: str
    store: str = Field(default="", description="The store's name, if the SWOT gave one.")
    finding: str = Field(default="", description="The item's title and sentence.")
    action: str
    status: ProposalStatus
    requested_by: str
    created_at: datetime
    decided_by: str | None = None
    decided_at: datetime | None = None
    reason: str | None = None

    @property
    def open(self) -> bool:
        return self.status in (ProposalStatus.RECOMMENDED, ProposalStatus.PENDING)


class Item(Value):
    ref: str = Field(description="Such as `W1`, within its report.")
    quadrant: Quadrant
    title: str = Field(description="A few words, by code.")
    text: str = Field(description="The sentence that the guard kept.")
    claim_refs: tuple[str, ...]
    comparator: Comparator | None = None
    confidence: Confidence
    advice: str = Field(description="What to do about it, by code. It asserts nothing.")
    evidence_hash: str
    basis: dict[str, Decimal | None] = Field(description="What the hash covers, before rounding.")
    theme: str = Field(default="", description="Items with one theme are paired first in strategies.")
    decision: Decision | None = None
    proposal: Proposal | None = Field(default=None, description="Its open proposal, else its newest. Never published.")

    @property
    def dismissed(self) -> bool:
        return self.decision is not None and self.decision.choice is Choice.DISMISSED


class Strategy(Value):
    tows: Tows
    item_refs: tuple[str, str]
    text: str
    confidence: Confidence
