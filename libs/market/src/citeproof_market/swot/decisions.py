"""Evidence hashes, carrying users' decisions over to later reports, and the rules for approving proposals."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from decimal import ROUND_HALF_UP, Context, Decimal

from citeproof_contracts.claims import Claim, Confidence
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.items import (
    ApprovalDecision,
    Choice,
    Decision,
    Item,
    Proposal,
    ProposalStatus,
    Quadrant,
    StoredDecision,
)
from citeproof_contracts.signals import Signal
from citeproof_market.signals.formatting import format_day, upper_first
from citeproof_market.signals.measures import name_key
from citeproof_market.thresholds import DECISION_TOLERANCE

Basis = dict[str, Decimal | None]

_NAMES = ": names "
_TWO_DIGITS = Context(prec=2, rounding=ROUND_HALF_UP)


def evidence_basis(claims: Iterable[Claim], signals: Mapping[str, Signal]) -> Basis:
    """Return the claims' fingerprints: a map from what each is about to its value. `signals` are keyed by claim ref.

    A signal's wording and dates are left out, since they change with every export. The products that it names count.
    """
    basis: Basis = {}
    for claim in claims:
        if signal := signals.get(claim.ref):
            about = f"{signal.subject}: {signal.key}"
            basis |= {about: signal.value} | {f"{about}: {name}": value for name, value in signal.comparisons.items()}
            basis |= dict.fromkeys(f"{about}{_NAMES}{name_key(name)}" for name in signal.names)
        elif figure := claim.figure:
            about = f"{figure.subject}: {figure.metric} in {figure.unit}, {figure.period}".casefold()
            # Two sources' figures for one thing are two fingerprints.
            basis[f"{about}: {min((item.origin or '' for item in claim.evidence), default='')}"] = figure.value
        else:
            basis[" ".join(claim.statement.casefold().split())] = None
    return basis


def evidence_hash(quadrant: Quadrant, basis: Basis) -> str:
    """Hash an item's quadrant and basis, with values rounded to two significant digits."""
    rounded = {
        about: None if value is None else f"{_TWO_DIGITS.normalize(value) + 0:f}" for about, value in basis.items()
    }
    return hashlib.sha256(json.dumps([quadrant, rounded], sort_keys=True).encode()).hexdigest()[:32]


def decision_applies(decided: StoredDecision, item: Item) -> bool:
    """Return whether an earlier decision applies to `item`: the hashes match, or the values have barely changed.

    Values are compared too because close ones, such as 12.4 and 12.5, can round differently and so hash differently.
    The item may name fewer products than were decided on, but no other.
    """
    if decided.evidence_hash == item.evidence_hash:
        return True
    basis = {about: value for about, value in decided.basis.items() if _NAMES not in about or about in item.basis}
    if decided.quadrant is not item.quadrant or basis.keys() != item.basis.keys():
        return False
    return all(_within_tolerance(then, item.basis[about]) for about, then in basis.items())


def _within_tolerance(then: Decimal | None, now: Decimal | None) -> bool:
    return then is now if then is None or now is None else abs(now - then) <= abs(then) * DECISION_TOLERANCE


def with_inherited_decision(item: Item, decisions: Sequence[StoredDecision]) -> Item:
    """Return the item with the newest decision that applies to it. `decisions` must be ordered newest first."""
    applicable = (Decision(**dict(decided)) for decided in decisions if decision_applies(decided, item))
    return item.replace(decision=next(applicable, None))


def with_current_state(item: Item, decisions: Sequence[StoredDecision], proposals: Iterable[Proposal]) -> Item:
    """Return the item with its decision, and with its open proposal or else its newest."""
    own = (proposal for proposal in proposals if proposal.evidence_hash == item.evidence_hash)
    proposal = max(own, key=lambda each: (each.open, each.created_at), default=None)
    return with_inherited_decision(item, decisions).replace(proposal=proposal)


def require_decision_seen(item: Item, seen: datetime | str | None, user_id: str | None, choice: Choice | None) -> None:
    """Raise if `choice` would replace a decision that the user has not seen.

    `seen` is the time of the decision that they saw, "none" or "any". Without it, they may replace only their own
    decision, or record that an accepted item has been actioned.
    """
    current = item.decision
    if seen is None:
        if current and current.user_id != user_id and (current.choice, choice) != (Choice.ACCEPTED, Choice.ACTIONED):
            how = "give `--replace` (`seen=any` over HTTP) to replace it"
            message = f"another user has decided on {item.ref}; {how}. {describe_decision(current)}"
            raise CiteproofError(Code.CONFLICT, message)
    elif seen not in ("any", current.decided_at if current else "none"):
        now = describe_decision(current) if current else "Reopened"
        raise CiteproofError(Code.CONFLICT, f"{item.ref} has changed since you loaded it, so reload first. {now}")


def describe_decision(decision: Decision) -> str:
    """Return who decided what, when and why, such as "Dismissed by ann on 2 July 2026: Seasonal"."""
    return _describe(decision.choice, decision.user_id, decision.decided_at, decision.reason)


def describe_proposal(proposal: Proposal) -> str:
    """Return who proposed what, and how that ended."""
    proposed = _describe("proposed", proposal.requested_by, proposal.created_at, proposal.action).rstrip(".")
    if proposal.decided_at is None:
        return f"{proposed}. {upper_first(proposal.status)}"
    return f"{proposed}. {_describe(proposal.status, proposal.decided_by, proposal.decided_at, proposal.reason)}"


def _describe(done: str, user_id: str | None, when: datetime, reason: str | None) -> str:
    who, why = f" by {user_id}" if user_id else "", f": {reason}" if reason else ""
    return f"{upper_first(done)}{who} on {format_day(when.astimezone(UTC))}{why}"


def initial_proposal_status(item: Item) -> ProposalStatus:
    """Return the status of a new proposal for `item`. Raises if the item was dismissed."""
    if item.dismissed:
        raise CiteproofError(Code.INVALID_INPUT, f"item_ref: {item.ref} was dismissed; reopen or accept it first")
    return ProposalStatus.RECOMMENDED if item.confidence is Confidence.LOW else ProposalStatus.PENDING


def apply_ruling(proposal: Proposal, ruling: ApprovalDecision, user_id: str | None, now: datetime) -> Proposal:
    """Return the proposal approved or rejected. Raises unless it is pending and another user requested it."""
    if proposal.status is not ProposalStatus.PENDING:
        raise CiteproofError(Code.FORBIDDEN, f"this proposal is {proposal.status}, and only a pending one is decided")
    if user_id in (None, proposal.requested_by):
        raise CiteproofError(Code.FORBIDDEN, "a proposal is decided by a user other than the one who requested it")
    status = ProposalStatus.APPROVED if ruling.approved else ProposalStatus.REJECTED
    return proposal.replace(status=status, decided_by=user_id, decided_at=now, reason=ruling.reason)


def require_not_dismissed(item: Item) -> None:
    """Raise if the item is dismissed, since acting on it may then not be approved."""
    if item.dismissed and item.decision:
        message = f"its item must be reopened before this is approved. {describe_decision(item.decision)}"
        raise CiteproofError(Code.CONFLICT, message)


def withdrawn(proposal: Proposal, user_id: str | None, now: datetime, reason: str | None) -> Proposal:
    """Return the proposal withdrawn. Raises unless it is still open."""
    if not proposal.open:
        raise CiteproofError(Code.CONFLICT, f"this proposal is already {proposal.status}")
    return proposal.replace(status=ProposalStatus.WITHDRAWN, decided_by=user_id, decided_at=now, reason=reason)
