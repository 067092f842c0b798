"""A tenant of its own on the session's stack, with a user of each role."""

import httpx

from citeproof_client import Client
from tests.support.backends import Backend, key_of
from tests.support.command import Command

ROLES = {"root": "admin", "ann": "member", "ben": "member", "vera": "viewer", "walt": "viewer"}


class Team:
    def __init__(self, citeproof, tenant):
        self.tenant, self.url = tenant, citeproof.variables["CITEPROOF_URL"]
        self.database = Backend(citeproof.database_url, None)
        self.database.sql("INSERT INTO tenants (id, plan) VALUES (%s, 'local')", tenant)
        for user, role in ROLES.items():
            self.database.add_user(tenant, user)
            self.database.sql("UPDATE users SET role = %s WHERE tenant_id = %s AND id = %s", role, tenant, user)
            setattr(self, user, Client(self.url, key_of(tenant, user)))
        self._http = httpx.Client(base_url=self.url, trust_env=False, timeout=60)

    def command(self, user):
        return Command(CITEPROOF_URL=self.url, CITEPROOF_API_KEY=key_of(self.tenant, user))

    def send(self, user, method, path, body=None, **headers):
        """Send a request as a user or, with None, with no key."""
        key = {"Authorization": f"Bearer {key_of(self.tenant, user)}"} if user else {}
        return self._http.request(method, path, headers=key | headers, json=None if method == "GET" else body)
