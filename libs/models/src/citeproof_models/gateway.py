"""The single entry point for calls to hosted models. Every call goes through the meter."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Mapping, Sequence
from decimal import Decimal
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.runs import Provider
from citeproof_models.answers import Answer, PromptPassage, ResearchAnswer
from citeproof_models.calls import Call, ClosedDomainsError, LimitError, PromptTooLongError, Reply
from citeproof_models.hosted import claude_replies, claude_requests, quoted_answers
from citeproof_models.hosted.prompts import MALFORMED, REFUSED, Adapter, Json, Prompt, wrap_in_data_tags
from citeproof_models.meter import Meter
from citeproof_models.model_settings import ModelSettings, Task
from citeproof_models.prices import TokenUsage, estimate_usage, price
from citeproof_models.provider_http import proxy_settings_checked
from citeproof_runtime.failures import SoftError, TerminalError
from citeproof_runtime.resources import Resources
from citeproof_runtime.stages.job import Job

SchemaT = TypeVar("SchemaT", bound=BaseModel)
ResultT = TypeVar("ResultT")

MAX_RESUMPTIONS = 2
# English takes about four bytes a token; figures and other scripts take fewer.
_BYTES_PER_TOKEN = 2
# What a provider adds to a prompt to explain citations, a schema or its tools.
_PREAMBLE_TOKENS = 1_000


class Gateway:
    def __init__(self, resources: Resources, settings: ModelSettings | None = None) -> None:
        self.meter = Meter(resources)
        self._settings = settings or ModelSettings()
        self._adapter: Adapter | None = None
        self._connecting = asyncio.Lock()

    def hosted(self, job: Job) -> bool:
        """Return whether the run uses a hosted model."""
        return job.run.setup.provider is not Provider.LOCAL

    async def structured(
        self,
        job: Job,
        task: Task,
        shape: type[SchemaT],
        *,
        instructions: str,
        data: Mapping[str, str],
        ranked: Mapping[str, str] | None = None,
        max_tokens: int = 1_000,
    ) -> SchemaT:
        """Ask the model for JSON that matches `shape`, and return it parsed.

        `instructions` and the keys of `data` must be trusted text. All other text goes in the values of `data`.
        `ranked` is more data, best first, whose last items are left out if the model cannot take them all.
        """
        adapter, items = await self._adapter_for(job), list((ranked or {}).items())

        async def ask(count: int) -> SchemaT:
            text = wrap_in_data_tags({**data, **dict(items[:count])})
            prompt = Prompt(task, job.run.setup.models[task], instructions, text, max_tokens)
            reply = await self._call(job, task, request := adapter.structured(prompt, shape))
            try:
                return shape.model_validate_json(adapter.text(request, json.loads(reply.body)))
            except ValidationError:
                raise SoftError(MALFORMED) from None

        return await _with_as_many_as_fit(len(items), ask)

    async def cited(
        self, job: Job, *, instructions: str, question: str, passages: Sequence[PromptPassage], max_tokens: int = 600
    ) -> Answer:
        """Ask for an answer from the passages. Each citation returned appears verbatim in the passage that it names.

        Give the best passages first: the last ones are left out if the model cannot take them all.
        """
        await self._adapter_for(job)

        async def ask(count: int) -> Answer:
            answer = await self._cite(job, instructions, question, passages[:count], max_tokens)
            return answer.replace(passages_left_out=len(passages) - count)

        return await _with_as_many_as_fit(len(passages), ask)

    async def _cite(
        self, job: Job, instructions: str, question: str, passages: Sequence[PromptPassage], max_tokens: int
    ) -> Answer:
        asked = {"question": question}
        if job.run.setup.provider is not Provider.ANTHROPIC:
            # Quotes are output here, unlike Claude's citations, so they need room.
            quoted = await self.structured(
                job,
                Task.WRITE,
                quoted_answers.QuotingAnswer,
                instructions=f"{instructions}\n{quoted_answers.INSTRUCTIONS}",
                data={**quoted_answers.number_passages(passages), **asked},
                max_tokens=max_tokens * 3,
            )
            return quoted_answers.locate_quotes(quoted, passages)
        prompt = Prompt(
            Task.WRITE, job.run.setup.models[Task.WRITE], instructions, wrap_in_data_tags(asked), max_tokens
        )
        return await self._run_turn(job, Task.WRITE, claude_requests.with_documents(prompt, passages), passages)

    async def research(
        self,
        job: Job,
        *,
        instructions: str,
        question: str,
        searches: int = 2,
        fetches: int = 0,
        allowed_domains: Sequence[str] = (),
        blocked_domains: Sequence[str] = (),
        max_tokens: int = 1_000,
    ) -> ResearchAnswer:
        """Ask Claude to answer with web search and fetch. It gets no other tool.

        Allowed domains that block its crawler are dropped. If that leaves none, the answer is empty.
        """
        await self._adapter_for(job)
        if job.run.setup.provider is not Provider.ANTHROPIC:
            raise TerminalError(Code.RESEARCH_NOT_CONFIGURED, "Claude's web search needs CITEPROOF_MODEL=anthropic")
        model = job.run.setup.models[Task.RESEARCH]
        prompt = Prompt(Task.RESEARCH, model, instructions, wrap_in_data_tags({"question": question}), max_tokens)
        closed: list[str] = []
        while (open_domains := [domain for domain in allowed_domains if domain not in closed]) or not closed:
            request = claude_requests.with_web(prompt, searches, fetches, open_domains, blocked_domains)
            try:
                return (await self._run_turn(job, Task.RESEARCH, request)).replace(closed_domains=tuple(closed))
            except ClosedDomainsError as error:
                if error.domains.isdisjoint(open_domains):
                    raise
                closed += (domain for domain in open_domains if domain in error.domains)
        return ResearchAnswer(closed_domains=tuple(closed))

    async def close(self) -> None:
        if self._adapter:
            await self._adapter.close()

    async def _run_turn(
        self, job: Job, task: Task, request: Json, passages: Sequence[PromptPassage] = ()
    ) -> ResearchAnswer:
        """Run one Claude turn, resuming it when it pauses. If a limit stops that, return what it has found so far."""
        bodies: list[Json] = []
        cost, stopped = Decimal(0), None
        while not bodies or _should_resume(request, bodies):
            request = claude_requests.resume_request(request, bodies[-1]) if bodies else request
            try:
                reply = await self._call(job, task, request)
            except LimitError as error:
                if not bodies:
                    raise
                stopped = str(error)
                break
            bodies.append(json.loads(reply.body))
            cost += reply.cost_usd
        turn = claude_replies.parse_turn(bodies, passages)
        if turn.cut_short == REFUSED:
            raise SoftError(REFUSED)
        return turn.replace(cost_usd=cost, cut_short=stopped or turn.cut_short)

    async def _call(self, job: Job, task: Task, request: Json) -> Reply:
        adapter, model = await self._adapter_for(job), request["model"]
        max_usage = _max_usage(request)
        estimate = price(self._settings, model, max_usage)

        async def send() -> Reply:
            body = await adapter.send(request)
            served, usage = str(body.get("model") or model), adapter.usage(body)
            if (cost := adapter.stated_cost(body)) is None:
                cost = self._cost(served, model, usage) if usage else estimate
            return Reply(json.dumps(body), cost, usage or TokenUsage(), served)

        call = Call(self._settings.model.value, task.value, request, estimate, max_usage.searches, model)
        return await self.meter.paid(job, call, send)

    def _cost(self, served: str, asked: str, usage: TokenUsage) -> Decimal:
        """Price the call by the model that served it, unless that is an alias of one that the operator has priced."""
        own_prices, alias = self._settings.model_prices, served.startswith(asked) or self._settings.self_hosted
        try:
            return price(
                self._settings, asked if alias and asked in own_prices and served not in own_prices else served, usage
            )
        except CiteproofError:
            return price(self._settings, asked, usage)

    async def _adapter_for(self, job: Job) -> Adapter:
        settings, setup = self._settings, job.run.setup
        if not self.hosted(job):
            raise TerminalError(Code.RESEARCH_NOT_CONFIGURED, "a local run calls no hosted model")
        if (setup.provider, setup.server) != (settings.model, settings.server):
            changed = f"the run was admitted for {setup.server or setup.provider}, which this service no longer uses"
            raise TerminalError("model_setup_changed", changed)
        if settings.missing_key:
            raise TerminalError(Code.RESEARCH_NOT_CONFIGURED, settings.missing_key)
        if settings.forbids(settings.base_url):
            raise TerminalError(Code.RESEARCH_NOT_CONFIGURED, "CITEPROOF_LOOPBACK_ONLY forbids this server")
        async with self._connecting:
            with proxy_settings_checked():
                self._adapter = self._adapter or await asyncio.to_thread(_load_adapter, settings)
            return self._adapter


async def _with_as_many_as_fit(count: int, ask: Callable[[int], Awaitable[ResultT]]) -> ResultT:
    """Call `ask` with `count` items, then with a third fewer each time that the prompt is too long, down to one."""
    while True:
        try:
            return await ask(count)
        except PromptTooLongError:
            if count <= 1:
                raise
            count = count * 2 // 3


def _load_adapter(settings: ModelSettings) -> Adapter:
    """Import and create the provider's adapter. The imports are slow enough to block the event loop."""
    import genai_prices  # noqa: F401

    if settings.model is Provider.ANTHROPIC:
        from citeproof_models.hosted.claude import ClaudeAdapter

        return ClaudeAdapter(settings)
    from citeproof_models.hosted.openai_compatible import OpenAICompatibleAdapter

    return OpenAICompatibleAdapter(settings)


def _should_resume(request: Json, bodies: Sequence[Json]) -> bool:
    """Return whether the turn is paused and has resumptions and searches left.

    `max_uses` restarts with each request and may not be changed, so the turn's searches are counted here.
    """
    searched = sum(claude_replies.usage(body).searches for body in bodies)
    paused = bodies[-1]["stop_reason"] == claude_replies.PAUSED
    return paused and len(bodies) <= MAX_RESUMPTIONS and searched < _max_usage(request).searches


def _max_usage(request: Json) -> TokenUsage:
    uses = {tool["name"]: tool["max_uses"] for tool in request.get("tools", ())}
    prompt = (
        _PREAMBLE_TOKENS + len(json.dumps(request, ensure_ascii=False).encode(errors="replace")) // _BYTES_PER_TOKEN
    )
    return estimate_usage(
        prompt, request["max_tokens"], searches=uses.get("web_search", 0), fetches=uses.get("web_fetch", 0)
    )
