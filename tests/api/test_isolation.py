"""Every route, called with another tenant's key and the owner's ids. test_request_events.py covers NATS."""

import re
from pathlib import Path

import httpx
import pytest

from citeproof_client import Client
from tests.contracts.generated import every_route
from tests.fakes.site import FakeSite
from tests.reading import pdfs

SECRET = "The vault at Skarn holds 71 gold bars."
SHOP = Path(__file__).parents[2] / "examples" / "swot"
PUBLIC = {"/static/{name}", "/sign-in", "/sign-in/sso", "/sign-in/callback", "/{anywhere:path}", "/v1/signing-keys"}


@pytest.fixture(scope="module")
def keys(citeproof):
    for tenant in ("owner", "intruder"):
        citeproof("admin", "tenants", "add", tenant, "--plan", "local")
    return {tenant: citeproof("admin", "keys", "add", tenant, "ann").out.strip() for tenant in ("owner", "intruder")}


@pytest.fixture(scope="module")
def owned(citeproof, keys, tmp_path_factory):
    """One of everything, by the name that routes give its id."""
    owner, notes = (
        Client(citeproof.variables["CITEPROOF_URL"], keys["owner"]),
        tmp_path_factory.mktemp("o") / "vault.pdf",
    )
    notes.write_bytes(pdfs.pdf(pdfs.lines(72, 700, SECRET)))
    (added,) = owner.add(notes, collection="treasury")
    owner.check(SECRET, collection="treasury")
    export = owner.send_export("products", SHOP / "products.csv")
    swot = owner.swot(
        products="latest", inventory=SHOP / "inventory.csv", competitors=SHOP / "competitors.csv", currency="USD"
    )
    with FakeSite() as site:
        webhook = owner.add_webhook(f"{site.url}/hook")
        yield {
            "run_id": swot.run_id,
            "ref": swot.items[0].ref,
            "number": "1",
            "key_id": owner.api_keys()[0].id,
            "key": swot.breakdowns[0].key,
            "name": "treasury",
            "document_id": added.document_id,
            "upload_id": owner.upload(notes),
            "export_id": export.export_id,
            "proposal_id": owner.propose(swot.run_id, swot.items[0].ref).proposal_id,
            "schedule_id": owner.add_schedule(
                "0 9 1 1 *", "check", {"claim": SECRET, "collection": "treasury"}
            ).schedule_id,
            "webhook_id": webhook.webhook_id,
            "event_id": owner.test_webhook(webhook.webhook_id).event_id,
        }


@pytest.fixture
def call(citeproof, keys, owned):
    body = {
        "choice": "accepted",
        "approved": True,
        "paused": True,
        "files": [],
        "users": None,
        "role": "viewer",
        "name": "loot",
        "query": "vault gold",
        "collection": owned["name"],
        "run_id": owned["run_id"],
        "item_ref": owned["ref"],
    }
    with httpx.Client(base_url=citeproof.variables["CITEPROOF_URL"], trust_env=False, timeout=60) as http:

        def call(tenant, method, path, body=body):
            headers = {"Authorization": f"Bearer {keys[tenant]}"} if tenant else {}
            return http.request(
                method, path.format(**owned, user_id="zed"), headers=headers, json=None if method == "GET" else body
            )

        yield call


def test_another_tenant_gets_nothing_from_any_route_and_changes_nothing(call, owned):
    routes = [route for route in every_route() if route[1] not in PUBLIC]
    readable = [
        path
        for method, path in routes
        if method == "GET" and path.startswith("/v1") and not re.search("webhooks/|audit-log", path)
    ]
    before = {path: call("owner", "GET", path) for path in readable}
    assert {path for path, answer in before.items() if answer.status_code != 200} == set()

    for method, path in routes:
        answer = call("intruder", method, path)
        unasked = [value for name, value in owned.items() if name.endswith("_id") and f"{{{name}}}" not in path]
        assert not re.search("|".join(["gold bars", *unasked]), answer.text), path
        if "{" in path and not path.endswith(("/unchanged", "{user_id}")):
            assert answer.status_code == 404, (method, path)
        assert call(None, method, path).status_code in (401, 303), (method, path)

    assert {path for path, answer in before.items() if call("owner", "GET", path).text != answer.text} == set()


def test_another_tenants_ids_in_a_body_are_refused(call, owned):
    inputs = [
        ("check", {"claim": SECRET, "uploads": [owned["upload_id"]]}),
        ("check", {"claim": SECRET, "collection": owned["name"]}),
        ("swot", {"products": owned["export_id"]}),
        ("swot", {"products": "latest"}),
        ("swot", {"reports": [owned["run_id"]]}),
    ]
    for kind, fields in inputs:
        assert call("intruder", "POST", "/v1/runs", {"kind": kind, "input": fields}).status_code in (400, 404), fields
    assert call("intruder", "POST", "/v1/search", {"query": "gold", "uploads": [owned["upload_id"]]}).status_code in (
        400,
        404,
    )
    assert call("intruder", "GET", "/v1/runs?after={run_id}").status_code == 404
    assert call("intruder", "POST", "/v1/reviewed-files?run_id={run_id}").status_code == 404
