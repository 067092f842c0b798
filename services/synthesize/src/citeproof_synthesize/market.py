"""Report sections shared by the `industry`, `xray` and `swot` kinds."""

from collections.abc import Sequence

from citeproof_contracts.collected import Collected
from citeproof_contracts.report import Section, Unchecked
from citeproof_contracts.stages import Gathered, Ledger, Manuscript
from citeproof_judgement.guard import guard
from citeproof_judgement.market.aspects import Aspect
from citeproof_judgement.market.stating import answers, by_code, disagreements, gaps
from citeproof_judgement.measuring.measures import note
from citeproof_judgement.swot.items import Facts
from citeproof_runtime.stages.job import Job
from citeproof_synthesize.guarding import guarded
from citeproof_synthesize.tools import Tools


def facts_of(job: Job, ledger: Ledger) -> Facts:
    return Facts.of(ledger.claims, [each.signal for each in job.result(Collected).signals])


def unstated(job: Job, supported: Facts) -> list[Unchecked]:
    """Return notes for signals whose sentence the rules reject, as when a product name reads like an instruction."""
    lost = (each.signal for each in job.result(Collected).signals if each.signal.claim_ref not in supported.signals)
    return [note(signal.key.replace("_", " "), "its sentence is not a plain statement of a figure") for signal in lost]


async def researched(job: Job, dependencies: Tools, ledger: Ledger, aspects: Sequence[Aspect]) -> Manuscript:
    """Return a manuscript with a section for each question, then the disagreements and the gaps."""
    manuscript = await guarded(job, dependencies, answers(ledger.claims, aspects), ledger)
    sources, sections = {source.ref: source for source in ledger.sources}, manuscript.sections
    return framed(
        manuscript,
        after=[
            Section(key="disagreements", sentences=tuple(disagreements(ledger.claims, sources))),
            Section(key="gaps", sentences=tuple(gaps(sections, aspects, job.result(Gathered).failed))),
        ],
    )


def framed(manuscript: Manuscript, before: Sequence[Section] = (), after: Sequence[Section] = ()) -> Manuscript:
    """Add sections that code wrote. The guard flags any of their sentences that cite a contested claim."""
    own = guard([*before, *after], manuscript.claims, manuscript.sources).sections
    return manuscript.replace(sections=(*own[: len(before)], *manuscript.sections, *own[len(before) :]))


def figures(supported: Facts, stated: set[str | None]) -> Section:
    """Return a section of the signals that no other sentence states."""
    claims = (supported.claims[ref] for ref in supported.signals if ref not in stated)
    return Section(key="figures", sentences=tuple(by_code(claim.statement, [claim]) for claim in claims))
