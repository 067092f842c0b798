"""Parsing of responses from Claude's Messages API. Unknown blocks and fields are ignored."""

from collections.abc import Iterator, Sequence
from html import unescape

from citeproof_contracts.values import storable
from citeproof_models.answers import (
    AnswerBlock,
    Citation,
    FetchedPage,
    PromptPassage,
    ResearchAnswer,
    SearchHit,
    ToolError,
)
from citeproof_models.hosted.prompts import CUT_OFF, MALFORMED, REFUSED, Json
from citeproof_models.prices import TokenUsage

PAUSED = "pause_turn"
_UNFINISHED = {
    "refusal": REFUSED,
    "max_tokens": CUT_OFF,
    "model_context_window_exceeded": CUT_OFF,
    "schema_enforcement_failed": MALFORMED,
    PAUSED: CUT_OFF,
}
_FINISHED = {"end_turn", "stop_sequence"}
_TOOLS = {"web_search_tool_result": "web_search", "web_fetch_tool_result": "web_fetch"}


def usage(body: Json) -> TokenUsage:
    counts = body["usage"]
    read, written = counts.get("cache_read_input_tokens") or 0, counts.get("cache_creation_input_tokens") or 0
    return TokenUsage(
        input_tokens=counts["input_tokens"] + read + written,
        output_tokens=counts["output_tokens"],
        cache_read_tokens=read,
        cache_write_tokens=written,
        cache_write_1h_tokens=(counts.get("cache_creation") or {}).get("ephemeral_1h_input_tokens") or 0,
        searches=(counts.get("server_tool_use") or {}).get("web_search_requests") or 0,
    )


def unfinished_reason(body: Json) -> str | None:
    """Return why the model did not finish, or None if it did."""
    return None if body["stop_reason"] in _FINISHED else _UNFINISHED.get(body["stop_reason"], CUT_OFF)


def parse_turn(bodies: Sequence[Json], passages: Sequence[PromptPassage] = ()) -> ResearchAnswer:
    """Parse all the responses of one turn together: after a pause, a tool's result may be in a later response."""
    content = [block for body in bodies for block in body["content"]]
    uses = {block["id"]: block for block in content if block["type"] == "server_tool_use"}
    results = [block for block in content if block["type"] in _TOOLS]
    pages = tuple(_pages(results))
    return ResearchAnswer(
        blocks=tuple(_block(block, passages, pages) for block in content if block["type"] == "text"),
        stop_reason=bodies[-1]["stop_reason"],
        cut_short=unfinished_reason(bodies[-1]),
        usage=sum(map(usage, bodies), TokenUsage()),
        queries=tuple(_query_or_url(use) for use in uses.values() if use["name"] == "web_search"),
        hits=tuple(_hits(results)),
        pages=pages,
        tool_errors=tuple(
            ToolError(tool=_TOOLS[result["type"]], code=code, target=_query_or_url(uses.get(result["tool_use_id"], {})))
            for result in results
            if isinstance(result["content"], dict) and (code := result["content"].get("error_code"))
        ),
    )


def _query_or_url(use: Json) -> str:
    given = use.get("input") or {}
    return str(given.get("query") or given.get("url") or "")


def _hits(results: Sequence[Json]) -> Iterator[SearchHit]:
    for result in results:
        for hit in result["content"] if isinstance(result["content"], list) else ():
            if hit.get("url"):
                yield SearchHit(url=hit["url"], title=hit.get("title") or "", page_age=hit.get("page_age"))


def _pages(results: Sequence[Json]) -> Iterator[FetchedPage]:
    for fetched in (result["content"] for result in results):
        if isinstance(fetched, dict) and fetched.get("type") == "web_fetch_result":
            document, source = fetched["content"], fetched["content"]["source"]
            text = storable(source["data"]) if source["type"] == "text" else ""
            title = document.get("title") or ""
            yield FetchedPage(url=fetched["url"], title=title, text=text, retrieved_at=fetched.get("retrieved_at"))


def _block(block: Json, passages: Sequence[PromptPassage], pages: Sequence[FetchedPage]) -> AnswerBlock:
    cited = (_citation(citation, passages, pages) for citation in block.get("citations") or ())
    return AnswerBlock(text=storable(block["text"]), citations=tuple(filter(None, cited)))


def _citation(citation: Json, passages: Sequence[PromptPassage], pages: Sequence[FetchedPage]) -> Citation | None:
    quote = storable(citation.get("cited_text") or "")
    if not quote.strip():
        return None
    if citation["type"] == "web_search_result_location":
        whole, title = unescape(quote.removesuffix("...")), citation.get("title") or ""
        return Citation(cited_text=whole, url=citation["url"], title=title, truncated=quote.endswith("..."))
    if citation["type"] == "page_location":
        # Only a fetched PDF has pages. With several, nothing says for sure which one is meant.
        pdfs = {page.url: page for page in pages if not page.text}
        return next((Citation(cited_text=quote, url=url) for url in pdfs), None) if len(pdfs) == 1 else None
    if citation["type"] == "char_location":
        return _locate_citation(quote, citation["document_index"], citation["start_char_index"], passages, pages)
    return None


def _locate_citation(
    quote: str, index: int, start: int, passages: Sequence[PromptPassage], pages: Sequence[FetchedPage]
) -> Citation | None:
    """Find the cited text in the passage or fetched page that it came from.

    `index` counts the caller's documents, then fetched pages, and perhaps failed fetches, so pages are matched by text.
    """
    if 0 <= index < len(passages):
        return locate_in_passage(quote, index, passages, start)
    likeliest = sorted(enumerate(pages, len(passages)), key=lambda numbered: numbered[0] != index)
    for _, page in likeliest:
        if start >= 0 and page.text.startswith(quote, start):
            return Citation(cited_text=quote, url=page.url, title=page.title, start=start, end=start + len(quote))
    return None


def locate_in_passage(quote: str, index: int, passages: Sequence[PromptPassage], start: int = 0) -> Citation | None:
    """Return a citation of the exact quote in the passage, preferably at `start`, or None if it is not there."""
    text = passages[index].text if 0 <= index < len(passages) else ""
    start = start if start >= 0 and text.startswith(quote, start) else text.find(quote)
    if start < 0 or not quote.strip():
        return None
    return Citation(cited_text=quote, passage=index, title=passages[index].title, start=start, end=start + len(quote))
