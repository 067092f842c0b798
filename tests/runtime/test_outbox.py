from citeproof_contracts.events import RunCancelled, RunFailed
from tests.support import stub_stages
from tests.support.hosting import hosting


async def test_a_message_too_large_for_the_broker_holds_up_no_other(resources, backend):
    async with hosting(resources, *stub_stages.stub_services(stub_stages.empty, "verify")):
        async with resources.outbox.transaction() as transaction:
            transaction.emit("acme", RunFailed(run_id="r1", code="internal_error", message="x" * 2_000_000))
            transaction.emit("acme", RunCancelled(run_id="r2"))
        left = backend.sql("SELECT DISTINCT body::json#>>'{data,run_id}' FROM outbox")
    assert left == [("r1",)]
