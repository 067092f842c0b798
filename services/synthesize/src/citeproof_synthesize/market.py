"""What the market kinds' reports have in common."""

from collections.abc import Sequence

from citeproof_contracts.collected import Collected
from citeproof_contracts.report import Section, Unchecked
from citeproof_contracts.stages import Gathered, Ledger, Manuscript
from citeproof_judgement.guard import guard
from citeproof_judgement.market import stating
from citeproof_judgement.market.aspects import Aspect
from citeproof_judgement.measuring.measures import note
from citeproof_judgement.swot.items import Facts
from citeproof_runtime.stages.job import Job
from citeproof_synthesize.guarding import guarded
from citeproof_synthesize.tools import Tools


def facts_of(job: Job, ledger: Ledger) -> Facts:
    return Facts.of(ledger.claims, [each.signal for each in job.result(Collected).signals])


def unstated(job: Job, facts: Facts) -> list[Unchecked]:
    """Signals whose own sentence the rules refuse, as when a product's name reads like an instruction."""
    lost = (each.signal for each in job.result(Collected).signals if each.signal.claim_ref not in facts.signals)
    return [note(signal.key.replace("_", " "), "its sentence is not a plain statement of a figure") for signal in lost]


async def researched(job: Job, tools: Tools, ledger: Ledger, aspects: Sequence[Aspect]) -> Manuscript:
    """A section for each question, then what the sources disagree on and what they lack."""
    manuscript = await guarded(job, tools, stating.answers(ledger.claims, aspects), ledger)
    sources, answers = {source.ref: source for source in ledger.sources}, manuscript.sections
    return framed(
        manuscript,
        after=[
            Section(key="disagreements", sentences=tuple(stating.disagreements(ledger.claims, sources))),
            Section(key="gaps", sentences=tuple(stating.gaps(answers, aspects, job.result(Gathered).failed))),
        ],
    )


def framed(manuscript: Manuscript, before: Sequence[Section] = (), after: Sequence[Section] = ()) -> Manuscript:
    """With sections that code wrote. The guard flags those of their sentences that touch a contested claim."""
    own = guard([*before, *after], manuscript.claims, manuscript.sources).sections
    return manuscript.replace(sections=(*own[: len(before)], *manuscript.sections, *own[len(before) :]))


def figures(facts: Facts, stated: set[str | None]) -> Section:
    """The signals that no other sentence states."""
    claims = (facts.claims[ref] for ref in facts.signals if ref not in stated)
    return Section(key="figures", sentences=tuple(stating.by_code(claim.statement, [claim]) for claim in claims))
