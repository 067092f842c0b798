"""Writes an `industry` report: headline figures, then each question's answers, the disagreements and the gaps."""

from citeproof_contracts.kinds.industry import IndustryInput
from citeproof_contracts.report import Section
from citeproof_contracts.stages import Ledger, SynthesisResult
from citeproof_market.industry.aspects import INDUSTRY_ASPECTS
from citeproof_market.industry.company_sections import (
    competitors_table,
    revenue_sentence,
    revenues_in,
    revenues_in_market,
    segment_sentences,
    with_speaker,
)
from citeproof_market.industry.phrases import Market
from citeproof_market.industry.sentences import code_sentence, headline_sentences
from citeproof_runtime.stages.job import Job
from citeproof_synthesize.dependencies import Dependencies
from citeproof_synthesize.market import add_code_sections, research_manuscript

_NO_FIGURES = code_sentence("No figure for the size or growth of the market as a whole was found in the sources.")
_COMPANIES_IN_SUMMARY = 3


async def synthesize(job: Job, dependencies: Dependencies) -> SynthesisResult:
    request, ledger = job.input_as(IndustryInput), job.result(Ledger)
    market, revenues = Market(request.topic, request.region), revenues_in(ledger.claims)
    companies = revenues_in_market(revenues, market)
    by_code = {"competitors": list(map(revenue_sentence, companies)), "segments": list(segment_sentences(revenues))}
    manuscript = await research_manuscript(job, dependencies, ledger, INDUSTRY_ASPECTS, by_code)
    shown = {ref for section in manuscript.sections for sentence in section.sentences for ref in sentence.claim_refs}
    claims, sources = {each.ref: each for each in ledger.claims}, {each.ref: each for each in ledger.sources}
    cited = [claim for claim in ledger.claims if claim.ref in shown]
    headlines = tuple(headline_sentences(cited, market, sources))
    summary = headlines or (_NO_FIGURES, *by_code["competitors"][:_COMPANIES_IN_SUMMARY]) * bool(shown)
    sections = tuple(
        section.replace(sentences=tuple(with_speaker(sentence, claims) for sentence in section.sentences))
        for section in manuscript.sections
    )
    table = competitors_table(companies, cited, sources)
    manuscript = manuscript.replace(sections=sections, answered=bool(shown), breakdowns=(table,) if table else ())
    return add_code_sections(manuscript, before=[Section(key="summary", sentences=summary)])
