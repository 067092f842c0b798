"""Estimate a run's cost, erring high. The meter stops a run at a multiple of this estimate."""

from decimal import ROUND_CEILING, Decimal

from citeproof_admission import kinds
from citeproof_admission.work import Work
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.kinds.scope import Input
from citeproof_contracts.runs import Depth, Provider
from citeproof_runtime.allowances import ALLOWANCES
from citeproof_runtime.model_setup import ModelChoice, Task
from citeproof_runtime.prices import at_most, price
from citeproof_runtime.web_choice import SEARCH_USD, SEARCHES_A_QUESTION, Searcher, WebChoice, fetches_for

_DEPTHS = {Depth.QUICK: 1, Depth.STANDARD: 1, Depth.DEEP: 2}
_LABELS_A_STATEMENT, _REVIEWS_A_STATEMENT = 6, 2
# The tokens in and out of one large call, thinking included.
_CALLS = {
    Task.PLAN: at_most(2_000, 3_000),
    Task.SPLIT: at_most(1_000, 500),
    Task.EXTRACT: at_most(8_000, 4_000),
    Task.WRITE: at_most(12_000, 4_000),
    Task.LABEL: at_most(800, 100),
    Task.REVIEW: at_most(800, 600),
}
# The meter allows a call only if its worst case fits the budget, so every estimate includes one such call.
_WORST_JUDGING = at_most(4_000, 2_200)
_RESEARCH_TOKENS = (2_500, 3_000)


def estimate(request: Input, depth: Depth, models: ModelChoice, web: WebChoice) -> Decimal:
    work = kinds.work(request, depth)
    usd = work.other_usd
    if request.web:
        questions = min(work.questions * _DEPTHS[depth], ALLOWANCES[depth].searches // SEARCHES_A_QUESTION[depth])
        usd += questions * _searching(depth, models, web)
    if models.model is not Provider.LOCAL:
        usd += _modelling(work, depth, models)
    return usd.quantize(Decimal("0.0001"), ROUND_CEILING)


def _modelling(work: Work, depth: Depth, models: ModelChoice) -> Decimal:
    names, scale = models.setup.models, _DEPTHS[depth]
    statements = min(work.statements * scale, ALLOWANCES[depth].calls // _LABELS_A_STATEMENT)
    calls = {
        Task.PLAN: 1,
        Task.SPLIT: statements,
        Task.EXTRACT: work.extractions * scale,
        Task.WRITE: work.writings * scale,
        Task.LABEL: statements * _LABELS_A_STATEMENT,
        Task.REVIEW: statements * _REVIEWS_A_STATEMENT,
    }
    worst = max(price(models, names[task], _WORST_JUDGING) for task in (Task.LABEL, Task.REVIEW))
    return sum((count * price(models, names[task], _CALLS[task]) for task, count in calls.items()), worst)


def _searching(depth: Depth, models: ModelChoice, web: WebChoice) -> Decimal:
    """Return the cost of searching the web for one question."""
    shares = web.shares(models.setup, SEARCHES_A_QUESTION[depth])
    if not shares:
        raise CiteproofError(Code.RESEARCH_NOT_CONFIGURED, "the operator has set up no provider to search the web")
    usd = sum((shares.get(name, 0) * each for name, each in SEARCH_USD.items()), Decimal(0))
    if searches := shares.get(Searcher.CLAUDE):
        if models.model is not Provider.ANTHROPIC:
            raise CiteproofError(Code.RESEARCH_NOT_CONFIGURED, "Claude's web search needs CITEPROOF_MODEL=anthropic")
        most = at_most(*_RESEARCH_TOKENS, searches=searches, fetches=fetches_for(searches))
        usd += price(models, models.setup.models[Task.RESEARCH], most)
    return usd
