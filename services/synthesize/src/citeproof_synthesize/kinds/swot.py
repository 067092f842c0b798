"""Writes a `swot` report.

A hosted model and code draft items, the guard and the admissibility rules filter them, and strategies pair them.
"""

from typing import NamedTuple

from pydantic import BaseModel

from citeproof_contracts.items import Quadrant, Tows
from citeproof_contracts.report import Removed, Section, Sentence, Unchecked
from citeproof_contracts.signals import Comparator
from citeproof_contracts.stages import Ledger, Manuscript
from citeproof_contracts.values import without_controls
from citeproof_judgement.reasons import Reason
from citeproof_judgement.swot.items import Draft, Facts, drafts_of, footing
from citeproof_judgement.swot.matrix import Pairing, entries_of, sections_of, strategies_of
from citeproof_runtime import market_rows
from citeproof_runtime.failures import SoftError, redacted
from citeproof_runtime.model_setup import Task
from citeproof_runtime.stages.job import Job
from citeproof_synthesize.guarding import guarded
from citeproof_synthesize.market import facts_of, figures, unstated
from citeproof_synthesize.tools import Tools

_MOST_ITEMS, _MOST_CLAIMS = 16, 80
_WRITING = f"""Write a SWOT of an online store from the claims given, with up to {_MOST_ITEMS} items.
Each item is one plain sentence that says only what the claims that it cites say, with their figures and periods.
A strength or weakness cites a measured claim about the store, and names one of the comparators listed for that claim.
An opportunity or threat cites a claim about the market or a competitor.
A strategy pairs the ids of two items that belong together, under the letters of their quadrants."""


class WrittenItem(BaseModel):
    id: str
    quadrant: Quadrant
    text: str
    claims: list[str]
    comparator: Comparator | None


class WrittenStrategy(BaseModel):
    tows: Tows
    internal: str
    external: str


class WrittenSwot(BaseModel):
    items: list[WrittenItem]
    strategies: list[WrittenStrategy]


class _Written(NamedTuple):
    drafts: tuple[Draft, ...] = ()
    pairings: tuple[Pairing, ...] = ()
    unchecked: tuple[Unchecked, ...] = ()


async def synthesize(job: Job, dependencies: Tools) -> Manuscript:
    ledger = job.result(Ledger)
    supported = facts_of(job, ledger)
    written = (
        await _written(job, dependencies, supported)
        if supported.claims and dependencies.gateway.hosted(job)
        else _Written()
    )
    refused = [draft for draft in written.drafts if not footing(draft, supported)]
    # Code's drafts come last, so they are used only where the model's are missing or rejected.
    drafts = [draft for draft in (*written.drafts, *drafts_of(supported)) if draft not in refused]
    draft = await guarded(
        job, dependencies, [Section(key=each.quadrant, sentences=(each.sentence,)) for each in drafts], ledger
    )
    async with dependencies.resources.database.transaction() as connection:
        decisions = await market_rows.decisions_of(connection, job.run.tenant_id)
    entries = entries_of(
        zip(drafts, (section.sentences for section in draft.sections), strict=True), supported, decisions
    )
    strategies = strategies_of(entries, written.pairings)
    stated: set[str | None] = {ref for entry in entries for ref in entry.item.claim_refs}
    removed = (*(Removed(reason=Reason.NOT_ADMISSIBLE, text=each.sentence.text) for each in refused), *draft.removed)
    share = len(entries) / (len(entries) + len(removed)) if removed else 1
    return draft.replace(
        sections=(*sections_of(entries, strategies), figures(supported, stated)),
        signals=tuple(supported.signals.values()),
        items=tuple(entry.item for entry in entries),
        strategies=tuple(strategies),
        removed=removed,
        coverage=draft.coverage.replace(cited_share=round(share, 4), removed=len(removed)),
        unchecked=(*written.unchecked, *draft.unchecked, *unstated(job, supported)),
    )


async def _written(job: Job, dependencies: Tools, supported: Facts) -> _Written:
    """Ask the hosted model for items and strategies. A soft failure becomes an unchecked note."""
    data = {ref: _described(ref, supported) for ref in list(supported.claims)[:_MOST_CLAIMS]}
    try:
        swot = await dependencies.gateway.structured(
            job, Task.WRITE, WrittenSwot, instructions=_WRITING, data=data, max_tokens=2_500
        )
    except SoftError as error:
        return _Written(unchecked=(Unchecked(what="the model's reading of the signals", reason=redacted(error)),))
    drafts = {
        item.id: Draft(
            item.quadrant,
            Sentence(text=" ".join(without_controls(item.text).split()), claim_refs=tuple(dict.fromkeys(item.claims))),
            item.comparator,
        )
        for item in swot.items[:_MOST_ITEMS]
    }
    joined = (each for each in swot.strategies if each.internal in drafts and each.external in drafts)
    return _Written(
        tuple(drafts.values()),
        tuple(Pairing(each.tows, drafts[each.internal], drafts[each.external]) for each in joined),
    )


def _described(ref: str, supported: Facts) -> str:
    claim, signal = supported.claims[ref], supported.signals.get(ref)
    comparators = f"; comparators: {', '.join(signal.comparisons) or 'none'}" if signal else ""
    return f"{claim.statement} ({claim.provenance}{comparators})"
