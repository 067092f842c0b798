"""Writes an `xray` report: the competitor's ratings, the figures behind them, and the three questions' answers."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from citeproof_contracts.collected import Collected
from citeproof_contracts.kinds.xray import XrayInput
from citeproof_contracts.ranks import Rank
from citeproof_contracts.report import Section, Sentence
from citeproof_contracts.stages import Ledger, SynthesisResult
from citeproof_market.industry.aspects import COMPETITOR_ASPECTS
from citeproof_market.industry.sentences import code_sentence
from citeproof_market.xray.catalogue_changes import KEY as CHANGES
from citeproof_market.xray.catalogue_changes import is_change_signal
from citeproof_market.xray.ranks import measured_ranks, visibility_by_domain
from citeproof_market.xray.ratings import rate_competitor, rating_sentence, rating_summary
from citeproof_runtime.stages.job import Job
from citeproof_synthesize.dependencies import Dependencies
from citeproof_synthesize.market import add_code_sections, figures_section, research_manuscript, supported_claims


async def synthesize(job: Job, dependencies: Dependencies) -> SynthesisResult:
    name, ledger, collected = job.input_as(XrayInput).subject, job.result(Ledger), job.result(Collected)
    supported = supported_claims(job, ledger)
    signals = tuple(supported.signals.values())
    ratings = tuple(rate_competitor(signals, name))
    changed = [supported.claims[ref] for ref, signal in supported.signals.items() if is_change_signal(signal)]
    changes = tuple(code_sentence(each.statement, [each]) for each in changed) or (
        code_sentence(collected.changes_note),
    )
    lead = [
        *([Section(key=CHANGES, sentences=changes)] if collected.previous_run_id else []),
        Section(key="summary", sentences=tuple(rating_summary(ratings, name, supported.claims))),
        Section(key="ratings", sentences=tuple(rating_sentence(rating, name, supported.claims) for rating in ratings)),
        figures_section(supported, {*(rating.claim_ref for rating in ratings), *(claim.ref for claim in changed)}),
    ]
    estimates = Section(key="estimated_ranks", sentences=tuple(_estimated_rank_sentences(collected.ranks)))
    manuscript = add_code_sections(
        await research_manuscript(job, dependencies, ledger, COMPETITOR_ASPECTS),
        lead,
        [estimates] * bool(estimates.sentences),
    )
    visibility = tuple(visibility_by_domain(collected.ranks, collected.domains))
    return manuscript.replace(
        signals=signals,
        ratings=ratings,
        ranks=collected.ranks,
        visibility=visibility,
        breakdowns=collected.breakdowns,
        exports=collected.exports,
        competitor=collected.competitor,
    )


def _estimated_rank_sentences(rows: Sequence[Rank]) -> Iterator[Sentence]:
    measured_rows = measured_ranks(rows)
    for keyword, guessed in groupby((row for row in rows if row not in measured_rows), key=lambda row: row.keyword):
        yield code_sentence(
            f"A model's guess, not measured, for “{keyword}”: {', '.join(row.domain for row in guessed)}."
        )
