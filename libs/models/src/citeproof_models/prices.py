"""What a hosted model's work costs. Admission's estimates and the meter read the same prices."""

from decimal import ROUND_CEILING, Decimal
from typing import Self

from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.runs import Provider
from citeproof_contracts.values import Value
from citeproof_models.model_settings import ModelSettings, Rates

# The scale of the database's money columns.
SMALLEST_USD = Decimal("1e-8")
# The most that one search's results, or one fetched page, is taken to add to a prompt.
TOKENS_PER_RESULT = 10_000


class TokenUsage(Value):
    """`input_tokens` includes those read from and written to the cache; `output_tokens` includes thinking."""

    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    cache_write_1h_tokens: int = 0
    searches: int = 0

    def __add__(self, other: Self) -> Self:
        return self.replace(**{name: count + getattr(other, name) for name, count in self})


def estimate_usage(prompt_tokens: int, output_tokens: int, *, searches: int = 0, fetches: int = 0) -> TokenUsage:
    """Return a high estimate of one call's usage.

    After each use of a web tool, the prompt and all results so far are billed again.
    """
    uses = searches + fetches
    read = prompt_tokens * (uses + 1) + TOKENS_PER_RESULT * uses * (uses + 1) // 2
    return TokenUsage(
        input_tokens=read, cache_write_tokens=prompt_tokens, output_tokens=output_tokens, searches=searches
    )


def rounded_up(usd: Decimal) -> Decimal:
    return usd.quantize(SMALLEST_USD, ROUND_CEILING)


def price(choice: ModelSettings, model: str, usage: TokenUsage) -> Decimal:
    """Return the cost in USD: at the operator's rates if set, else zero if self-hosted, else at published rates."""
    if rates := choice.model_prices.get(model):
        return rounded_up(_cost_at_rates(rates, usage))
    if choice.self_hosted:
        return Decimal(0)
    try:
        return rounded_up(_published_cost(choice, model, usage))
    except LookupError:
        unpriced = f"the model {model} has no known price: give its rates in CITEPROOF_MODEL_PRICES"
        raise CiteproofError(Code.RESEARCH_NOT_CONFIGURED, unpriced) from None


def _cost_at_rates(rates: Rates, usage: TokenUsage) -> Decimal:
    tokens = (
        (usage.input_tokens - usage.cache_read_tokens - usage.cache_write_tokens, rates.input),
        (usage.cache_read_tokens, rates.input if rates.cache_read is None else rates.cache_read),
        (usage.cache_write_tokens, rates.input if rates.cache_write is None else rates.cache_write),
        (usage.output_tokens, rates.output),
    )
    return sum((count * rate / 1_000_000 for count, rate in tokens), usage.searches * rates.searches / 1_000)


def _published_cost(choice: ModelSettings, model: str, usage: TokenUsage) -> Decimal:
    import genai_prices

    counts = {**usage.model_dump(exclude={"searches"}), "web_searches": usage.searches}
    used = genai_prices.Usage(**{name: count for name, count in counts.items() if count})
    if choice.model is Provider.ANTHROPIC:
        return genai_prices.calc_price(used, model, provider_id="anthropic").total_price
    return genai_prices.calc_price(used, model, provider_api_url=choice.base_url).total_price


def require_ready(models: ModelSettings) -> None:
    """Raise at admission for what would fail in a stage: a missing key, or a paid model with no price."""
    if models.missing_key:
        raise CiteproofError(Code.RESEARCH_NOT_CONFIGURED, models.missing_key)
    for model in set(models.setup.models.values()):
        price(models, model, TokenUsage())
