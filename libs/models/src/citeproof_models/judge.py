"""The judge, which labels a statement against a premise. Every label and veto, in any service, comes from here."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple, Protocol

from citeproof_contracts.evidence import Label
from citeproof_models.gateway import Gateway
from citeproof_models.local import inference
from citeproof_models.local.catalog import Role, model_for
from citeproof_models.tiers import Tiers
from citeproof_runtime.failures import SoftError, redacted
from citeproof_runtime.resources import Resources
from citeproof_runtime.stages.job import Job
from citeproof_runtime.stages.together import together

Probe = tuple[str, str]
Readings = Mapping[Probe, tuple[float, float, float]]
Entail = Callable[[Sequence[Probe]], Awaitable[Sequence[tuple[float, float, float]]]]

NOT_ENGLISH = "the local judge reads only English"


class Hearing(Protocol):
    """One statement to judge against one premise, with the rules for turning NLI scores into a label."""

    @property
    def statement(self) -> str: ...

    @property
    def premise(self) -> str: ...

    @property
    def in_english(self) -> bool: ...

    @property
    def probes(self) -> Sequence[Probe]:
        """The (premise, hypothesis) pairs that the NLI model scores first."""

    def further(self, readings: Readings) -> Sequence[Probe]:
        """Return any more pairs to score, given the scores of the first ones."""

    def label(self, readings: Readings, judge: str) -> Label:
        """Return the label. Its score is the probability of its stance, so a close call scores near one half."""


class Ruling(NamedTuple):
    """A label and its NLI scores. If there is no label, `reason` says why."""

    label: Label | None
    readings: Readings
    reason: str = ""


async def heard(request: Hearing, entail: Entail = inference.entail) -> Readings:
    """Score the request's first pairs with the NLI model, then its follow-up pairs."""
    readings: dict[Probe, tuple[float, float, float]] = {}
    for wanted in (lambda: request.probes, lambda: request.further(readings)):
        probes = [probe for probe in dict.fromkeys(await asyncio.to_thread(wanted)) if probe not in readings]
        readings.update(zip(probes, await entail(probes), strict=True))
    return readings


async def local_ruling(request: Hearing) -> Ruling:
    if not await asyncio.to_thread(lambda: request.in_english):
        return Ruling(None, {}, NOT_ENGLISH)
    readings = await heard(request)
    return Ruling(await asyncio.to_thread(request.label, readings, model_for(Role.JUDGE).short_name), readings)


class Judge:
    def __init__(self, resources: Resources, gateway: Gateway | None = None) -> None:
        self._gateway = gateway or Gateway(resources)
        self._tiers = Tiers(resources.database, self._gateway)

    async def rulings(self, job: Job, requests: Sequence[Hearing]) -> list[Ruling]:
        return await together((partial(self._judge_one, job, request) for request in requests), len(requests))

    async def close(self) -> None:
        await self._gateway.close()

    async def _judge_one(self, job: Job, request: Hearing) -> Ruling:
        local = await local_ruling(request)
        if not self._gateway.hosted(job):
            return local
        try:
            return Ruling(await self._tiers.label(job, request.statement, request.premise, local.label), local.readings)
        except SoftError as error:
            return Ruling(None, local.readings, redacted(error))
