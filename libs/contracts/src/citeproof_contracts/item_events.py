"""What a tenant's apps hear about items and proposals. citeproof itself changes nothing in a store."""

from citeproof_contracts.events import Payload
from citeproof_contracts.items import Choice, ProposalStatus


class ItemDecided(Payload):
    name = "item.decided"
    run_id: str
    item_ref: str
    evidence_hash: str
    choice: Choice
    user_id: str | None


class ProposalCreated(Payload):
    name = "proposal.created"
    proposal_id: str
    run_id: str
    item_ref: str
    status: ProposalStatus
    requested_by: str


class ProposalDecided(ProposalCreated):
    name = "proposal.decided"
    decided_by: str


ITEM_EVENTS = (ItemDecided, ProposalCreated, ProposalDecided)
