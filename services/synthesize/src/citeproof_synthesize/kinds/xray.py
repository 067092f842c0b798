"""Writes an `xray` report: the competitor's ratings, the figures behind them, and the three questions' answers."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from citeproof_contracts.collected import Collected
from citeproof_contracts.kinds.xray import XrayInput
from citeproof_contracts.ranks import Rank
from citeproof_contracts.report import Section, Sentence
from citeproof_contracts.stages import Ledger, Manuscript
from citeproof_judgement.market.aspects import COMPETITOR
from citeproof_judgement.market.stating import by_code
from citeproof_judgement.xray.ranks import measured, roll_up
from citeproof_judgement.xray.ratings import explained, overall, ratings_of
from citeproof_runtime.stages.job import Job
from citeproof_synthesize.market import facts_of, figures, framed, researched
from citeproof_synthesize.tools import Tools


async def synthesize(job: Job, dependencies: Tools) -> Manuscript:
    name, ledger, collected = job.input_as(XrayInput).subject, job.result(Ledger), job.result(Collected)
    supported = facts_of(job, ledger)
    signals = tuple(supported.signals.values())
    ratings = tuple(ratings_of(signals, name))
    lead = [
        Section(key="summary", sentences=tuple(overall(ratings, name, supported.claims))),
        Section(key="ratings", sentences=tuple(explained(rating, supported.claims) for rating in ratings)),
        figures(supported, {rating.claim_ref for rating in ratings}),
    ]
    estimates = Section(key="estimated_ranks", sentences=tuple(_estimates(collected.ranks)))
    manuscript = framed(
        await researched(job, dependencies, ledger, COMPETITOR), lead, [estimates] * bool(estimates.sentences)
    )
    visibility = tuple(roll_up(collected.ranks, collected.domains))
    return manuscript.replace(signals=signals, ratings=ratings, ranks=collected.ranks, visibility=visibility)


def _estimates(rows: Sequence[Rank]) -> Iterator[Sentence]:
    measured_rows = measured(rows)
    for keyword, guessed in groupby((row for row in rows if row not in measured_rows), key=lambda row: row.keyword):
        yield by_code(f"A model's guess, not measured, for “{keyword}”: {', '.join(row.domain for row in guessed)}.")
