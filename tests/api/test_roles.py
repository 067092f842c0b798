"""Every route, called in every role. A new route fails here until it is listed."""

import re

import pytest

from tests.contracts.generated import every_route
from tests.support.team import Team

ANYONE = """
    GET /sign-in | POST /sign-in | GET /sign-in/sso | GET /sign-in/callback | GET /static/{name}
    GET /{anywhere:path} | GET /v1/signing-keys
"""
VIEWER = """
    GET /v1/me | GET /v1/users | GET /v1/keys | DELETE /v1/keys/{key_id} | POST /v1/sign-in-links | DELETE /v1/session
    GET /v1/runs | GET /v1/runs/{run_id} | GET /v1/runs/{run_id}/events | GET /v1/runs/{run_id}/items | GET /v1/usage
    GET /v1/reports/{run_id} | GET /v1/reports/{run_id}/export | GET /v1/reports/{run_id}/breakdowns/{key}
    POST /v1/reviewed-files | GET /v1/proposals | GET /v1/schedules | GET /v1/schedules/{schedule_id}
    POST /v1/search | GET /v1/collections | GET /v1/collections/{name} | GET /v1/collections/{name}/documents
    GET /v1/readings/{upload_id} | GET /v1/readings/{upload_id}/draft | POST /v1/readings/batch
    GET /v1/documents/{document_id} | GET /v1/documents/{document_id}/text | GET /v1/documents/{document_id}/original
    GET /v1/documents/{document_id}/boxes | GET /v1/documents/{document_id}/pages/{number}.png
    GET / | GET /runs | GET /runs/{run_id} | GET /runs/{run_id}/sentences/{number} | GET /runs/{run_id}/rows/{key}
    GET /runs/{run_id}/market-reports | GET /documents | GET /documents/{document_id} | GET /approvals | GET /team
"""
MEMBER = """
    POST /v1/runs | POST /v1/runs/estimate | POST /v1/runs/{run_id}/recheck | POST /v1/runs/{run_id}/cancel
    DELETE /v1/runs/{run_id}
    PUT /v1/runs/{run_id}/items/{ref}/decision | DELETE /v1/runs/{run_id}/items/{ref}/decision
    POST /v1/proposals | POST /v1/proposals/{proposal_id}/ruling | POST /v1/proposals/{proposal_id}/withdrawal
    POST /v1/uploads | POST /v1/uploads/batch | POST /v1/exports | POST /v1/collections/{name}/unchanged
    POST /v1/schedules | PATCH /v1/schedules/{schedule_id} | DELETE /v1/schedules/{schedule_id}
    PATCH /v1/collections/{name} | DELETE /v1/collections/{name} | PUT /v1/collections/{name}/access
    PATCH /v1/collections/{name}/documents/{document_id} | DELETE /v1/collections/{name}/documents/{document_id}
    POST /v1/collections/{name}/documents/{document_id}/reread
"""
ADMIN = """
    PUT /v1/users/{user_id} | GET /v1/audit-log | GET /team/audit-log
    GET /v1/webhooks | POST /v1/webhooks | DELETE /v1/webhooks/{webhook_id} | POST /v1/webhooks/{webhook_id}/test
    GET /v1/webhooks/{webhook_id}/deliveries | POST /v1/webhooks/{webhook_id}/deliveries/{event_id}/retry
"""
SINGLE_SIGN_ON_ONLY = "POST /v1/keys"
CALLERS = (None, "vera", "ann", "root")
ALLOWED = {
    tuple(route.split()): CALLERS[rank:]
    for rank, listed in enumerate((ANYONE, VIEWER, MEMBER, ADMIN, SINGLE_SIGN_ON_ONLY))
    for route in re.split(r"[|\n]", listed.strip())
}


@pytest.fixture(scope="module")
def team(citeproof):
    return Team(citeproof, "roles")


def test_every_route_is_listed_with_its_least_role():
    assert set(every_route()) == set(ALLOWED)


@pytest.mark.parametrize("user", CALLERS)
def test_a_role_is_refused_exactly_the_routes_above_it(team, user):
    for (method, path), allowed in ALLOWED.items():
        answer = team.send(user, method, re.sub("{.+?}", "1", path), {})
        sent_to_sign_in = answer.headers.get("location", "").startswith("/sign-in")
        refusal = 401 if sent_to_sign_in else answer.status_code if answer.status_code in (401, 403) else None
        assert refusal == (None if user in allowed else 403 if user else 401), (method, path, answer.text)
        assert answer.status_code < 500, (method, path)


def test_a_member_changes_only_what_they_added(team, tmp_path):
    notes, more = tmp_path / "notes.md", tmp_path / "more.md"
    notes.write_text("The depot has four cranes.")
    more.write_text("The yard has two gates.")
    (added,) = team.ann.add(notes, collection="depot")
    schedule = team.ann.add_schedule("0 9 1 1 *", "check", {"claim": "It has cranes.", "collection": "depot"})
    document, scheduled = (
        f"/v1/collections/depot/documents/{added.document_id}",
        f"/v1/schedules/{schedule.schedule_id}",
    )
    body = {"name": "mine", "title": "Mine", "paused": True, "users": ["ben"]}
    for method, path in (
        *((method, path) for method in ("PATCH", "DELETE") for path in (document, scheduled, "/v1/collections/depot")),
        ("POST", f"{document}/reread"),
        ("PUT", "/v1/collections/depot/access"),
    ):
        assert "only ann or an admin may" in team.send("ben", method, path, body).text, (method, path)
    notes.write_text("The depot has nine cranes.")
    assert team.ben.add(notes, collection="depot")[0].reason.startswith("forbidden: only ann or an admin")
    assert [(each.document_id, each.added_by) for each in team.vera.documents("depot")] == [(added.document_id, "ann")]

    (his,) = team.ben.add(more, collection="depot")
    assert "other users have added to it" in team.send("ann", "DELETE", "/v1/collections/depot").text
    team.ben.remove_document(his.document_id, "depot")
    assert team.root.add(notes, collection="depot")[0].replaced == (added.document_id,)
    team.ann.remove_schedule(schedule.schedule_id)
    team.ann.remove_collection("depot")


def test_a_viewer_stores_nothing_through_search(team):
    body = {"query": "cranes", "documents": [{"id": "a", "text": "Cranes."}]}
    assert [team.send(user, "POST", "/v1/search", body).status_code for user in ("vera", "ann")] == [403, 200]


def test_a_new_role_holds_at_once_and_an_admin_cannot_lower_their_own(team):
    team.root.set_role("walt", "Admin")
    assert team.walt.webhooks() == ()
    assert "your own role" in team.send("walt", "PUT", "/v1/users/walt", {"role": "viewer"}).text
    team.root.set_role("walt", "viewer")
    assert team.send("walt", "GET", "/v1/webhooks").status_code == 403


def test_a_user_sees_and_revokes_only_their_own_keys(team):
    assert [key.user_id for key in team.ben.api_keys()] == ["ben"]
    assert team.send("ben", "DELETE", f"/v1/keys/{team.ann.api_keys()[0].id}").status_code == 404
    team.database.add_user(team.tenant, "leaver")
    team.root.revoke_key(next(key.id for key in team.root.api_keys() if key.user_id == "leaver"))
    assert team.send("leaver", "GET", "/v1/me").status_code == 401
