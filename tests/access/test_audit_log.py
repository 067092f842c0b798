import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx
import pytest
from sqlalchemy import exc, text

from citeproof_cli.administration.keys import expiry
from citeproof_client import Client
from citeproof_contracts.errors import CiteproofError
from citeproof_contracts.services import SERVICES
from tests.support.team import Team

SHOP = Path(__file__).parents[2] / "examples" / "swot"
NOW = datetime(2030, 1, 1, tzinfo=UTC)


@pytest.fixture(scope="module")
def team(citeproof):
    return Team(citeproof, "audited")


def entries(team, **which):
    return [(entry.user, entry.action, entry.target) for entry in team.root.audit_log(**which)][::-1]


def test_it_records_who_did_what_and_no_document_text(team, tmp_path):
    (tmp_path / "Skarn.md").write_text("# Skarn\n\nThe Skarn vault holds gold.")
    (added,) = team.ann.add(tmp_path / "Skarn.md", collection="vault")
    swot = team.ann.swot(
        store="Skarn", products=SHOP / "products.csv", inventory=SHOP / "inventory.csv", currency="USD"
    )
    run_id, ref, key_id = swot.run_id, swot.items[0].ref, team.vera.api_keys()[0].id
    httpx.get(team.vera.sign_in_link(), trust_env=False)
    team.vera.export(run_id, "csv")
    team.vera.original(added.document_id)
    proposal_id = team.ann.propose(run_id, ref, "Close Skarn").proposal_id
    team.ann.decide(run_id, ref, "dismissed", "Skarn is fine")
    team.ann.share_collection("vault", ["vera"])
    for _ in range(2):
        team.send("vera", "DELETE", "/v1/collections/vault")
    team.root.set_role("vera", "member")
    team.ann.remove_document(added.document_id, "vault")
    team.ann.remove_collection("vault")

    assert list(dict.fromkeys(entries(team))) == [
        ("vera", "session.started", key_id),
        ("vera", "report.exported", run_id),
        ("vera", "document.exported", added.document_id),
        ("ann", "proposal.decided", proposal_id),
        ("ann", "item.decided", run_id),
        ("ann", "collection.access_changed", "vault"),
        ("vera", "request.refused", "DELETE /v1/collections/{name}"),
        ("root", "user.role_set", "vera"),
        ("ann", "document.deleted", added.document_id),
        ("ann", "collection.deleted", "vault"),
    ]
    assert entries(team, user="ann", action="collection.del") == [("ann", "collection.deleted", "vault")]
    whole = team.send("root", "GET", "/v1/audit-log").json()
    first = team.send("root", "GET", "/v1/audit-log?limit=4").json()
    rest = team.send("root", "GET", f"/v1/audit-log?after={first['next']}").json()
    assert (first["entries"] + rest["entries"], rest["next"]) == (whole["entries"], None)
    assert "Skarn" not in json.dumps(whole)


def test_an_admin_cannot_lock_themselves_out(team):
    own = next(key.id for key in team.root.api_keys() if key.user_id == "root")
    assert team.send("root", "DELETE", f"/v1/keys/{own}").status_code == 400


def test_a_key_expires_with_its_sessions_and_a_flood_of_refusals_is_one_entry(team, citeproof):
    made = citeproof("admin", "keys", "add", team.tenant, "temp", "--role", "viewer", "--expires", "1h", "--json").json
    assert Client(team.url, made["key"]).me().role == "viewer"
    with httpx.Client(base_url=team.url, trust_env=False) as browser:
        browser.post("/sign-in", data={"key": made["key"]})
        assert browser.get("/v1/me").status_code == 200
        team.database.sql("UPDATE api_keys SET expires_at = now() WHERE id = %s", made["id"])
        assert browser.get("/v1/me").status_code == 401
        for _ in range(10):
            answer = browser.get("/v1/me", headers={"Authorization": f"Bearer {made['key']}"})
        assert (answer.status_code, answer.json()["detail"]) == (401, "this API key has expired")
        browser.get("/v1/me", headers={"Authorization": "Bearer cp_nobodys"})
    created, *refused = entries(team, action="key")
    assert (created, set(refused)) == ((None, "key.created", made["id"]), {("temp", "key.refused", made["id"])})
    # The minute may have turned.
    assert len(refused) <= 2
    unknown = citeproof("admin", "audit-log", "--action", "key.refused", "--json")
    assert (unknown.rows[0]["detail"], "nobodys" in unknown.out) == ("unknown", False)


@pytest.mark.parametrize(
    ("typed", "days"), [("90d", 90), (" 12 H", 0.5), ("2030-01-31", 30), ("2030-01-02T02:00+02:00", 1)]
)
def test_an_expiry_is_a_length_or_a_date(typed, days):
    assert expiry(typed, NOW) == NOW + timedelta(days=days)


@pytest.mark.parametrize("typed", ["", "90", "0d", "2029-12-31", "31/01/2030", "9" * 20 + "d"])
def test_an_expiry_that_is_unclear_or_past_is_refused(typed):
    with pytest.raises(CiteproofError, match="--expires"):
        expiry(typed, NOW)


async def test_no_service_can_change_or_delete_an_entry(resources):
    for service in SERVICES:
        for statement in ("DELETE FROM runtime.audit_log", "UPDATE runtime.audit_log SET user_id = NULL"):
            with pytest.raises(exc.ProgrammingError, match="permission denied"):
                await resources.for_service(service).database.rows(text(statement))
