"""The judge: every label and every veto, in any service, comes through `Judge.rulings`."""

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
    """One statement against one premise, as the rules put it to the judge."""

    @property
    def statement(self) -> str: ...

    @property
    def premise(self) -> str: ...

    @property
    def in_english(self) -> bool: ...

    @property
    def probes(self) -> Sequence[Probe]:
        """What the entailment model should read."""

    def further(self, readings: Readings) -> Sequence[Probe]:
        """What else it should read, given how it read those."""

    def label(self, readings: Readings, judge: str) -> Label:
        """Its score is the probability of its stance, so a close call scores near one half."""


class Ruling(NamedTuple):
    """A label or, failing that, the reason why there is none."""

    label: Label | None
    readings: Readings
    reason: str = ""


async def heard(hearing: Hearing, entail: Entail = inference.entail) -> Readings:
    readings: dict[Probe, tuple[float, float, float]] = {}
    for wanted in (lambda: hearing.probes, lambda: hearing.further(readings)):
        probes = [probe for probe in dict.fromkeys(await asyncio.to_thread(wanted)) if probe not in readings]
        readings.update(zip(probes, await entail(probes), strict=True))
    return readings


async def local_ruling(hearing: Hearing) -> Ruling:
    if not await asyncio.to_thread(lambda: hearing.in_english):
        return Ruling(None, {}, NOT_ENGLISH)
    readings = await heard(hearing)
    return Ruling(await asyncio.to_thread(hearing.label, readings, model_for(Role.JUDGE).short_name), readings)


class Judge:
    def __init__(self, resources: Resources, gateway: Gateway | None = None) -> None:
        self._gateway = gateway or Gateway(resources)
        self._tiers = Tiers(resources.database, self._gateway)

    async def rulings(self, job: Job, hearings: Sequence[Hearing]) -> list[Ruling]:
        return await together((partial(self._ruling, job, hearing) for hearing in hearings), len(hearings))

    async def close(self) -> None:
        await self._gateway.close()

    async def _ruling(self, job: Job, hearing: Hearing) -> Ruling:
        local = await local_ruling(hearing)
        if not self._gateway.hosted(job):
            return local
        try:
            return Ruling(await self._tiers.label(job, hearing.statement, hearing.premise, local.label), local.readings)
        except SoftError as error:
            return Ruling(None, local.readings, redacted(error))
