"""Claude's own web search and fetch. What it cites is kept, and what it writes is not."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

from citeproof_contracts.documents import Content, Form
from citeproof_gather.filters import SourceFilter
from citeproof_gather.provider import Ask, Citation, Research, parse_iso_date
from citeproof_gather.web.pages import parse_page
from citeproof_gather.web.snippets import clean, snippet
from citeproof_models import answers
from citeproof_models.gateway import Gateway
from citeproof_models.hosted.prompts import CUT_OFF
from citeproof_models.search_settings import SearchSettings
from citeproof_runtime.failures import SoftError, redacted
from citeproof_runtime.stages.job import Job

_INSTRUCTIONS = (
    "Search the web for evidence on the question, for and against; any further lines are other searches worth making. "
    "Prefer primary sources and independent publishers. State the facts that you find in a few short, cited sentences."
)
_AGE = re.compile(r"(\d{1,3}) (second|minute|hour|day|week|month|year)s? ago")
_DAYS = {"day": 1, "week": 7, "month": 30, "year": 365}


@dataclass(frozen=True)
class Claude:
    gateway: Gateway
    settings: SearchSettings

    async def __call__(self, job: Job, ask: Ask) -> Research:
        try:
            return await self._research(job, ask)
        except SoftError as error:
            return Research(tool_errors=(redacted(error),), stop_reason="failed")

    async def _research(self, job: Job, ask: Ask) -> Research:
        turn = await self.gateway.research(
            job,
            instructions=_INSTRUCTIONS + _date_instruction(ask.bounds),
            question="\n".join(ask.queries),
            searches=ask.searches,
            fetches=self.settings.claude_fetches(ask.searches),
            allowed_domains=ask.bounds.allowed,
            blocked_domains=() if ask.bounds.allowed else ask.bounds.blocked,
        )
        notes = tuple(
            f"{domain} blocks Claude's crawler, so Claude did not search it" for domain in turn.closed_domains
        )
        if notes and set(turn.closed_domains) == set(ask.bounds.allowed):
            return Research(notes=notes, stop_reason="out_of_bounds")
        # A search's citation is cut at 150 characters. The ellipsis tells `locate` to finish its sentence.
        findings = tuple(
            dict.fromkeys(
                Citation(cited.url, cited.cited_text + "..." * cited.truncated)
                for block in turn.blocks
                for cited in block.citations
                if cited.url
            )
        )
        return Research(
            sources=await _sources(turn, findings, job.run.created_at.date()),
            findings=findings,
            queries=turn.queries,
            tool_errors=_search_errors(turn),
            notes=notes,
            stop_reason=turn.stop_reason,
            usage=turn.usage,
            cost_usd=turn.cost_usd,
        )


async def _sources(turn: answers.ResearchAnswer, findings: tuple[Citation, ...], today: date) -> tuple[Content, ...]:
    """Return the pages that Claude cited, then those that it fetched, then the other hits."""
    hits, pages = {hit.url: hit for hit in turn.hits}, {page.url: page for page in turn.pages}
    sources = []
    for url in dict.fromkeys([*(finding.url for finding in findings), *pages, *hits]):
        hit, page = hits.get(url), pages.get(url)
        if not (known := page or hit):
            continue
        published = _parse_page_age(hit.page_age or "", today) if hit else None
        # Its copy may be weeks old and hold hidden text, so it ranks as a snippet: used only if our own fetch fails.
        text = clean(page.text) if page else ""
        if text and isinstance(copy := await parse_page(url, text.encode(), "text/plain; charset=utf-8"), Content):
            sources.append(copy.replace(title=clean(known.title), published=published, form=Form.SNIPPET))
        else:
            cited = "\n...\n".join(finding.text for finding in findings if finding.url == url)
            sources.append(snippet(url, known.title, cited, published))
    return tuple(sources)


def _search_errors(turn: answers.ResearchAnswer) -> tuple[str, ...]:
    """Return the errors that cost search results.

    Not counted: a failed fetch, which our fetcher retries; reaching our own search limit; and truncated prose.
    """
    codes = [
        error.code for error in turn.tool_errors if error.tool == "web_search" and error.code != "max_uses_exceeded"
    ]
    losses = [f"a search ended with {code}" for code in dict.fromkeys(codes)]
    if turn.cut_short and not (turn.cut_short == CUT_OFF and turn.hits):
        losses.append(turn.cut_short)
    if not (losses or turn.queries or turn.pages):
        losses.append("it made no search")
    return tuple(losses)


def _date_instruction(bounds: SourceFilter) -> str:
    ends = [f"on or {word} {day}" for word, day in (("after", bounds.after), ("before", bounds.before)) if day]
    return f" Use only pages published {' and '.join(ends)}." if ends else ""


def _parse_page_age(age: str, today: date) -> date | None:
    """Parse a page age such as "6 days ago" or "June 27, 2025"."""
    if ago := _AGE.fullmatch(age):
        return today - timedelta(days=int(ago[1]) * _DAYS.get(ago[2], 0))
    try:
        return datetime.strptime(age, "%B %d, %Y").replace(tzinfo=UTC).date()
    except ValueError:
        return parse_iso_date(age)
