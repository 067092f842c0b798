"""Selects findings to use word for word as claims, without a model."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from citeproof_contracts.claims import Figure
from citeproof_contracts.evidence import Finding
from citeproof_contracts.stages import Gathered, ProposedClaim
from citeproof_judgement.answering.context import in_context
from citeproof_judgement.answering.names import has_name
from citeproof_judgement.market.aspects import COMPETITOR, INDUSTRY, answering, place_of, stands_alone
from citeproof_judgement.market.figures import SHARE, SIZE, figures_of
from citeproof_judgement.market.phrases import Market


def _claim(finding: Finding, question_ref: str, figure: Figure | None = None) -> ProposedClaim:
    return ProposedClaim(statement=finding.quote, question_ref=question_ref, finding_refs=(finding.ref,), figure=figure)


def _question_for(figure: Figure) -> str:
    return {SIZE: "size", SHARE: "competitors"}.get(figure.metric, "growth")


def _first(findings: Iterable[Finding], most: int, taken: Counter[str]) -> Iterator[ProposedClaim]:
    """Yield claims for distinct quotes until each question has `most`, counting those already in `taken`."""
    seen: set[str] = set()
    for finding in findings:
        if taken[finding.question_ref] < most and finding.quote not in seen:
            taken[finding.question_ref] += 1
            seen.add(finding.quote)
            yield _claim(finding, finding.question_ref)


def on_the_market(findings: Sequence[Finding], market: Market, most: int) -> list[ProposedClaim]:
    """Return a claim for every figure of the requested market, then claims for the best other quotes.

    Figures are not limited by `most`, so that one that disagrees is never left out.
    """
    relevant = [each for each in findings if market.is_about(in_context(each)) and not market.is_elsewhere(each.quote)]
    figure_claims: dict[tuple[str, int], list[ProposedClaim]] = {}
    for finding in {place_of(each): each for each in relevant if stands_alone(each)}.values():
        figures = figures_of(finding, market)
        if any(figure.metric == SHARE or figure.subject in market.subjects for figure in figures):
            figure_claims[place_of(finding)] = [_claim(finding, _question_for(figure), figure) for figure in figures]
    others = answering((each for each in relevant if place_of(each) not in figure_claims), INDUSTRY)
    taken = Counter(claims[0].question_ref for claims in figure_claims.values())
    return [*(claim for claims in figure_claims.values() for claim in claims), *_first(others, most, taken)]


def about_the_competitor(gathered: Gathered, name: str, domain: str) -> list[Finding]:
    """Return the findings that name the competitor or come from its own site.

    Its own site is not used for customer opinion.
    """
    own = {source.ref for source in gathered.sources if source.publisher == domain}
    return [
        finding
        for finding in gathered.findings
        if (finding.question_ref != "opinion" if finding.source_ref in own else _names(finding, name, domain))
    ]


def _names(finding: Finding, name: str, domain: str) -> bool:
    text = in_context(finding)
    return has_name(text, name) or domain in text.casefold()


def on_the_competitor(findings: Sequence[Finding], most: int) -> list[ProposedClaim]:
    """Return up to `most` quoted claims for each question about the competitor."""
    return list(_first(answering(findings, COMPETITOR), most, Counter()))
