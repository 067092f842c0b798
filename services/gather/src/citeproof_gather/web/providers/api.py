"""Code shared by the adapters of HTTP search APIs. The operator sets their URLs, so they skip the address checks."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from typing import TypeVar

import httpx
from pydantic import ValidationError

from citeproof_contracts.documents import Content
from citeproof_contracts.values import Value
from citeproof_gather.errors import describe_status
from citeproof_gather.provider import Ask, Research
from citeproof_gather.web.providers.pacing import Pacer, RateLimit
from citeproof_gather.web.settings import WebSettings
from citeproof_models.calls import ProviderUnreachableError
from citeproof_models.meter import TokenUsage
from citeproof_models.provider_http import proxy_settings_checked, retry_after, with_retries
from citeproof_runtime.failures import RetryableError, SoftError, redacted

Shape = TypeVar("Shape", bound=Value)

# For a service that states no limit.
_DEFAULT_LIMIT = RateLimit(requests=20, seconds=1, at_once=6)


@dataclass
class SearchApiClient:
    settings: WebSettings
    retry_seconds: float
    pacer: Pacer

    @cached_property
    def client(self) -> httpx.AsyncClient:
        with proxy_settings_checked():
            return httpx.AsyncClient(
                headers={"User-Agent": self.settings.user_agent},
                timeout=self.settings.fetch_seconds,
                event_hooks={"request": [self._check_loopback_only]},
                trust_env=not self.settings.loopback_only,
            )

    async def _check_loopback_only(self, request: httpx.Request) -> None:
        if self.settings.forbids(str(request.url)):
            raise SoftError("CITEPROOF_LOOPBACK_ONLY forbids its server")

    async def get(
        self,
        url: str,
        query: Mapping[str, str | int],
        shape: type[Shape],
        limit: RateLimit = _DEFAULT_LIMIT,
        forbidden: str = "",
    ) -> Shape:
        """GET and parse a JSON response, with retries. `forbidden` is the error message for a 403."""
        return parse(await self.get_text(url, "", query, limit, forbidden), shape)

    async def get_text(
        self, endpoint: str, path: str, query: Mapping[str, str | int], limit: RateLimit, forbidden: str = ""
    ) -> str:
        """GET `path` under `endpoint`, with retries. All requests under one endpoint share `limit`."""

        async def attempt() -> str:
            async with self.pacer.request(endpoint, limit):
                try:
                    async with asyncio.timeout(self.settings.fetch_seconds):
                        response = await self.client.get(endpoint + path, params=query)
                except (httpx.RequestError, TimeoutError) as error:
                    # The error's own message may hold the query.
                    raise ProviderUnreachableError(f"it could not be reached ({type(error).__name__})") from error
                if forbidden and response.status_code == httpx.codes.FORBIDDEN:
                    raise SoftError(forbidden)
                raise_for_status(response)
                return response.text

        return await with_retries(attempt, self.retry_seconds)

    async def close(self) -> None:
        if "client" in vars(self):
            await self.client.aclose()


def raise_for_status(response: httpx.Response) -> None:
    message = describe_status(response)
    if response.is_server_error or response.status_code in (httpx.codes.REQUEST_TIMEOUT, httpx.codes.TOO_MANY_REQUESTS):
        raise RetryableError(message, retry_after=retry_after(response.headers))
    if not response.is_success:
        raise SoftError(message)


def parse(body: str, shape: type[Shape]) -> Shape:
    try:
        return shape.model_validate_json(body)
    except ValidationError as error:
        raise SoftError("its answer could not be read") from error


async def search_each_query(
    ask: Ask, word: Callable[[str], str], search: Callable[[str], Awaitable[Research]]
) -> Research:
    """Run the request's queries concurrently. One that fails loses only its own results."""

    async def one(query: str) -> Research:
        try:
            return await search(query)
        except (RetryableError, SoftError) as error:
            return Research(tool_errors=(redacted(error),))

    queries = tuple(filter(None, dict.fromkeys(map(word, ask.queries))))[: ask.searches]
    results = await asyncio.gather(*map(one, queries))
    errors = tuple(dict.fromkeys(error for result in results for error in result.tool_errors))
    return Research(
        sources=tuple(interleaved(result.sources for result in results)),
        queries=queries,
        tool_errors=errors,
        stop_reason="failed" if errors else "completed",
        usage=TokenUsage(
            input_tokens=sum(result.usage.input_tokens for result in results),
            output_tokens=sum(result.usage.output_tokens for result in results),
            searches=len(queries),
        ),
        cost_usd=sum((result.cost_usd for result in results), Research.cost_usd),
    )


def interleaved(rankings: Iterable[Iterable[Content]]) -> list[Content]:
    """Merge rankings round-robin: each one's best, then each one's second best, and so on."""
    return [source for rank in zip_longest(*rankings) for source in rank if source]
