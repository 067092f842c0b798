"""Requests as other programs write them."""

import json
from datetime import date

import pytest

from citeproof_admission import bootstrap
from citeproof_contracts.documents import CorpusRow
from tests.support.hosting import hosting

INPUT = {"claim": "The ferry runs daily.", "documents": [{"id": "n", "text": "The ferry runs daily."}]}
CHECK = {"kind": "check", "input": INPUT}
JSON = "application/json"


@pytest.fixture
async def http(resources):
    async with hosting(resources, bootstrap.build) as http:
        yield http


def body(**fields):
    return json.dumps({**CHECK, "input": {**INPUT, **fields}})


async def test_a_null_is_a_field_left_out(http):
    first = await http.post("/v1/runs", json=CHECK)
    nulls = {**CHECK, "depth": None, "input": {**INPUT, "web": None, "urls": None}}
    assert (await http.post("/v1/runs", json=nulls)).json()["run_id"] == first.json()["run_id"]


async def test_a_refusal_says_what_to_change(http):
    for content, media_type, detail in [
        (body(), "application/x-www-form-urlencoded", "Content-Type: must be application/json"),
        (body()[:9], JSON, "the request: is not JSON: Expecting value: line 1 column 10"),
        (body(documents="text"), JSON, "input.documents: must be a JSON array"),
        (body(documents=["text"]), JSON, "input.documents.0: must be a JSON object"),
        (body(documents=[{"id": 1, "text": "x", "published": 0}]), JSON, "input.documents.0.published: must be"),
        (body(published_after="2025-01-02", published_before="2025-01-01"), JSON, "input: `published_after` is"),
    ]:
        refused = await http.post("/v1/runs", content=content, headers={"Content-Type": media_type})
        assert (refused.status_code, refused.json()["detail"][: len(detail)]) == (400, detail)


async def test_runs_are_listed_by_a_kind_in_any_case_and_by_no_unknown_one(http):
    await http.post("/v1/runs", json=CHECK)
    assert len((await http.get("/v1/runs?kind=CHECK")).json()["runs"]) == 1
    assert (await http.get("/v1/runs?kind=ask")).json()["code"] == "invalid_input"


async def test_an_unusable_trace_or_an_empty_event_id_means_none(http):
    run = (await http.post("/v1/runs", json=CHECK, headers={"traceparent": "z" * 300})).json()["run_id"]
    await http.post(f"/v1/runs/{run}/cancel")
    assert "event: end" in (await http.get(f"/v1/runs/{run}/events", headers={"Last-Event-ID": ""})).text


@pytest.mark.parametrize(
    ("typed", "day"),
    [
        (2024, date(2024, 1, 1)),
        ("2024", date(2024, 1, 1)),
        ("2024-03", date(2024, 3, 1)),
        ("20240305T1200Z", date(2024, 3, 5)),
        ("2024-03-05 12:00", date(2024, 3, 5)),
        (" ", None),
    ],
)
def test_a_publication_date_is_iso_8601_of_any_precision(typed, day):
    assert CorpusRow(id="n", text="x", published=typed).published == day
