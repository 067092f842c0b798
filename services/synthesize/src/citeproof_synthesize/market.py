"""Report sections shared by the `industry`, `xray` and `swot` kinds."""

from collections.abc import Mapping, Sequence

from citeproof_contracts.collected import Collected
from citeproof_contracts.report import Section, Sentence, Unchecked
from citeproof_contracts.stages import Gathered, Ledger, SynthesisResult
from citeproof_judgement.guard import guard
from citeproof_market.industry.aspects import Aspect
from citeproof_market.industry.sentences import answer_sections, code_sentence, disagreement_sentences, gap_sentences
from citeproof_market.signals.measures import unchecked_note
from citeproof_market.swot.items import SupportedClaims
from citeproof_runtime.stages.job import Job
from citeproof_synthesize.dependencies import Dependencies
from citeproof_synthesize.manuscript import guard_sections


def supported_claims(job: Job, ledger: Ledger) -> SupportedClaims:
    return SupportedClaims.of(ledger.claims, [each.signal for each in job.result(Collected).signals])


def rejected_signal_notes(job: Job, supported: SupportedClaims) -> list[Unchecked]:
    """Return notes for signals whose sentence the rules reject, as when a product name reads like an instruction."""
    lost = (each.signal for each in job.result(Collected).signals if each.signal.claim_ref not in supported.signals)
    return [
        unchecked_note(signal.key.replace("_", " "), "its sentence is not a plain statement of a figure")
        for signal in lost
    ]


async def research_manuscript(
    job: Job,
    dependencies: Dependencies,
    ledger: Ledger,
    aspects: Sequence[Aspect],
    by_code: Mapping[str, Sequence[Sentence]] | None = None,
) -> SynthesisResult:
    """Return a manuscript with a section for each question, then the disagreements and the gaps.

    `by_code` are sentences to put first in a question's section, by its key.
    """
    answers = [
        section.replace(sentences=(*(by_code or {}).get(section.key, ()), *section.sentences))
        for section in answer_sections(ledger.claims, aspects)
    ]
    manuscript = await guard_sections(job, dependencies, answers, ledger)
    sources, sections = {source.ref: source for source in ledger.sources}, manuscript.sections
    return add_code_sections(
        manuscript,
        after=[
            Section(key="disagreements", sentences=tuple(disagreement_sentences(ledger.claims, sources))),
            Section(key="gaps", sentences=tuple(gap_sentences(sections, aspects, job.result(Gathered).failed))),
        ],
    )


def add_code_sections(
    manuscript: SynthesisResult, before: Sequence[Section] = (), after: Sequence[Section] = ()
) -> SynthesisResult:
    """Add sections that code wrote. The guard flags any of their sentences that cite a contested claim."""
    own = guard([*before, *after], manuscript.claims, manuscript.sources).sections
    return manuscript.replace(sections=(*own[: len(before)], *manuscript.sections, *own[len(before) :]))


def figures_section(supported: SupportedClaims, stated: set[str | None]) -> Section:
    """Return a section of the signals that no other sentence states."""
    claims = (supported.claims[ref] for ref in supported.signals if ref not in stated)
    return Section(key="figures", sentences=tuple(code_sentence(claim.statement, [claim]) for claim in claims))
