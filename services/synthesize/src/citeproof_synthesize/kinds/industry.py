"""Writes an `industry` report: headline figures, then each question's answers, the disagreements and the gaps."""

from citeproof_contracts.kinds.industry import IndustryInput
from citeproof_contracts.report import Section
from citeproof_contracts.stages import Ledger, Manuscript
from citeproof_judgement.market.aspects import INDUSTRY
from citeproof_judgement.market.phrases import Market
from citeproof_judgement.market.stating import by_code, headline_figures
from citeproof_runtime.stages.job import Job
from citeproof_synthesize.market import framed, researched
from citeproof_synthesize.tools import Tools

_NO_FIGURES = by_code("No figure for the size or growth of this very market could be read from the sources.")


async def synthesize(job: Job, dependencies: Tools) -> Manuscript:
    request, ledger = job.input_as(IndustryInput), job.result(Ledger)
    manuscript = await researched(job, dependencies, ledger, INDUSTRY)
    shown = {ref for section in manuscript.sections for sentence in section.sentences for ref in sentence.claim_refs}
    claims, sources = [each for each in ledger.claims if each.ref in shown], {each.ref: each for each in ledger.sources}
    headlines = tuple(headline_figures(claims, Market(request.topic, request.region), sources))
    summary = Section(key="summary", sentences=headlines or (_NO_FIGURES,) * bool(shown))
    return framed(manuscript, before=[summary]).replace(answered=bool(shown))
