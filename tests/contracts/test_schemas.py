import json
from typing import Literal

import pytest
from pydantic import Field, create_model

from citeproof_cli.services import SERVICES
from citeproof_contracts.events import Event, RunAccepted
from citeproof_contracts.routes import service_for
from tests.contracts import generated
from tests.contracts.compatibility import breaks

FIELDS = {"run_id": (str, ...), "status": (Literal["a", "b"], "a"), "note": (str | None, None)}


def schema(**changes):
    fields = {name: field for name, field in {**FIELDS, **changes}.items() if field}
    return create_model("Event", data=(list[create_model("Data", **fields)], ...)).model_json_schema()


def test_no_pinned_schema_has_changed_incompatibly():
    assert generated.breaking_changes() == []


def test_the_generated_documents_are_current():
    stale = [n for n, d in generated.documents().items() if json.loads((generated.ROOT / n).read_text()) != d]
    assert stale == [], "run `make schemas`"


@pytest.mark.parametrize(
    "change",
    [
        {"note": None},
        {"run_id": (int, ...)},
        {"run_id": (str, "")},
        {"extra": (str, ...)},
        {"status": (Literal["a", "c"], "a")},
        {"status": (Literal["a", "b"], "b")},
        {"note": (int | None, None)},
        {"run_id": (str, Field(max_length=5))},
    ],
)
def test_removing_retyping_requiring_or_narrowing_a_field_is_incompatible(change):
    assert breaks(schema(), schema(**change))


@pytest.mark.parametrize("change", [{"extra": (str, "")}, {"status": (Literal["a", "b", "c"], "a")}])
def test_adding_an_optional_field_or_a_word_is_compatible(change):
    assert breaks(schema(), schema(**change)) == []


def test_readers_ignore_unknown_fields():
    event = {"id": "1", "source": "s", "type": "t", "novel": 1, "data": {"run_id": "r", "novel": 2}}
    assert Event[RunAccepted].model_validate(event).data == RunAccepted(run_id="r")


@pytest.mark.parametrize("service", SERVICES)
def test_the_route_table_sends_each_path_to_the_service_that_answers_it(service):
    assert {path for _, path in generated.every_route([service]) if service_for(path) != service} == set()
