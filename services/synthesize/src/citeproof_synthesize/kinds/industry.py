"""Writes an `industry` report: headline figures, then each question's answers, the disagreements and the gaps."""

from citeproof_contracts.kinds.industry import IndustryInput
from citeproof_contracts.report import Section
from citeproof_contracts.stages import Ledger, SynthesisResult
from citeproof_market.industry.aspects import INDUSTRY_ASPECTS
from citeproof_market.industry.phrases import Market
from citeproof_market.industry.sentences import code_sentence, headline_sentences
from citeproof_runtime.stages.job import Job
from citeproof_synthesize.dependencies import Dependencies
from citeproof_synthesize.market import add_code_sections, research_manuscript

_NO_FIGURES = code_sentence("No figure for the size or growth of this very market could be read from the sources.")


async def synthesize(job: Job, dependencies: Dependencies) -> SynthesisResult:
    request, ledger = job.input_as(IndustryInput), job.result(Ledger)
    manuscript = await research_manuscript(job, dependencies, ledger, INDUSTRY_ASPECTS)
    shown = {ref for section in manuscript.sections for sentence in section.sentences for ref in sentence.claim_refs}
    claims, sources = [each for each in ledger.claims if each.ref in shown], {each.ref: each for each in ledger.sources}
    headlines = tuple(headline_sentences(claims, Market(request.topic, request.region), sources))
    summary = Section(key="summary", sentences=headlines or (_NO_FIGURES,) * bool(shown))
    return add_code_sections(manuscript, before=[summary]).replace(answered=bool(shown))
