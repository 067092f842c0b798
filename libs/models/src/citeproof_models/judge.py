"""The judge, which labels a statement against a premise. Every label and veto, in any service, comes from here."""

import asyncio
import math
from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple, Protocol

from citeproof_contracts.evidence import Label
from citeproof_models.gateway import Gateway
from citeproof_models.local import entailment, inference
from citeproof_models.local.catalog import Role, model_for
from citeproof_models.tiers import TieredJudge
from citeproof_runtime.failures import SoftError, redacted
from citeproof_runtime.resources import Resources
from citeproof_runtime.stages.concurrency import gather_limited
from citeproof_runtime.stages.job import Job

NliPair = tuple[str, str]
NliScores = Mapping[NliPair, tuple[float, float, float]]
Entail = Callable[[Sequence[NliPair]], Awaitable[Sequence[tuple[float, float, float]]]]

NOT_ENGLISH = "the local judge reads only English"


class JudgeRequest(Protocol):
    """One statement to judge against one premise, with the rules for turning NLI scores into a label."""

    @property
    def statement(self) -> str: ...

    @property
    def premise(self) -> str: ...

    @property
    def in_english(self) -> bool: ...

    @property
    def nli_pairs(self) -> Sequence[NliPair]:
        """The (premise, hypothesis) pairs that the NLI model scores first."""

    def follow_up_pairs(self, readings: NliScores) -> Sequence[NliPair]:
        """Return any more pairs to score, given the scores of the first ones."""

    def label(self, readings: NliScores, judge: str) -> Label:
        """Return the label. Its score is the probability of its stance, so a close call scores near one half."""


class JudgeResult(NamedTuple):
    """A label and its NLI scores. If there is no label, `reason` says why."""

    label: Label | None
    readings: NliScores
    reason: str = ""


async def entail(pairs: Sequence[NliPair]) -> list[tuple[float, float, float]]:
    """Return the base model's own probabilities, each from its most decisive window."""
    if not pairs:
        return []
    loaded = await inference.load(Role.JUDGE)
    read = await asyncio.gather(*(entailment.read_windows(loaded, entailment.windows_of(loaded, p)[0]) for p in pairs))
    decisive = (min((own for own, _ in windows), key=lambda own: own[1]) for windows in read)
    return [(math.exp(own[0]), math.exp(own[1]), math.exp(own[2])) for own in decisive]


async def score_request(request: JudgeRequest, entail: Entail = entail) -> NliScores:
    """Score the request's first pairs with the NLI model, then its follow-up pairs."""
    readings: dict[NliPair, tuple[float, float, float]] = {}
    for wanted in (lambda: request.nli_pairs, lambda: request.follow_up_pairs(readings)):
        nli_pairs = [probe for probe in dict.fromkeys(await asyncio.to_thread(wanted)) if probe not in readings]
        readings.update(zip(nli_pairs, await entail(nli_pairs), strict=True))
    return readings


async def judge_locally(request: JudgeRequest) -> JudgeResult:
    if not await asyncio.to_thread(lambda: request.in_english):
        return JudgeResult(None, {}, NOT_ENGLISH)
    readings = await score_request(request)
    return JudgeResult(await asyncio.to_thread(request.label, readings, model_for(Role.JUDGE).short_name), readings)


class Judge:
    def __init__(self, resources: Resources, gateway: Gateway | None = None) -> None:
        self._gateway = gateway or Gateway(resources)
        self._tiers = TieredJudge(resources.database, self._gateway)

    async def judge_all(self, job: Job, requests: Sequence[JudgeRequest]) -> list[JudgeResult]:
        return await gather_limited((partial(self._judge_one, job, request) for request in requests), len(requests))

    async def close(self) -> None:
        await self._gateway.close()

    async def _judge_one(self, job: Job, request: JudgeRequest) -> JudgeResult:
        local = await judge_locally(request)
        if not self._gateway.hosted(job):
            return local
        try:
            return JudgeResult(
                await self._tiers.label(job, request.statement, request.premise, local.label), local.readings
            )
        except SoftError as error:
            return JudgeResult(None, local.readings, redacted(error))
