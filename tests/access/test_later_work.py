"""Work that is done with no request in hand has the rights that its user has at that time."""

import pytest

from citeproof_admission import bootstrap as admission
from citeproof_gather import bootstrap as gather
from citeproof_gather.library.store import lock_tenant
from tests.support.hosting import calling_as, hosting
from tests.support.upstream import Upstream, requested
from tests.support.waiting import eventually

CHECK = {"kind": "check", "input": {"claim": "The vault is full.", "collection": "treasury"}}


@pytest.fixture
def ann(backend):
    """The headers of a member, in a tenant whose collection `treasury` has a document."""
    backend.add_user("acme", "ann")
    backend.sql("UPDATE users SET role = 'member' WHERE id = 'ann'")
    backend.sql("INSERT INTO collections (id, tenant_id, name, version, size) VALUES ('t', 'acme', 'treasury', 1, 1)")
    return calling_as("acme", "ann")


LIMIT = "INSERT INTO collection_access VALUES ('acme', 't', '{owner}')"


async def test_a_request_by_event_cannot_read_a_private_collection(backend, resources, ann):
    async with hosting(resources, admission.build), Upstream(backend, "acme") as app:
        await app.send(requested(data=CHECK))
        await app.next("run.accepted")
        backend.sql(LIMIT)
        await app.send(requested(data=CHECK))
        assert (await app.next("run.rejected"))["data"]["code"] == "not_found"


@pytest.mark.parametrize(("loss", "code"), [(LIMIT, "not_found"), ("UPDATE users SET role = 'viewer'", "forbidden")])
async def test_a_schedule_stops_when_its_user_loses_access(backend, resources, ann, loss, code):
    async with hosting(resources, admission.build) as http:
        assert (await http.post("/v1/schedules", json={"cron": "0 9 1 1 *", "run": CHECK}, headers=ann)).is_success
        backend.sql(loss)
        backend.sql("UPDATE schedules SET next_at = now()")
        await eventually(lambda: backend.value("SELECT error FROM schedules"))
    assert (backend.value("SELECT error FROM schedules")["code"], backend.sql("SELECT FROM runs")) == (code, [])


async def test_an_upload_is_not_stored_if_its_sender_has_lost_access_meanwhile(backend, resources, ann, monkeypatch):
    monkeypatch.setenv("CITEPROOF_EMBEDDINGS", "false")
    async with hosting(resources, admission.build, gather.build) as http:
        # Gather cannot store it while this lock is held.
        async with resources.database.transaction() as connection:
            await lock_tenant(connection, "acme", to_delete=True)
            sent = await http.post("/v1/uploads?name=a.md&collection=treasury", content=b"It is empty.", headers=ann)
            backend.sql(LIMIT)
        (added,) = (await http.get(f"/v1/readings/{sent.json()['upload_id']}?wait=60", headers=ann)).json()["added"]
    assert added["reason"].startswith("forbidden: the collection treasury is limited to other users")
    assert backend.sql("SELECT FROM members") == []
