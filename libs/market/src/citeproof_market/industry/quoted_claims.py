"""Selects findings to use word for word as claims, without a model."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from citeproof_contracts.claims import Figure
from citeproof_contracts.evidence import Finding
from citeproof_contracts.stages import Gathered, ProposedClaim
from citeproof_judgement.answers.context import text_with_context
from citeproof_judgement.answers.names import has_name
from citeproof_market.industry.aspects import (
    COMPETITOR_ASPECTS,
    INDUSTRY_ASPECTS,
    assign_to_questions,
    is_self_contained,
    quote_position,
)
from citeproof_market.industry.figures import SHARE, SIZE, asserted_figures
from citeproof_market.industry.phrases import Market


def _claim(finding: Finding, question_ref: str, figure: Figure | None = None) -> ProposedClaim:
    return ProposedClaim(statement=finding.quote, question_ref=question_ref, finding_refs=(finding.ref,), figure=figure)


def _question_for(figure: Figure) -> str:
    return {SIZE: "size", SHARE: "competitors"}.get(figure.metric, "growth")


def _top_claims(findings: Iterable[Finding], most: int, taken: Counter[str]) -> Iterator[ProposedClaim]:
    """Yield claims for distinct quotes until each question has `most`, counting those already in `taken`."""
    seen: set[str] = set()
    for finding in findings:
        if taken[finding.question_ref] < most and finding.quote not in seen:
            taken[finding.question_ref] += 1
            seen.add(finding.quote)
            yield _claim(finding, finding.question_ref)


def market_claims(findings: Sequence[Finding], market: Market, most: int) -> list[ProposedClaim]:
    """Return a claim for every figure of the requested market, then claims for the best other quotes.

    Figures are not limited by `most`, so that one that disagrees is never left out.
    """
    relevant = [
        each for each in findings if market.is_about(text_with_context(each)) and not market.is_elsewhere(each.quote)
    ]
    figure_claims: dict[tuple[str, int], list[ProposedClaim]] = {}
    for finding in {quote_position(each): each for each in relevant if is_self_contained(each)}.values():
        figures = asserted_figures(finding, market)
        if any(figure.metric == SHARE or figure.subject == market.subject for figure in figures):
            figure_claims[quote_position(finding)] = [
                _claim(finding, _question_for(figure), figure) for figure in figures
            ]
    others = assign_to_questions(
        (each for each in relevant if quote_position(each) not in figure_claims), INDUSTRY_ASPECTS
    )
    taken = Counter(claims[0].question_ref for claims in figure_claims.values())
    return [*(claim for claims in figure_claims.values() for claim in claims), *_top_claims(others, most, taken)]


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
