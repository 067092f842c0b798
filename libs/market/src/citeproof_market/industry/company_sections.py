"""Puts what is known of the companies in a market into sentences and a table."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from citeproof_contracts.breakdowns import Breakdown
from citeproof_contracts.claims import Claim, Figure, Flag, Support
from citeproof_contracts.evidence import Source
from citeproof_contracts.report import Author, Sentence
from citeproof_judgement.guard import supporting_quotes
from citeproof_market.industry.companies import COMPANIES, PART_MARK, company_name, parts_adding_up
from citeproof_market.industry.competitor_names import competitors_named
from citeproof_market.industry.figures import SHARE, is_company_report
from citeproof_market.industry.guidance import guidance_in
from citeproof_market.industry.phrases import Market
from citeproof_market.industry.sentences import code_sentence, format_figure, source_names
from citeproof_market.signals.breakdowns import Cell, breakdown, number_column, text_column
from citeproof_market.signals.formatting import join_with_and
from citeproof_market.signals.measures import PERCENT, name_key, percent

COMPETITORS = "competitors"
_MILLION = Decimal(10**6)


class Revenue(NamedTuple):
    """The revenue of a company or of one of its segments, and the claims that state it."""

    now: Figure
    earlier: Figure | None
    claims: Sequence[Claim]

    @property
    def company(self) -> str:
        return self.now.subject.partition(PART_MARK)[0]

    @property
    def segment(self) -> str:
        return self.now.subject.partition(PART_MARK)[2]

    @property
    def change(self) -> Decimal | None:
        before = self.earlier.value if self.earlier else 0
        return percent(self.now.value - before, before) if before > 0 else None

    @property
    def trend(self) -> str:
        if (change := self.change) is None:
            return ""
        return f"{'up' if change > 0 else 'down'} {abs(change)}%" if change else "level"


def revenues_in(claims: Sequence[Claim]) -> list[Revenue]:
    """Return each revenue row's figures. The claim of its latest period comes before that of the year before."""
    by_row: defaultdict[tuple[str, str], list[tuple[Figure, Claim]]] = defaultdict(list)
    for claim in claims:
        verified = claim.support is not Support.UNSUPPORTED and Flag.VALUE_UNVERIFIED not in claim.flags
        if claim.question_ref == COMPANIES and claim.figure and verified:
            by_row[claim.figure.subject, claim.figure.metric].append((claim.figure, claim))
    return [
        Revenue(own[0][0], own[1][0] if len(own) > 1 else None, [claim for _, claim in own]) for own in by_row.values()
    ]


def _by_report(revenues: Sequence[Revenue]) -> list[list[Revenue]]:
    reports: defaultdict[tuple[str, str], list[Revenue]] = defaultdict(list)
    for each in revenues:
        reports[each.company, each.now.metric].append(each)
    return list(reports.values())


def revenues_in_market(revenues: Sequence[Revenue], market: Market) -> list[Revenue]:
    """Return each company's segment that is named after the market, or else the whole company, the largest first."""
    chosen = (
        next((each for each in own if market.is_segment(each.segment)), min(own, key=lambda each: bool(each.segment)))
        for own in _by_report(revenues)
    )
    return sorted(chosen, key=lambda each: (each.now.metric, each.now.unit, -each.now.value))


def _sentence(text: str, revenues: Sequence[Revenue]) -> Sentence:
    """Cite the rows' claims. A sentence is stale only if its latest figures are."""
    flags = code_sentence(text, [each.claims[0] for each in revenues]).flags
    return code_sentence(text, [claim for each in revenues for claim in each.claims]).replace(flags=flags)


def revenue_sentence(revenue: Revenue) -> Sentence:
    who = f"{revenue.company}'s {revenue.segment} business" if revenue.segment else f"{revenue.company} as a whole"
    text = f"{who} had revenue of {format_figure(revenue.now)} in {revenue.now.period}"
    if revenue.earlier and revenue.trend:
        text += f", {revenue.trend} from {format_figure(revenue.earlier)} a year earlier"
    return _sentence(f"{text}.", [revenue])


def _describe_segments(parts: Sequence[Revenue]) -> Iterator[str]:
    """Describe each segment, together with the rows after it if those add up to it."""

    def described(part: Revenue) -> str:
        return f"{part.segment} {format_figure(part.now)}" + f" ({part.trend})" * bool(part.trend)

    while parts:
        whole, *rest = parts
        count = parts_adding_up(whole.now.value, (each.now.value for each in rest))
        yield described(whole) + f", made up of {join_with_and(list(map(described, rest[:count])))}" * bool(count)
        parts = rest[count:]


def segment_sentences(revenues: Sequence[Revenue]) -> Iterator[Sentence]:
    """Yield a sentence for each company whose revenue is known for several segments."""
    for own in _by_report(revenues):
        if len(parts := [each for each in own if each.segment]) > 1:
            listed = _describe_segments(parts)
            compared = ", with the change on a year earlier" * any(each.trend for each in parts)
            yield _sentence(
                f"{own[0].company}'s revenue in {parts[0].now.period}{compared}: {'; '.join(listed)}.", parts
            )


def with_speaker(sentence: Sentence, claims: Mapping[str, Claim]) -> Sentence:
    """Put the company's name before a quotation from its own report, in which "we" and "sales" are its own."""
    quotes = supporting_quotes([claims[ref] for ref in sentence.claim_refs])
    if sentence.author is not Author.SOURCE or not quotes or not is_company_report(quotes[0].context.profile):
        return sentence
    company, text = company_name(quotes[0].context.profile), f"“{sentence.text}”"
    if guidance := guidance_in(quotes[0]):
        company, text = f"{company} as a whole, under “{quotes[0].context.heading.rstrip(':')}”", f"{guidance}."
    return sentence.replace(text=f"{company}: {text}", author=Author.CODE)


def competitors_table(
    revenues: Sequence[Revenue], claims: Sequence[Claim], sources: Mapping[str, Source]
) -> Breakdown | None:
    """Return a row for each company that has a revenue or a share, or that a source names as a competitor.

    Columns that no row fills are left out.
    """
    rows: list[dict[str, Cell]] = [
        {
            "company": each.company,
            "business": each.segment or "Whole company",
            "period": each.now.period,
            "currency": each.now.unit,
            "revenue": (each.now.value / _MILLION).normalize(),
            "change": each.change,
            "source": source_names(each.claims[0], sources),
        }
        for each in revenues
    ]
    shares = [(claim.figure, claim) for claim in claims if claim.figure and claim.figure.metric == SHARE]
    rows += [
        {
            "company": figure.subject,
            "period": figure.period,
            "share": figure.value,
            "source": source_names(claim, sources),
        }
        for figure, claim in sorted(shares, key=lambda each: -each[0].value)
    ]
    listed = {name_key(str(row["company"])) for row in rows}
    for claim in (claim for claim in claims if claim.question_ref == COMPETITORS and not claim.figure):
        for name in (name for quote in supporting_quotes([claim]) for name in competitors_named(quote)):
            if name_key(name) not in listed and name in claim.statement:
                listed.add(name_key(name))
                rows.append({"company": name, "source": source_names(claim, sources)})
    every_column = (
        text_column("company", "Company"),
        text_column("business", "Business"),
        text_column("period", "Period"),
        text_column("currency", "Currency"),
        number_column("revenue", "Revenue", "millions"),
        number_column("change", "On a year earlier", PERCENT),
        number_column("share", "Market share", PERCENT),
        text_column("source", "Source"),
    )
    columns = [column for column in every_column if any(row.get(column.key) is not None for row in rows)]
    cells = ([row.get(column.key) for column in columns] for row in rows)
    return breakdown(COMPETITORS, "Competitors", columns, cells) if rows else None
