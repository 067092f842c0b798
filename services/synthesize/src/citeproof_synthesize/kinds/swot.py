"""Writes a `swot` report.

A hosted model and code draft items, the guard and the admissibility rules filter them, and strategies pair them.
"""

from typing import NamedTuple

from pydantic import BaseModel

from citeproof_contracts.collected import Collected
from citeproof_contracts.items import Quadrant, Tows
from citeproof_contracts.report import Removed, Section, Sentence, Unchecked
from citeproof_contracts.signals import Comparator
from citeproof_contracts.stages import Ledger, SynthesisResult
from citeproof_contracts.values import without_controls
from citeproof_judgement.reasons import Reason
from citeproof_market.swot.items import ItemDraft, SupportedClaims, admissible_wording, draft_items
from citeproof_market.swot.market_reports import reports_section
from citeproof_market.swot.matrix import Pairing, build_entries, build_sections, build_strategies
from citeproof_models.model_settings import Task
from citeproof_runtime.failures import SoftError, redacted
from citeproof_runtime.stages.job import Job
from citeproof_synthesize.dependencies import Dependencies
from citeproof_synthesize.manuscript import guard_sections
from citeproof_synthesize.market import figures_section, rejected_signal_notes, supported_claims
from citeproof_views import market_queries

_MOST_ITEMS, _MOST_CLAIMS = 16, 80
_INSTRUCTIONS = f"""Write a SWOT of an online store from the claims given, with up to {_MOST_ITEMS} items.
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


class _ModelDrafts(NamedTuple):
    drafts: tuple[ItemDraft, ...] = ()
    pairings: tuple[Pairing, ...] = ()
    unchecked: tuple[Unchecked, ...] = ()


async def synthesize(job: Job, dependencies: Dependencies) -> SynthesisResult:
    ledger, collected = job.result(Ledger), job.result(Collected)
    supported = supported_claims(job, ledger)
    written = (
        await _draft_with_model(job, dependencies, supported)
        if supported.claims and dependencies.gateway.hosted(job)
        else _ModelDrafts()
    )
    refused = [draft for draft in written.drafts if not admissible_wording(draft, supported)]
    # Code's drafts come last, so they are used only where the model's are missing or rejected.
    drafts = [draft for draft in (*written.drafts, *draft_items(supported, collected.markets)) if draft not in refused]
    draft = await guard_sections(
        job, dependencies, [Section(key=each.quadrant, sentences=(each.sentence,)) for each in drafts], ledger
    )
    async with dependencies.resources.database.transaction() as connection:
        decisions = await market_queries.decisions_of(connection, job.run.tenant_id)
    entries = build_entries(
        zip(drafts, (section.sentences for section in draft.sections), strict=True), supported, decisions
    )
    strategies = build_strategies(entries, written.pairings)
    stated: set[str | None] = {ref for entry in entries for ref in entry.item.claim_refs}
    removed = (*(Removed(reason=Reason.NOT_ADMISSIBLE, text=each.sentence.text) for each in refused), *draft.removed)
    share = len(entries) / (len(entries) + len(removed)) if removed else 1
    return draft.replace(
        sections=(
            *build_sections(entries, strategies),
            figures_section(supported, stated),
            reports_section(collected.market_reports),
        ),
        signals=tuple(supported.signals.values()),
        items=tuple(entry.item for entry in entries),
        strategies=tuple(strategies),
        breakdowns=collected.breakdowns,
        exports=collected.exports,
        market_reports=collected.market_reports,
        removed=removed,
        coverage=draft.coverage.replace(cited_share=round(share, 4), removed=len(removed)),
        unchecked=(*written.unchecked, *draft.unchecked, *rejected_signal_notes(job, supported)),
    )


async def _draft_with_model(job: Job, dependencies: Dependencies, supported: SupportedClaims) -> _ModelDrafts:
    """Ask the hosted model for items and strategies. A soft failure becomes an unchecked note."""
    data = {ref: _describe_claim(ref, supported) for ref in list(supported.claims)[:_MOST_CLAIMS]}
    try:
        swot = await dependencies.gateway.structured(
            job, Task.WRITE, WrittenSwot, instructions=_INSTRUCTIONS, data={}, ranked=data, max_tokens=2_500
        )
    except SoftError as error:
        return _ModelDrafts(unchecked=(Unchecked(what="the model's reading of the signals", reason=redacted(error)),))
    drafts = {
        item.id: ItemDraft(
            item.quadrant,
            Sentence(text=" ".join(without_controls(item.text).split()), claim_refs=tuple(dict.fromkeys(item.claims))),
            item.comparator,
        )
        for item in swot.items[:_MOST_ITEMS]
    }
    joined = (each for each in swot.strategies if each.internal in drafts and each.external in drafts)
    return _ModelDrafts(
        tuple(drafts.values()),
        tuple(Pairing(each.tows, drafts[each.internal], drafts[each.external]) for each in joined),
    )


def _describe_claim(ref: str, supported: SupportedClaims) -> str:
    claim, signal = supported.claims[ref], supported.signals.get(ref)
    comparators = f"; comparators: {', '.join(signal.comparisons) or 'none'}" if signal else ""
    return f"{claim.statement} ({claim.provenance}{comparators})"
