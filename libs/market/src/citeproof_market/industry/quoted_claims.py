"""Selects findings to use word for word as claims, without a model."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal

from citeproof_contracts.claims import Figure
from citeproof_contracts.evidence import Finding
from citeproof_contracts.stages import Gathered, ProposedClaim
from citeproof_judgement.answers.context import text_with_context
from citeproof_judgement.answers.names import has_name
from citeproof_judgement.facts.quotes import facts_in
from citeproof_market.industry.aspects import (
    COMPETITOR_ASPECTS,
    INDUSTRY_ASPECTS,
    PROJECTIONS,
    assign_to_questions,
    is_self_contained,
    quote_position,
)
from citeproof_market.industry.candidates import is_about_market
from citeproof_market.industry.companies import COMPANIES, company_name, revenue_figures
from citeproof_market.industry.figures import FORECAST, SHARE, SIZE, asserted_figures, is_company_report
from citeproof_market.industry.guidance import guidance_in
from citeproof_market.industry.phrases import Market
from citeproof_text.terms import terms_of


def _claim(finding: Finding, question_ref: str, figure: Figure | None = None) -> ProposedClaim:
    return ProposedClaim(statement=finding.quote, question_ref=question_ref, finding_refs=(finding.ref,), figure=figure)


def _question_for(figure: Figure) -> str:
    if figure.metric.startswith(FORECAST):
        return PROJECTIONS
    return {SIZE: "size", SHARE: "competitors"}.get(figure.metric, "growth")


def _top_claims(findings: Iterable[Finding], most: int, taken: Counter[str]) -> Iterator[ProposedClaim]:
    """Yield claims for distinct quotes until each question has `most`, counting those already in `taken`."""
    seen: set[str] = set()
    for finding in findings:
        if taken[finding.question_ref] < most and finding.quote.casefold() not in seen:
            taken[finding.question_ref] += 1
            seen.add(finding.quote.casefold())
            yield _claim(finding, finding.question_ref)


def market_claims(findings: Sequence[Finding], market: Market, most: int) -> list[ProposedClaim]:
    """Return a claim for every figure of the market and of the companies in it, then claims for the best other quotes.

    Figures are not limited by `most`, so that one that disagrees is never left out.
    """
    relevant = [each for each in findings if _is_of_company(each) or is_about_market(each, market)]
    distinct = list({quote_position(each): each for each in relevant}.values())
    revenue_rows = [each for each in distinct if _is_of_company(each) and each.context.table]
    figure_claims: list[ProposedClaim] = []
    taken: Counter[str] = Counter()
    settled = set(map(quote_position, revenue_rows))
    for finding in filter(is_self_contained, distinct):
        figures = asserted_figures(finding, market)
        if own := [each for each in figures if each.metric == SHARE or each.subject == market.subject]:
            figure_claims += (_claim(finding, _question_for(figure), figure) for figure in own)
            taken[_question_for(own[0])] += 1
        if own or (figures and not any(_is_segment(figure, market) for figure in figures)):
            settled.add(quote_position(finding))
        elif figures and not finding.context.table:
            relevant = [each for each in relevant if quote_position(each) != quote_position(finding)]
            figure_claims += _top_claims([finding.replace(question_ref="segments")], most, taken)
    others = assign_to_questions((each for each in relevant if quote_position(each) not in settled), INDUSTRY_ASPECTS)
    guidance = [each.replace(question_ref=PROJECTIONS) for each in revenue_rows if guidance_in(each)]
    quoted = _top_claims(_in_turns([*guidance, *others]), most, taken)
    # A company's sentences stand together and in its own order, since one often qualifies the last.
    places = {each.ref: quote_position(each) for each in relevant if _is_of_company(each)}
    together = sorted(quoted, key=lambda claim: places.get(claim.finding_refs[0], ("", 0)))
    return [*figure_claims, *_revenue_claims([each for each in revenue_rows if not guidance_in(each)]), *together]


def _is_of_company(finding: Finding) -> bool:
    """Findings in a company's own report were chosen with the whole report in view, and need not name the market."""
    return is_company_report(finding.context.profile)


def _is_segment(figure: Figure, market: Market) -> bool:
    """Return whether the figure is of a part of the market, as "organic tea" is of "tea"."""
    return terms_of(market.subject) < terms_of(figure.subject)


def _in_turns(findings: Sequence[Finding]) -> list[Finding]:
    """Reorder findings so that each company's first comes before any company's second.

    A company's report opens with what matters most and then repeats it, so its findings keep the report's order, and
    one whose figures have all been given is left out.
    """
    aspects = {aspect.key: aspect for aspect in INDUSTRY_ASPECTS}
    numbered = [(0, each) for each in findings if not _is_of_company(each)]
    turns: Counter[tuple[str, str]] = Counter()
    given: defaultdict[tuple[str, str], set[Decimal]] = defaultdict(set)
    own = filter(_is_of_company, findings)
    for finding in sorted(own, key=lambda each: (not aspects[each.question_ref].is_heading_over(each), each.start)):
        key = finding.question_ref, finding.context.profile.entity
        values = {each.quantity.value for each in facts_in(finding) if each.quantity.unit}
        if not (values and values <= given[key]):
            numbered.append((turns[key], finding))
            turns[key] += 1
            given[key] |= values
    return [finding for _, finding in sorted(numbered, key=lambda each: each[0])]


def _revenue_claims(rows: Sequence[Finding]) -> Iterator[ProposedClaim]:
    """Yield the revenue figures of each company's latest annual report and latest quarterly one."""
    by_source: defaultdict[str, list[Finding]] = defaultdict(list)
    for row in sorted(rows, key=lambda each: (each.context.profile.fiscal_year, each.context.profile.quarter or 4)):
        by_source[row.source_ref].append(row)
    latest = {}
    for own in by_source.values():
        if figures := list(revenue_figures(own)):
            latest[company_name(own[0].context.profile), figures[0][1].metric] = figures
    for figures in latest.values():
        yield from (_claim(row, COMPANIES, figure) for row, figure in figures)


def competitor_findings(gathered: Gathered, name: str, domain: str) -> list[Finding]:
    """Return the findings that name the competitor or come from its own site.

    Its own site is not used for customer opinion.
    """
    own = {source.ref for source in gathered.sources if source.publisher == domain}
    return [
        finding
        for finding in gathered.findings
        if (
            finding.question_ref != "opinion"
            if finding.source_ref in own
            else _mentions_competitor(finding, name, domain)
        )
    ]


def _mentions_competitor(finding: Finding, name: str, domain: str) -> bool:
    text = text_with_context(finding)
    return has_name(text, name) or domain in text.casefold()


def competitor_claims(findings: Sequence[Finding], most: int) -> list[ProposedClaim]:
    """Return up to `most` quoted claims for each question about the competitor."""
    return list(_top_claims(assign_to_questions(findings, COMPETITOR_ASPECTS), most, Counter()))
