"""Users, keys and the audit log."""

from collections.abc import Iterator

from citeproof_client.api import Api, path_segment
from citeproof_contracts.access import AuditEntry, AuditPage, Key, Keys, User, Users


class Team(Api):
    def me(self) -> User:
        """Return the user whose key this is."""
        return self.call(User, "GET", "/v1/me")

    def users(self) -> tuple[User, ...]:
        return self.call(Users, "GET", "/v1/users").users

    def set_role(self, user_id: str, role: str) -> User:
        """Make a user a `viewer`, a `member` or an `admin`, adding the user if new."""
        return self.call(User, "PUT", f"/v1/users/{path_segment(user_id)}", {"role": role})

    def api_keys(self) -> tuple[Key, ...]:
        """Return your own keys or, for an admin, everyone's."""
        return self.call(Keys, "GET", "/v1/keys").keys

    def revoke_key(self, key_id: str) -> None:
        self.request("DELETE", f"/v1/keys/{path_segment(key_id)}")

    def audit_log(self, user: str | None = None, action: str | None = None) -> Iterator[AuditEntry]:
        """Yield the audit log's entries, newest first, fetching pages as needed. `action` may be a prefix."""
        after = None
        while True:
            found = self.call(AuditPage, "GET", "/v1/audit-log", after=after, user=user, action=action, limit=500)
            yield from found.entries
            if not (after := found.next):
                return
