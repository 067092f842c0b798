import asyncio
import gzip
import re
from datetime import timedelta

from tests.fakes.anthropic import FakeAnthropic, schema_of, text_reply
from tests.market.shops import orders, signal, texts
from tests.support.hosting import calling_as
from tests.support.stored_text import tables_holding
from tests.support.upstream import Upstream, requested
from tests.support.waiting import eventually


def pushed(*signals):
    return [each.model_dump(mode="json") for each in signals]


def returns(value):
    return pushed(signal("returns", value, better="lower", exposure=value))


async def test_an_export_leaves_nothing_personal_in_the_database_and_is_its_tenants_alone(market, backend):
    await market.start()
    lines = [(0, 15, "EUR", f"zelda{n}@example.com", "Zelda Quill", "9 Zelda Road", "0170555") for n in range(12)]
    content = orders(*lines, columns="Currency,Email,Billing Name,Shipping Street,Phone")
    export_id = (await market.http.post("/v1/exports?kind=orders", content=content)).json()["export_id"]
    report = await market.run("swot", orders=export_id)
    assert (report.status, report.signals[0].value) == ("published", 180)
    (claim,) = (each for each in report.claims if each.ref == report.signals[0].claim_ref)
    (quote,) = claim.evidence
    assert backend.value("SELECT text FROM documents")[quote.start : quote.end] == quote.quote
    assert (claim.provenance, claim.support) == ("measured", "SINGLE_SOURCE")

    rows = gzip.decompress(backend.value("SELECT content FROM exports")).decode()
    for personal in ("zelda", "Zelda", "0170555"):
        assert (personal in rows, tables_holding(backend.database_url, personal)) == (False, set())
    body = {"kind": "swot", "input": {"orders": export_id}}
    assert (await market.http.post("/v1/runs", json=body, headers=calling_as("globex"))).status_code == 404
    refused = await market.http.post("/v1/exports?kind=orders", content=b"a,b\n" * 500_000)
    assert (refused.status_code, "`Created at`" in refused.json()["detail"]) == (400, True)


async def test_decisions_are_inherited_and_approval_takes_a_second_user_and_each_is_an_event(market, backend):
    await market.start()
    http, colleague = market.http, {"Authorization": f"Bearer {backend.add_user('acme', 'colleague')}"}
    async with Upstream(backend, "acme") as app:
        await app.send(requested(data={"kind": "swot", "input": {"signals": returns(1245)}}))
        run_id = (await app.next("run.published"))["data"]["run_id"]

        proposal = (await http.post("/v1/proposals", json={"run_id": run_id, "item_ref": "w1"})).json()
        assert (await http.post("/v1/proposals", json={"run_id": run_id, "item_ref": "W1"})).json() == proposal
        assert (await app.next("proposal.created"))["data"]["status"] == "pending"
        ruling = f"/v1/proposals/{proposal['proposal_id']}/ruling"
        callers = (None, calling_as("globex"), colleague, colleague)
        answers = [await http.post(ruling, json={"approved": True}, headers=caller) for caller in callers]
        assert [answer.status_code for answer in answers] == [403, 404, 200, 403]
        decided = (await app.next("proposal.decided"))["data"]
        assert (decided["status"], decided["requested_by"], decided["decided_by"]) == ("approved", "owner", "colleague")

        decision = f"/v1/runs/{run_id}/items/W1/decision"
        await http.put(decision, json={"choice": "dismissed", "reason": "A recall"})
        assert (await app.next("item.decided"))["data"]["choice"] == "dismissed"

        # Once the report is private, the app hears nothing until it is open again.
        backend.sql("UPDATE runs SET inherited_collections = '{t}'")
        backend.sql("INSERT INTO collection_access VALUES ('acme', 't', '{}')")
        await http.delete(decision)
        assert (await http.post("/v1/proposals", json={"run_id": run_id, "item_ref": "W1", "action": "Buy"})).is_success
        await http.put(decision, json={"choice": "dismissed", "reason": "Private"})
        backend.sql("DELETE FROM collection_access")
        await http.put(decision, json={"choice": "accepted"})
        assert (await app.next())["data"].get("choice") == "accepted"
        await http.put(decision, json={"choice": "dismissed", "reason": "A recall"})

    same, wobbled, moved = [await market.run("swot", signals=returns(value)) for value in (1245, 1257, 1600)]
    assert [each.items[0].decision and each.items[0].decision.reason for each in (same, wobbled, moved)] == [
        "A recall",
        "A recall",
        None,
    ]
    assert (texts(wobbled, "weaknesses"), len(texts(moved, "weaknesses"))) == ([], 1)
    assert (await market.run("swot", calling_as("globex"), signals=returns(1245))).items[0].decision is None
    await http.delete(f"/v1/runs/{wobbled.run_id}/items/W1/decision")
    assert (await http.get(f"/v1/runs/{run_id}/items")).json()[0]["decision"] is None


async def test_a_models_unsupported_item_and_its_strategy_are_dropped(market):
    claude = market.fake(FakeAnthropic())
    await market.start()
    fair = "Revenue was EUR 1,200 from 2 April to 30 June 2026."

    def item(name, quadrant, text, claims, comparator=None):
        return {"id": name, "quadrant": quadrant, "text": text, "claims": claims, "comparator": comparator}

    items = [
        item("fair", "strengths", fair, ["m1"], "history"),
        item("baseless", "opportunities", "Demand in Asia is booming.", []),
        item("misplaced", "weaknesses", fair, ["m1"], "history"),
        item("inflated", "threats", "Delivery was 40 days from 2 April to 30 June 2026.", ["m2"], "competitor"),
    ]
    strategies = [
        {"tows": "SO", "internal": "fair", "external": "baseless"},
        {"tows": "WT", "internal": "misplaced", "external": "inflated"},
    ]
    swot = text_reply({"items": items, "strategies": strategies})
    claude.respond = lambda body: swot if schema_of(body)["title"] == "WrittenSwot" else None
    slow = signal("delivery", 4, unit="days", better="lower", competitor=2, external=True)
    report = await market.run("swot", signals=pushed(signal(previous=1000), slow))

    assert [(each.ref, each.text[:20]) for each in report.items] == [("S1", fair[:20]), ("T1", "Delivery was 4 days ")]
    assert texts(report, "strengths") == [fair]
    assert [(each.tows, each.item_refs) for each in report.strategies] == [("ST", ("S1", "T1"))]
    assert sorted(each.reason for each in report.removed) == ["figure_not_in_quote", "not_admissible", "not_admissible"]
    assert "Asia" not in report.model_dump_json()
    assert report.cost_usd == claude.bill > 0


async def test_a_scheduled_swot_reads_the_latest_export_and_says_what_changed(market, backend):
    await market.start()

    async def scheduled_after(total, count):
        await market.http.post(
            "/v1/exports?kind=orders", content=orders(*[(179, 10, "EUR")] * 10, *[(0, total, "EUR")] * 10)
        )
        if count == 1:
            await market.http.post(
                "/v1/schedules", json={"cron": "* * * * *", "run": {"kind": "swot", "input": {"orders": "latest"}}}
            )
        market.ahead += timedelta(minutes=1)
        await eventually(lambda: backend.value("SELECT count(*) FROM runs") >= count)
        return await market.report(backend.sql("SELECT id FROM runs ORDER BY created_at")[count - 1][0])

    first, second = await scheduled_after(15, 1), await scheduled_after(5, 2)
    assert (texts(first, "changes"), second.previous_run_id) == ([], first.run_id)
    changed = "\n".join(texts(second, "changes"))
    assert "New among the weaknesses: “Falling revenue”" in changed
    assert "No longer among the strengths: “Rising revenue”." in changed
    assert "The last run gave EUR 150.00." in changed


async def test_a_dismissal_withdraws_its_proposal_and_shows_in_every_export(market, backend):
    await market.start()
    http, colleague = market.http, {"Authorization": f"Bearer {backend.add_user('acme', 'colleague')}"}
    report = await market.run("swot", store="Larkspur", signals=returns(1245))
    proposing = {"run_id": report.run_id, "item_ref": "W1"}
    first = (await http.post("/v1/proposals", json=proposing)).json()
    assert (first["store"], first["finding"]) == ("Larkspur", f"Exposure in returns. {report.items[0].text}")
    withdrawal = f"/v1/proposals/{first['proposal_id']}/withdrawal"
    assert [(await http.post(withdrawal, headers=who)).status_code for who in (colleague, None, None)] == [
        403,
        200,
        409,
    ]

    second = (await http.post("/v1/proposals", json=proposing)).json()
    dismissal = {"choice": "dismissed", "reason": "A recall"}
    item = (await http.put(f"/v1/runs/{report.run_id}/items/W1/decision", json=dismissal, headers=colleague)).json()
    assert (item["proposal"]["proposal_id"], item["proposal"]["status"]) == (second["proposal_id"], "withdrawn")
    ruling = await http.post(
        f"/v1/proposals/{second['proposal_id']}/ruling", json={"approved": True}, headers=colleague
    )
    assert "is withdrawn" in ruling.json()["detail"]

    for format in ("md", "html", "csv", "json"):
        exported = (await http.get(f"/v1/reports/{report.run_id}/export?format={format}")).text
        assert "Next step" not in exported
        assert all(word in exported for word in ("colleague", "A recall", str(report.created_at.year)))
    assert await market.report(report.run_id) == report


async def test_a_proposal_is_not_approved_once_a_later_report_dismisses_its_item(market, backend):
    await market.start()
    http, colleague = market.http, {"Authorization": f"Bearer {backend.add_user('acme', 'colleague')}"}
    first, wobbled = [await market.run("swot", signals=returns(value)) for value in (1245, 1257)]
    proposal = (await http.post("/v1/proposals", json={"run_id": first.run_id, "item_ref": "W1"})).json()
    await http.put(f"/v1/runs/{wobbled.run_id}/items/W1/decision", json={"choice": "dismissed", "reason": "A recall"})
    ruling = await http.post(
        f"/v1/proposals/{proposal['proposal_id']}/ruling", json={"approved": True}, headers=colleague
    )
    assert (ruling.status_code, "Dismissed by owner" in ruling.json()["detail"]) == (409, True)


async def test_of_two_decisions_from_the_same_page_one_is_refused(market, backend):
    await market.start()
    http, colleague = market.http, {"Authorization": f"Bearer {backend.add_user('acme', 'colleague')}"}
    path = f"/v1/runs/{(await market.run('swot', signals=returns(1245))).run_id}/items/W1/decision"
    racing = (http.put(f"{path}?seen=none", json={"choice": "accepted"}, headers=who) for who in (None, colleague))
    won, lost = sorted(await asyncio.gather(*racing), key=lambda answer: answer.status_code)
    decision = won.json()["decision"]
    assert (lost.json()["code"], f"Accepted by {decision['user_id']}" in lost.json()["detail"]) == ("conflict", True)
    assert (await http.delete(path, params={"seen": decision["decided_at"]})).json()["decision"] is None


async def test_another_users_decision_is_replaced_only_on_request(market, backend):
    await market.start()
    http, colleague = market.http, {"Authorization": f"Bearer {backend.add_user('acme', 'colleague')}"}
    path = f"/v1/runs/{(await market.run('swot', signals=returns(1245))).run_id}/items/W1/decision"
    await http.put(path, json={"choice": "dismissed", "reason": "Seasonal"}, headers=colleague)
    for refused in (await http.put(path, json={"choice": "accepted"}), await http.delete(path)):
        assert refused.status_code == 409
        assert re.search("--replace.*Dismissed by colleague.*Seasonal", refused.json()["detail"])
    assert (await http.put(f"{path}?seen=any", json={"choice": "accepted"})).json()["decision"]["choice"] == "accepted"
    assert (await http.put(path, json={"choice": "actioned"}, headers=colleague)).is_success
    assert (await http.delete(path, headers=colleague)).json()["decision"] is None
