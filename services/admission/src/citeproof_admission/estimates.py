"""Estimate a run's cost, erring high. The meter stops a run at a multiple of this estimate."""

from decimal import ROUND_CEILING, Decimal

from citeproof_admission import kinds
from citeproof_admission.work import Work
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.kinds.scope import Input
from citeproof_contracts.runs import Depth, Provider
from citeproof_models.call_limits import CALL_LIMITS
from citeproof_models.model_settings import ModelSettings, Task
from citeproof_models.prices import estimate_usage, price
from citeproof_models.search_settings import SEARCH_USD, SEARCHES_PER_QUESTION, SearchProviderName, SearchSettings

_DEPTH_SCALE = {Depth.QUICK: 1, Depth.STANDARD: 1, Depth.DEEP: 2}
_LABELS_PER_STATEMENT, _REVIEWS_PER_STATEMENT = 6, 2
# The tokens in and out of one large call, thinking included.
_TOKENS_PER_CALL = {
    Task.PLAN: estimate_usage(2_000, 3_000),
    Task.SPLIT: estimate_usage(1_000, 500),
    Task.EXTRACT: estimate_usage(8_000, 4_000),
    Task.WRITE: estimate_usage(12_000, 4_000),
    Task.LABEL: estimate_usage(800, 100),
    Task.REVIEW: estimate_usage(800, 600),
}
# The meter allows a call only if its worst case fits the budget, so every estimate includes one such call.
_LARGEST_JUDGE_CALL = estimate_usage(4_000, 2_200)
_RESEARCH_TOKENS = (2_500, 3_000)


def estimate(request: Input, depth: Depth, models: ModelSettings, web: SearchSettings) -> Decimal:
    work = kinds.work(request, depth)
    usd = work.other_usd
    if request.web:
        questions = min(
            work.questions * _DEPTH_SCALE[depth], CALL_LIMITS[depth].searches // SEARCHES_PER_QUESTION[depth]
        )
        usd += questions * _search_cost(depth, models, web)
    if models.model is not Provider.LOCAL:
        usd += _model_cost(work, depth, models)
    return usd.quantize(Decimal("0.0001"), ROUND_CEILING)


def _model_cost(work: Work, depth: Depth, models: ModelSettings) -> Decimal:
    names, scale = models.setup.models, _DEPTH_SCALE[depth]
    statements = min(work.statements * scale, CALL_LIMITS[depth].calls // _LABELS_PER_STATEMENT)
    calls = {
        Task.PLAN: 1,
        Task.SPLIT: statements,
        Task.EXTRACT: work.extractions * scale,
        Task.WRITE: work.writings * scale,
        Task.LABEL: statements * _LABELS_PER_STATEMENT,
        Task.REVIEW: statements * _REVIEWS_PER_STATEMENT,
    }
    worst = max(price(models, names[task], _LARGEST_JUDGE_CALL) for task in (Task.LABEL, Task.REVIEW))
    return sum((count * price(models, names[task], _TOKENS_PER_CALL[task]) for task, count in calls.items()), worst)


def _search_cost(depth: Depth, models: ModelSettings, web: SearchSettings) -> Decimal:
    """Return the cost of searching the web for one question."""
    shares = web.shares(models.setup, SEARCHES_PER_QUESTION[depth])
    if not shares:
        raise CiteproofError(Code.RESEARCH_NOT_CONFIGURED, "the operator has set up no provider to search the web")
    usd = sum((shares.get(name, 0) * each for name, each in SEARCH_USD.items()), Decimal(0))
    if searches := shares.get(SearchProviderName.CLAUDE):
        if models.model is not Provider.ANTHROPIC:
            raise CiteproofError(Code.RESEARCH_NOT_CONFIGURED, "Claude's web search needs CITEPROOF_MODEL=anthropic")
        most = estimate_usage(*_RESEARCH_TOKENS, searches=searches, fetches=web.claude_fetches(searches))
        usd += price(models, models.setup.models[Task.RESEARCH], most)
    return usd
