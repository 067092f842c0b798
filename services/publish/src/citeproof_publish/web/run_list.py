"""A list of runs, with what a page says of each beyond its state."""

from dataclasses import dataclass

from sqlalchemy import case, cast, func, or_, select
from sqlalchemy.dialects.postgresql import JSONB, JSONPATH

from citeproof_contracts.claims import Verdict
from citeproof_contracts.kinds.scope import DEFAULT_COLLECTION
from citeproof_contracts.runs import RunState
from citeproof_judgement.explanations import tally_of
from citeproof_publish.tables import reports
from citeproof_runtime import run_queries
from citeproof_runtime.database import Database
from citeproof_runtime.principal import Principal
from citeproof_runtime.tables import runs
from citeproof_views.gather import collections

_VERDICTS = func.jsonb_path_query_array(
    cast(reports.c.report, JSONB), cast("$.sections[*].sentences[*].verdict", JSONPATH)
)
_IS_DRAFT = runs.c.input.has_key("draft")
# A collection that has been deleted goes by the name that the run gave it.
_COLLECTION = case(
    (
        runs.c.collection_id.is_not(None),
        func.coalesce(collections.c.name, runs.c.input["collection"].astext, DEFAULT_COLLECTION),
    )
)
_FILE_NAME = runs.c.input["file"]["name"].astext
_DETAILS = (
    select(runs.c.id, _COLLECTION.label("collection"), _IS_DRAFT.label("draft"))
    .add_columns(runs.c.input.has_key("recheck_of").label("recheck"), case((_IS_DRAFT, _VERDICTS)).label("verdicts"))
    .outerjoin_from(runs, collections, collections.c.id == runs.c.collection_id)
    .outerjoin(reports, reports.c.run_id == runs.c.id)
)


@dataclass(frozen=True)
class ListedRun:
    """`tally` is, for a draft, how many sentences got each verdict."""

    state: RunState
    collection: str | None
    draft: bool
    recheck: bool
    tally: list[tuple[Verdict, int]]


async def list_runs(
    database: Database, visitor: Principal, limit: int, after: str | None = None, kind: str = "", search: str = ""
) -> tuple[list[ListedRun], str | None]:
    """Return a page of runs and the `after` of the next. A run matches `search` if it has each of its words."""
    collection = select(collections.c.name).where(collections.c.id == runs.c.collection_id).scalar_subquery()
    searched = (runs.c.title, runs.c.input["draft"].astext, _FILE_NAME, collection)
    matching = (or_(*(text.icontains(word, autoescape=True) for text in searched)) for word in search.split())
    found = await run_queries.list_run_states(database, visitor, limit, after, *matching, kind=kind)
    rows = {row.id: row for row in await database.rows(_DETAILS.where(runs.c.id.in_([r.run_id for r in found.runs])))}
    listed = [
        ListedRun(state, row.collection, row.draft, row.recheck, tally_of(row.verdicts or ()))
        for state in found.runs
        if (row := rows.get(state.run_id))
    ]
    return listed, found.next
