"""Finding the quotes whose facts may decide a statement: by measure, by value, and by their place in a table."""

from collections.abc import Iterable, Iterator, Sequence

from citeproof_contracts.documents import Document
from citeproof_contracts.evidence import Quote
from citeproof_judgement.facts.assertions import Kind, assertions_of
from citeproof_judgement.facts.defined_measures import operands_named
from citeproof_judgement.facts.glossary import WHOLE
from citeproof_judgement.facts.index import best_lines, index_of
from citeproof_judgement.facts.sentence import Figure, Role
from citeproof_judgement.facts.statements import Statement
from citeproof_judgement.facts.terms import Terms, words_in
from citeproof_text.layout import Span
from citeproof_text.quantities import Quantity
from citeproof_text.quantities.units import PERCENT

_BY_MEASURE = 24
_BY_VALUE = 10
_TABLES = 3
_ROWS_BESIDE = 12
_TOPIC_WEIGHT = 0.4
_PERIOD_WEIGHT = 0.2


def quotes_for(
    documents: Sequence[Document],
    statement: Statement,
    searches: Iterable[Terms],
    values: Iterable[Quantity] = (),
    *,
    whole_tables: bool = True,
) -> list[Quote]:
    """Return the quotes that best fit each search, those that hold one of the values, and the rows around the best."""
    searches, values = list(searches), list(values)
    topic = {term: weight * _TOPIC_WEIGHT for term, weight in statement.topic.items()}
    short = {
        key: 1.0
        for key, terms in statement.abbreviations.items()
        if len(key) > 1 and terms <= {term for term, weight in statement.terms.items() if weight > 1}
    }
    dates = " ".join(
        [*(statement.text[each.start : each.end] for each in statement.sentence.periods), *statement.scope.periods[:1]]
    )
    topic |= {word.term: _PERIOD_WEIGHT for word in words_in(dates, titled=True) if "#" not in word.term[1:]}
    found: list[Quote] = []
    for document in documents:
        index = index_of(document)
        lines: list[int] = []
        for terms in searches:
            scores = index.scores({**topic, **short, **terms})
            best = best_lines(scores, _BY_MEASURE, scores.keys() - index.without_figures)
            rows = [rows for line in best if (rows := index.rows_beside(line, _ROWS_BESIDE if whole_tables else 1))][
                :_TABLES
            ]
            lines += [*best, *(row for table in rows for row in table)]
        overall = index.scores({**topic, **short, **statement.terms})
        for quantity in values:
            lines += best_lines(overall, _BY_VALUE, index.lines_with(quantity))
        found += index.quotes(document, list(dict.fromkeys(lines)))
    return list({(quote.source_ref, quote.start): quote for quote in found}.values())


def best_sentences(documents: Sequence[Document], statement: Statement, most: int) -> list[tuple[Document, Span]]:
    """Return the sentences and rows that share most with the statement, the best document's first."""
    terms = {term: weight * _TOPIC_WEIGHT for term, weight in statement.topic.items()} | dict(statement.terms)
    found = []
    for document in documents:
        index = index_of(document)
        scores = index.scores(terms)
        found += [(scores[line], document, index.span(line)) for line in best_lines(scores, most)]
    return [(document, span) for _, document, span in sorted(found, key=lambda each: -each[0])[: most + most // 2]]


def quotes_for_assertions(documents: Sequence[Document], statement: Statement) -> list[Quote]:
    """Return the quotes that may hold the statement's figures, or the operands that its words ask for."""
    assertions = assertions_of(statement)
    if not assertions:
        return []
    searches = [terms for each in assertions for terms in _searches(statement, each.figure) if terms]
    needs_tables = any(
        each.kind is Kind.RANK
        or (each.figure.role is Role.LEVEL and (each.figure.quantity.unit == PERCENT or " and " in statement.text))
        for each in assertions
    )
    distinct = {tuple(terms): terms for terms in searches}.values()
    figures = [figure for each in assertions for figure in (each.figure, statement.antecedent(each.figure)) if figure]
    return quotes_for(documents, statement, distinct, [each.quantity for each in figures], whole_tables=needs_tables)


def _searches(statement: Statement, figure: Figure) -> Iterator[Terms]:
    target, terms = statement.target(figure), statement.sentence.terms
    yield {term: weight * _TOPIC_WEIGHT for term, weight in target.shared.items()} | dict(target.label)
    for _, *operands in operands_named(target, figure):
        yield from (each.label for each in operands)
    if "margin" in figure.label:
        yield {term: weight for term, weight in figure.label.items() if term != "margin"} | {"profit": 1.0}
        yield {"revenu": 1.0, WHOLE: 0.3}
    is_multiple = figure.quantity.unit is not None and figure.quantity.unit.name == "times"
    if is_multiple or statement.text.startswith(" of", figure.quantity.end):
        yield terms(figure.quantity.end, figure.clause[1])
        yield terms(figure.subject[0], figure.quantity.start)
