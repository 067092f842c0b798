"""The judge, which labels a hypothesis against a premise. Every model's label, in any service, comes from here."""

from collections.abc import Sequence
from functools import partial

from citeproof_contracts.evidence import Label
from citeproof_contracts.report import Unchecked
from citeproof_models.cascade import Pair, label_of, score_pairs
from citeproof_models.gateway import Gateway
from citeproof_models.tiers import TieredJudge
from citeproof_runtime.failures import SoftError, redacted
from citeproof_runtime.resources import Resources
from citeproof_runtime.stages.concurrency import gather_limited
from citeproof_runtime.stages.job import Job


async def label_locally(pairs: Sequence[Pair], *, quick: bool = False) -> list[Label]:
    """Label each (premise, hypothesis) with the local models. With `quick`, the large one reads nothing."""
    return [label_of(score) for score in await score_pairs(pairs, base_only=quick)]


class Judge:
    def __init__(self, resources: Resources, gateway: Gateway | None = None) -> None:
        self._gateway = gateway or Gateway(resources)
        self._tiers = TieredJudge(resources.database, self._gateway)

    async def label_pairs(self, job: Job, pairs: Sequence[Pair], *, quick: bool = False) -> Sequence[Label | Unchecked]:
        """Label each (premise, hypothesis), or say why it has no label.

        In a run with hosted models, those take the large local judge's place. With `quick`, neither is asked.
        """
        if quick or not self._gateway.hosted(job):
            return await label_locally(pairs, quick=quick)
        first = zip(pairs, await label_locally(pairs, quick=True), strict=True)
        return await gather_limited((partial(self._review, job, pair, label) for pair, label in first), len(pairs))

    async def close(self) -> None:
        await self._gateway.close()

    async def _review(self, job: Job, pair: Pair, local: Label) -> Label | Unchecked:
        premise, hypothesis = pair
        try:
            return await self._tiers.label(job, hypothesis, premise, local)
        except SoftError as error:
            return Unchecked(what=hypothesis, reason=redacted(error))
