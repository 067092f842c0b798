"""The settings of single sign-on, and the role that they give to a person's groups."""

import re
from collections.abc import Collection
from typing import NamedTuple, Self

from pydantic import Field, SecretStr, field_validator, model_validator

from citeproof_contracts.access import Role
from citeproof_runtime.settings import EnvironmentSettings

EVERYONE = "*"
_ISSUER = re.compile(r"https://[^/?#\s]+(/[^?#\s]*)?|http://(localhost|127\.0\.0\.1|\[::1\])(:[0-9]+)?(/[^?#\s]*)?")
_GRANT = re.compile(rf"([a-z0-9][a-z0-9_-]*):((?i:{'|'.join(Role)}))\s*=\s*(.+)")
# A group's own name may hold commas, as a directory's `CN=Staff,OU=Groups` does.
_BETWEEN_GRANTS = re.compile(r"\s*[,;\n]\s*(?=[\w-]+:\w+\s*=)")


class Grant(NamedTuple):
    tenant_id: str
    role: Role
    group: str


def parse_grants(text: str) -> list[Grant]:
    grants = []
    for number, part in enumerate(_BETWEEN_GRANTS.split(text.strip(",; \n")), 1):
        if not (found := _GRANT.fullmatch(part)):
            raise ValueError(f"entry {number} is not TENANT:ROLE=GROUP, with the role viewer, member or admin")
        grants.append(Grant(found[1], Role(found[2]), found[3]))
    return grants


class OidcSettings(EnvironmentSettings):
    oidc_issuer: str | None = Field(
        default=None, description="The OpenID Connect provider's issuer URL. It turns [single sign-on](sign-in.md) on."
    )
    oidc_client_id: str | None = Field(default=None, description="citeproof's client id at the provider.")
    oidc_client_secret: SecretStr | None = Field(default=None, description="That client's secret, if it has one.")
    oidc_roles: str | None = Field(
        default=None,
        description="Who gets which role, as `TENANT:ROLE=GROUP`, joined by commas. The group `*` is everyone.",
    )
    oidc_scopes: str = Field(default="openid email profile", description="The scopes to ask for.")
    oidc_user_claim: str = Field(default="email", description="The claim that becomes the user's name.")
    oidc_groups_claim: str = Field(
        default="groups", description="The claim that lists the groups. Dots lead into an object."
    )

    @field_validator("oidc_issuer")
    @classmethod
    def _is_secure(cls, issuer: str | None) -> str | None:
        if issuer and not _ISSUER.fullmatch(issuer):
            raise ValueError("must be an https URL, or an http one on loopback")
        return issuer and issuer.removesuffix("/.well-known/openid-configuration")

    @field_validator("oidc_roles")
    @classmethod
    def _can_be_read(cls, roles: str | None) -> str | None:
        if roles:
            parse_grants(roles)
        return roles

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        needed = {"ISSUER": self.oidc_issuer, "CLIENT_ID": self.oidc_client_id, "ROLES": self.oidc_roles}
        if any(needed.values()) and (missing := [name for name, value in needed.items() if not value]):
            raise ValueError(f"single sign-on also needs {' and '.join(f'CITEPROOF_OIDC_{name}' for name in missing)}")
        return self

    def grant_for(self, groups: Collection[str]) -> Grant | None:
        """Return the highest role that these groups have in the first tenant where they have any."""
        met = [grant for grant in parse_grants(self.oidc_roles or "") if grant.group in (*groups, EVERYONE)]
        in_first = [grant for grant in met if grant.tenant_id == met[0].tenant_id]
        return max(in_first, key=lambda grant: list(Role).index(grant.role), default=None)
