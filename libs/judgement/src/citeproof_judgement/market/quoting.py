"""The findings that code takes as claims, word for word."""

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
    said: set[str] = set()
    for finding in findings:
        if taken[finding.question_ref] < most and finding.quote not in said:
            taken[finding.question_ref] += 1
            said.add(finding.quote)
            yield _claim(finding, finding.question_ref)


def on_the_market(findings: Sequence[Finding], market: Market, most: int) -> list[ProposedClaim]:
    """Every figure of the market itself, so that none that disagrees is left out; then the best other quotes."""
    relevant = [each for each in findings if market.is_about(in_context(each)) and not market.is_elsewhere(each.quote)]
    figured: dict[tuple[str, int], list[ProposedClaim]] = {}
    for finding in {place_of(each): each for each in relevant if stands_alone(each)}.values():
        figures = figures_of(finding, market)
        if any(figure.metric == SHARE or figure.subject in market.subjects for figure in figures):
            figured[place_of(finding)] = [_claim(finding, _question_for(figure), figure) for figure in figures]
    others = answering((each for each in relevant if place_of(each) not in figured), INDUSTRY)
    taken = Counter(claims[0].question_ref for claims in figured.values())
    return [*(claim for claims in figured.values() for claim in claims), *_first(others, most, taken)]


def about_the_competitor(gathered: Gathered, name: str, domain: str) -> list[Finding]:
    """Those that name it or are its own. What it says that its customers say is not their opinion."""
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
    return list(_first(answering(findings, COMPETITOR), most, Counter()))
