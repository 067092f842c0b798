"""The MCP server. It is a client of the HTTP API, like any command, and gives an agent no way to read a file."""

import asyncio
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager, suppress
from typing import Annotated, Any, TypeVar

from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from citeproof_cli.agents.results import Result, to_result
from citeproof_client import Client
from citeproof_contracts import VERSION
from citeproof_contracts.documents import CorpusRow
from citeproof_contracts.errors import CiteproofError
from citeproof_contracts.runs import Depth
from citeproof_contracts.search import SearchResult

ResultT = TypeVar("ResultT")

PROGRESS_SECONDS = 5
_INSTRUCTIONS = (
    "citeproof checks claims and answers questions against stored sources. Every factual sentence that it returns "
    "traces to an exact quote. Pass on its verdicts and what it could not check as they are."
)
_READ_ONLY = ToolAnnotations(read_only_hint=True, open_world_hint=False)
# A run is stored and may cost money, so it is not read-only.
_STARTS_RUN = ToolAnnotations(read_only_hint=False, destructive_hint=False, idempotent_hint=True)

_Collection = Annotated[str | None, Field(description="The user's collection to read. Default: `default`.")]
_Documents = Annotated[list[CorpusRow] | None, Field(description="Texts to read in place of a collection.")]
_Urls = Annotated[list[str] | None, Field(description="Public pages to read too.")]
_Web = Annotated[bool, Field(description="Search the open web too, if the operator has set that up.")]


def server(connect: Callable[[], Client]) -> MCPServer:
    """Build the MCP server.

    `connect` is called for each tool call, so the server starts at once and keeps working after an idle local stack
    stops.
    """
    mcp = MCPServer("citeproof", version=VERSION, instructions=_INSTRUCTIONS, log_level="WARNING")

    @mcp.tool(annotations=_STARTS_RUN)
    async def check(
        context: Context,
        claim: Annotated[str | None, Field(description="One statement.")] = None,
        draft: Annotated[str | None, Field(description="In place of `claim`: a text, checked by sentence.")] = None,
        collection: _Collection = None,
        documents: _Documents = None,
        urls: _Urls = None,
        web: _Web = False,
        min_sources: Annotated[int | None, Field(description="Independent origins that a verdict needs.")] = None,
    ) -> Result:
        """Check a claim or a draft: SUPPORTED, CONTRADICTED, DISPUTED or INSUFFICIENT_EVIDENCE, with the quotes."""
        scope = {"collection": collection, "documents": documents, "urls": urls, "web": web}
        fields = {"claim": claim, "draft": draft, "min_sources": min_sources, **scope}
        return await _with_progress(context, _run(connect, "check", fields))

    @mcp.tool(annotations=_STARTS_RUN)
    async def ask(
        context: Context,
        question: str,
        collection: _Collection = None,
        documents: _Documents = None,
        urls: _Urls = None,
        web: _Web = False,
        depth: Depth = Depth.STANDARD,
        follow: Annotated[str | None, Field(description="The `run_id` of the answer that this follows up.")] = None,
    ) -> Result:
        """Answer a question from the sources, with a quote behind each sentence, or say that they do not cover it."""
        scope = {"collection": collection, "documents": documents, "urls": urls, "web": web}
        fields = {"question": question, "follow": follow, **scope}
        return await _with_progress(context, _run(connect, "brief", fields, depth))

    @mcp.tool(annotations=_STARTS_RUN)
    async def ground(context: Context, sentence: str, passages: list[str]) -> Result:
        """Check whether these passages support a sentence that you wrote. If not SUPPORTED, `removed` says why."""
        return await _with_progress(context, _run(connect, "ground", {"sentence": sentence, "passages": passages}))

    @mcp.tool(annotations=_READ_ONLY)
    async def search(
        context: Context, query: str, collection: _Collection = None, documents: _Documents = None, top: int = 5
    ) -> SearchResult:
        """Find the most relevant sections of the user's documents, best first. Nothing is verified."""
        fields = {"collection": collection, "documents": documents, "top": top}
        return await _with_progress(context, asyncio.to_thread(_search, connect, query, fields))

    return mcp


async def _with_progress(context: Context, work: Coroutine[Any, Any, ResultT]) -> ResultT:
    """Await `work` and report the seconds spent, since many clients give up on a call after a silent minute."""

    async def report() -> None:
        seconds = 0.0
        while True:
            await asyncio.sleep(PROGRESS_SECONDS)
            seconds += PROGRESS_SECONDS
            await context.report_progress(seconds, message=f"Still working after {seconds:.0f} seconds")

    reporting = asyncio.create_task(report())
    try:
        return await work
    finally:
        reporting.cancel()


def _search(connect: Callable[[], Client], query: str, fields: dict[str, Any]) -> SearchResult:
    with _as_tool_errors(), connect() as client:
        return client.search(query, **_without_none(fields))


def _without_none(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


@contextmanager
def _as_tool_errors() -> Iterator[None]:
    try:
        yield
    except CiteproofError as error:
        raise ToolError(f"{error.code}: {error.message}") from None


async def _run(
    connect: Callable[[], Client], kind: str, fields: dict[str, Any], depth: Depth = Depth.STANDARD
) -> Result:
    """Start a run and wait for it. If the agent cancels the call, cancel the run, unless another request shares it."""
    with _as_tool_errors(), await asyncio.to_thread(connect) as client:
        run = await asyncio.to_thread(client.start, kind, _without_none(fields), depth)
        try:
            report = await asyncio.to_thread(client.report_for, run)
        except asyncio.CancelledError:
            with suppress(CiteproofError):
                client.leave(run.run_id)
            raise
        if report.error:
            raise CiteproofError(report.error.code, report.error.message)
    return to_result(report)
