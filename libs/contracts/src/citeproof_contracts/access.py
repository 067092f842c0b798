"""Users, their roles and keys, who may read a collection, and the audit log."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated

from pydantic import Field

from citeproof_contracts.values import CaseInsensitiveEnum, RequestModel, Value

USER_ID = r"^[\w.@+'-]{1,200}$"
MAX_OWN_KEY_DAYS = 90

UserId = Annotated[str, Field(pattern=USER_ID)]


class Role(CaseInsensitiveEnum):
    """A viewer reads. A member also runs and adds, and removes what they added. An admin does everything."""

    VIEWER = "viewer"
    MEMBER = "member"
    ADMIN = "admin"

    def includes(self, other: "Role") -> bool:
        """Return whether this role may do all that `other` may."""
        return list(Role).index(self) >= list(Role).index(other)

    @property
    def with_article(self) -> str:
        return f"an {self}" if self is Role.ADMIN else f"a {self}"


class User(Value):
    tenant_id: str
    user_id: str
    role: Role


class Users(Value):
    users: tuple[User, ...]


class RoleChange(RequestModel):
    role: Role


class KeyOrigin(CaseInsensitiveEnum):
    """Who made a key. The browser sessions of a single sign-on stand on a key whose secret nobody has."""

    OPERATOR = "operator"
    USER = "user"
    SINGLE_SIGN_ON = "single-sign-on"


class Key(Value):
    id: str = Field(description="It names the key, and is no secret.")
    user_id: str
    role: Role
    origin: KeyOrigin
    created_at: datetime
    expires_at: datetime | None
    revoked_at: datetime | None


class NewKey(Key):
    key: str = Field(description="It is shown only this once.")


class Keys(Value):
    keys: tuple[Key, ...]


class KeyRequest(RequestModel):
    days: int = Field(default=30, ge=1, le=MAX_OWN_KEY_DAYS, description="How long the key works.")


class CollectionAccess(Value):
    users: Annotated[tuple[UserId, ...], Field(max_length=1_000)] | None = Field(
        description="The only users, besides admins, who see the collection and its reports. Null: everyone."
    )


class Action(StrEnum):
    """What an entry of the audit log records."""

    SIGNED_IN = "session.started"
    SIGNED_OUT = "session.ended"
    SIGN_IN_REFUSED = "session.refused"
    KEY_REFUSED = "key.refused"
    REQUEST_REFUSED = "request.refused"
    KEY_CREATED = "key.created"
    KEY_REVOKED = "key.revoked"
    ROLE_SET = "user.role_set"
    ACCESS_CHANGED = "collection.access_changed"
    COLLECTION_RENAMED = "collection.renamed"
    COLLECTION_DELETED = "collection.deleted"
    DOCUMENT_DELETED = "document.deleted"
    DOCUMENT_EXPORTED = "document.exported"
    RUN_DELETED = "run.deleted"
    REPORT_EXPORTED = "report.exported"
    SCHEDULE_DELETED = "schedule.deleted"
    ITEM_DECIDED = "item.decided"
    PROPOSAL_DECIDED = "proposal.decided"
    WEBHOOK_CREATED = "webhook.created"
    WEBHOOK_DELETED = "webhook.deleted"
    TENANT_EXPORTED = "tenant.exported"
    TENANT_ERASED = "tenant.erased"
    SIGNING_KEY_CREATED = "signing_key.created"
    SIGNING_KEY_REVOKED = "signing_key.revoked"


class AuditEntry(Value):
    at: datetime
    user: str | None = Field(description="Null for the operator, for citeproof itself and for an unknown caller.")
    action: str
    target: str = Field(description="An id, or a collection's name. Never a title, a file name or document text.")
    detail: str = ""


class AuditPage(Value):
    entries: tuple[AuditEntry, ...]
    next: str | None
