"""The caller on whose behalf something is done."""

from dataclasses import dataclass

from citeproof_contracts.access import KeyOrigin, Role
from citeproof_contracts.errors import CiteproofError, Code


@dataclass(frozen=True)
class Principal:
    """A user or, with no `user_id`, an app that asks by event, the operator, or citeproof itself.

    `hidden` holds the ids of the private collections that they may not use. The functions in `accounts` fill it in.
    """

    tenant_id: str
    user_id: str | None = None
    role: Role = Role.MEMBER
    key_id: str | None = None
    key_origin: KeyOrigin | None = None
    requests_per_minute: int | None = None
    hidden: frozenset[str] = frozenset()

    @property
    def is_admin(self) -> bool:
        return self.role is Role.ADMIN

    @property
    def may_write(self) -> bool:
        return self.role.includes(Role.MEMBER)

    def owns(self, owner_id: str | None) -> bool:
        """Return whether this caller may change what `owner_id` added. What has no owner is the admins'."""
        return self.is_admin or (self.may_write and owner_id is not None and owner_id == self.user_id)

    def require_role(self, role: Role) -> None:
        if not self.role.includes(role):
            message = f"this needs the role `{role}`, and {self.user_id} is {self.role.with_article}"
            raise CiteproofError(Code.FORBIDDEN, message)

    def require_owner(self, owner_id: str | None, to_do: str) -> None:
        """Raise unless `owns(owner_id)`. `to_do` ends the sentence "only ann or an admin may ..."."""
        if not self.owns(owner_id):
            raise CiteproofError(Code.FORBIDDEN, f"only {f'{owner_id} or ' if owner_id else ''}an admin may {to_do}")
