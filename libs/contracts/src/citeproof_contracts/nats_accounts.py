"""The NATS accounts and permissions that confine a tenant to its own subjects.

Permissions alone would leave `_INBOX.>` common to all, and with it every reply. An account for each tenant keeps those
apart too, with no special setting in the tenant's client.
"""

from collections.abc import Mapping

from citeproof_contracts.events import OUTCOME_EVENTS, RunRequested, tenant_subject

SERVICES = "_services"
OUTCOMES = "CITEPROOF_OUTCOMES"


def password_variable(user: str) -> str:
    """Return the environment variable from which nats-server reads a user's password."""
    # No tenant's id has capitals, so no two users share a variable.
    return "$NATS_SERVICES_PASSWORD" if user == SERVICES else f"$NATS_PASSWORD_{user.replace('-', 'X')}"


def _shared_subjects(tenant: str) -> list[tuple[str, str]]:
    """Return the subjects that a tenant's account imports from the services' account.

    A tenant may send requests, receive its outcomes live, and pull them from the durable consumer named after it.
    """
    return [
        ("service", tenant_subject(tenant, RunRequested.name)),
        ("service", f"$JS.API.CONSUMER.INFO.{OUTCOMES}.{tenant}"),
        ("service", f"$JS.API.CONSUMER.MSG.NEXT.{OUTCOMES}.{tenant}"),
        ("service", f"$JS.ACK.{OUTCOMES}.{tenant}.>"),
        # Newer servers put a domain and an account hash first.
        ("service", f"$JS.ACK.*.*.{OUTCOMES}.{tenant}.>"),
        *(("stream", tenant_subject(tenant, event.name)) for event in OUTCOME_EVENTS),
    ]


def _account(tenant: str, password: str) -> str:
    publish = ", ".join(f'"{subject}"' for kind, subject in _shared_subjects(tenant) if kind == "service")
    imports = "\n".join(
        f'      {{ {kind}: {{ account: {SERVICES}, subject: "{subject}" }} }}'
        for kind, subject in _shared_subjects(tenant)
    )
    return f"""  "{tenant}": {{
    users: [{{
      user: "{tenant}", password: {password}
      permissions: {{ publish: [{publish}], subscribe: ["{tenant_subject(tenant, ">")}", "_INBOX.>"] }}
    }}]
    imports: [
{imports}
    ]
  }}
"""


def configuration(services_password: str, tenants: Mapping[str, str]) -> str:
    """Return the `accounts` block of nats-server's configuration. Each password is quoted, or a `$VARIABLE`."""
    replies = {"service": ", response_type: stream", "stream": ""}
    exports = "\n".join(
        f'      {{ {kind}: "{subject}", accounts: ["{tenant}"]{replies[kind] if "NEXT" in subject else ""} }}'
        for tenant in tenants
        for kind, subject in _shared_subjects(tenant)
    )
    return f"""accounts: {{
  {SERVICES}: {{
    jetstream: enabled
    users: [{{ user: {SERVICES}, password: {services_password} }}]
    exports: [
{exports}
    ]
  }}
{"".join(_account(tenant, password) for tenant, password in tenants.items())}}}
"""
