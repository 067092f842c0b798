"""A collection that is limited to ann and vera. Ben and walt must learn nothing of it."""

import re
from functools import partial
from pathlib import Path

import pytest
from mcp import Client as Agent

from citeproof_cli.agents.server import server
from citeproof_client import CiteproofError, Client
from tests.contracts.generated import every_route
from tests.fakes.site import FakeSite
from tests.reading import pdfs
from tests.support.backends import key_of
from tests.support.team import Team
from tests.support.waiting import until

SECRET = "The Skarn vault holds 71 gold bars."
MARKET = "The Skarn coffee market was worth $4 billion in 2025."
SHOP = Path(__file__).parents[2] / "examples" / "swot"
# These name nothing of a collection's. test_roles.py covers them.
UNRELATED = re.compile(r"/sign-in|/static|anywhere|/v1/(webhooks|users|keys|session)")


@pytest.fixture(scope="module")
def team(citeproof):
    return Team(citeproof, "private")


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("vault")
    (folder / "vault.pdf").write_bytes(pdfs.pdf(pdfs.lines(72, 700, SECRET, MARKET)))
    (folder / "guards.md").write_text("The Skarn vault has nine guards.")
    return folder


@pytest.fixture(scope="module")
def ids(team, files):
    """One of everything, by the name that routes give its id. All but the limit itself came before the limit."""
    ann = team.ann
    upload_id = ann.upload(files / "vault.pdf", "treasury")
    (added,) = ann.request("GET", f"/v1/readings/{upload_id}", params={"wait": 60}).json()["added"]
    brief = ann.ask("How many guards does the Skarn vault have?", collection="treasury", sources=[files / "guards.md"])
    industry = ann.industry("Skarn coffee", collection="treasury", depth="quick")
    swot = ann.swot(products=SHOP / "products.csv", inventory=SHOP / "inventory.csv", currency="USD")
    made = {
        "name": "treasury",
        "document_id": added["document_id"],
        "upload_id": upload_id,
        "run_id": swot.run_id,
        "ref": swot.items[0].ref,
        "key": swot.breakdowns[0].key,
        "number": "1",
        "proposal_id": ann.propose(swot.run_id, swot.items[0].ref, "Sell the Skarn gold").proposal_id,
        "schedule_id": ann.add_schedule("0 9 1 1 *", "check", {"claim": SECRET, "collection": "treasury"}).schedule_id,
        "brief_id": brief.run_id,
        "industry_id": industry.run_id,
        "source_id": next(each.document_id for each in brief.retrieved if "guards" in each.external_id),
        "source_upload_id": brief.input["uploads"][0],
    }
    assert team.ben.report(swot.run_id).market_reports
    assert team.root.share_collection("treasury", ["vera", "ann"]).users == ("ann", "vera")
    return made


def code_of(call, *arguments, **options):
    with pytest.raises(CiteproofError) as refusal:
        call(*arguments, **options)
    return refusal.value.code


def test_no_route_shows_or_changes_anything_for_a_user_who_is_left_out(team, ids):
    routes = [route for route in every_route() if not UNRELATED.search(route[1])]
    readable = [path.format(**ids) for method, path in routes if method == "GET" and "audit-log" not in path]
    for user in ("vera", "root"):
        assert [path for path in readable if team.send(user, "GET", path).is_error] == []
    before = [team.send("ann", "GET", path).content for path in readable]
    body = {"choice": "accepted", "approved": True, "paused": True, "files": [], "name": "loot", "users": ["ben"]}
    body |= {"query": "vault gold", "collection": ids["name"], "run_id": ids["run_id"], "item_ref": ids["ref"]}

    for user in ("ben", "walt"):
        for method, path in routes:
            answer = team.send(user, method, path.format(**ids), body)
            unasked = [ids[name] for name in ids if name.endswith(("_id", "name")) and f"{{{name}}}" not in path]
            shown = answer.text if answer.is_success else answer.text.replace(ids["name"], "")
            assert not re.search("|".join(["Skarn", *unasked]), shown), (method, path)
            if "{" in path or path in ("/v1/search", "/v1/proposals")[: 1 + (method == "POST")]:
                assert answer.status_code in ((404,) if user == "ben" or method == "GET" else (403, 404)), (
                    method,
                    path,
                )

    assert [team.send("ann", "GET", path).content for path in readable] == before


@pytest.mark.parametrize(
    "path",
    [
        "/v1/runs/{brief_id}",
        "/v1/reports/{industry_id}/export?format=bundle&with_documents=true",
        "/v1/documents/{source_id}/text",
        "/v1/documents/{source_id}/original",
        "/documents/{source_id}",
        "/v1/readings/{source_upload_id}/draft",
        "/v1/collections/%20treasury%20/documents",
    ],
)
def test_a_private_runs_own_sources_are_private_too(team, ids, path):
    assert [team.send(user, "GET", path.format(**ids)).status_code for user in ("vera", "ben")] == [200, 404]


def test_a_batch_neither_adds_to_a_private_collection_nor_shows_its_uploads(team, ids):
    asked = {"upload_ids": [ids["upload_id"]]}
    assert [team.send(user, "POST", "/v1/readings/batch", asked).status_code for user in ("ann", "ben")] == [200, 404]
    batch = {"files": [{"name": "a.txt", "content": "Q3JhbmUu"}]}
    assert team.send("ben", "POST", "/v1/uploads/batch?collection=treasury", batch).status_code == 403


def test_no_request_can_reach_it_through_an_id_in_its_body(team, ids, files):
    own = {"documents": [{"id": "a", "text": "Gold is heavy."}]}
    for kind, fields in (
        ("check", {"claim": SECRET, "collection": "treasury"}),
        ("check", {"claim": SECRET, "uploads": [ids["upload_id"]]}),
        ("check", {"claim": SECRET, "uploads": [ids["source_upload_id"]]}),
        ("check", {"claim": SECRET, "recheck_of": ids["brief_id"], **own}),
        ("brief", {"question": "And last year?", "follow": ids["brief_id"], **own}),
        ("swot", {"reports": [ids["industry_id"]]}),
    ):
        team.ann.estimate(kind, fields)
        assert code_of(team.ben.start, kind, fields) == "not_found", fields
        assert code_of(team.ben.add_schedule, "0 9 1 1 *", kind, fields) == "not_found", fields
    assert code_of(team.ben.search, "gold", uploads=[ids["upload_id"]]) == "not_found"
    assert code_of(team.ben.reviewed_file, ids["brief_id"]) == "not_found"
    assert code_of(team.ben.upload, files / "guards.md", "treasury") == "forbidden"
    for path in ("/documents?collection=treasury", "/runs?search=Skarn", "/?form=swot"):
        assert not re.search("vault|coffee", team.send("ben", "GET", path).text), path


def test_naming_a_document_in_a_request_does_not_unlock_it(team, ids):
    file = {"name": "a.docx", "document_id": ids["document_id"]}
    team.ben.run("check", draft="Thank you!", file=file, documents=[{"id": "a", "text": "Gold is heavy."}])
    assert code_of(team.ben.text, ids["document_id"]) == "not_found"


def test_a_duplicate_is_not_given_to_a_user_who_may_not_see_it(team, ids):
    fields = {"claim": SECRET, "collection": "treasury"}
    run = team.ann.start("check", fields, key="once")
    assert team.root.start("check", fields, key="once").run_id == run.run_id
    assert code_of(team.ben.start, "check", fields, key="once") == "idempotency_conflict"


def test_a_follow_up_on_open_sources_is_as_private_as_the_question_that_it_completes(team, ids):
    own = [{"id": "a", "text": "The bank has two guards."}]
    run = team.ann.start("brief", {"question": "And the bank?", "follow": ids["brief_id"], "documents": own})
    assert code_of(team.ben.state, run.run_id) == "not_found"
    assert team.vera.wait(run.run_id).run_id == run.run_id


def test_a_swot_uses_only_the_reports_that_its_user_sees(team, ids):
    swot = team.ben.swot(products="latest", inventory="latest", currency="USD")
    assert (swot.market_reports, team.walt.state(swot.run_id).status) == ((), "published")
    assert "Skarn" not in swot.model_dump_json()


def test_an_xray_is_compared_only_with_one_that_its_user_sees(team, ids):
    with FakeSite() as shop:
        url = shop.article("/", "Beans", "We sell coffee beans and grinders, and ship them all over the country.")
        private = team.ann.xray(url, collection="treasury", depth="quick")
        later = team.ann.xray(url, depth="quick", name="Beans")
        his = team.ben.xray(url, depth="quick", name="Beans")
    assert code_of(team.ben.report, later.run_id) == "not_found"
    assert not re.search(f"{private.run_id}|{later.run_id}", team.walt.report(his.run_id).model_dump_json())


async def test_an_agent_has_the_rights_of_its_key(team, ids):
    for user, tool, arguments, refusal in (
        ("vera", "search", {"query": "gold bars"}, None),
        ("vera", "check", {"claim": SECRET}, "needs the role `member`"),
        ("ben", "search", {"query": "gold bars"}, "no collection named treasury"),
        ("ben", "ask", {"question": "How many bars?"}, "no collection named treasury"),
    ):
        async with Agent(server(partial(Client, team.url, key_of(team.tenant, user)))) as agent:
            result = await agent.call_tool(tool, {**arguments, "collection": "treasury"})
        assert (refusal or "71 gold bars") in result.content[0].text
        assert result.is_error == bool(refusal)


def test_the_same_file_stays_readable_to_one_who_brings_it_or_adds_it_elsewhere(team, files):
    (files / "rota.md").write_text("The night shift starts at ten.")
    (added,) = team.ann.add(files / "rota.md", collection="rota")
    team.ann.share_collection("rota", [])
    assert code_of(team.ben.text, added.document_id) == "not_found"
    team.ben.ask("When does the night shift start?", sources=[files / "rota.md"])
    assert "night shift" in team.ben.text(added.document_id)


def test_reports_stay_private_when_the_collection_is_renamed_or_deleted_and_open_when_it_is(team, files):
    ann = team.command("ann")
    assert "there is no user bob" in ann("share", "plans", "--user", "bob", code=2).err
    assert "open to ann, vera and admins" in ann("share", "plans", "--user", "Vera").err
    team.ann.add(files / "guards.md", collection="plans")
    run_id = team.ann.check("The vault has nine guards.", collection="plans").run_id
    team.ann.share_collection("plans", None)
    assert team.ben.report(run_id).run_id == run_id
    team.ann.share_collection("plans", ["vera"])
    team.ann.rename_collection("plans", "old plans")
    assert code_of(team.ben.report, run_id) == "not_found"
    team.ann.remove_collection("old plans")
    until(lambda: not team.database.sql("SELECT FROM collections WHERE tenant_id = %s AND name IS NULL", team.tenant))
    assert (code_of(team.ben.report, run_id), team.vera.report(run_id).run_id) == ("not_found", run_id)


def test_a_private_default_collection_is_left_out_of_other_users_runs(citeproof, files):
    team = Team(citeproof, "private-default")
    team.ann.add(files / "vault.pdf")
    assert code_of(team.ann.share_collection, "default", []) == "forbidden"
    team.root.share_collection("default", ["ann"])
    assert code_of(team.ben.check, SECRET) == "forbidden"
    report = team.ben.check("The vault holds gold.", sources=[files / "guards.md"])
    assert "71" not in team.ben.search("vault", sources=[files / "guards.md"]).hits[0].text
    assert [each.external_id for each in report.retrieved] == [str(files / "guards.md")]
    assert "This collection is private" in team.send("ben", "GET", "/documents").text
