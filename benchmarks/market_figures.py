"""How many market figures code finds, and how many it misreads: `python -m benchmarks.market_figures`.

Each sentence is read alone, under its topic as a title. A figure is found if its metric and value are right and it has
no wrong year. Any other figure that code gives to the topic's own market is misread.
"""

from decimal import Decimal
from pathlib import Path

from benchmarks.sets import rows
from citeproof_contracts.documents import Document
from citeproof_market.industry.figures import SHARE, asserted_figures
from citeproof_market.industry.phrases import Market
from citeproof_text import quotes_in

CASES = Path(__file__).with_name("market_cases")
YEAR_OF_LABELLING = 2026


def read(row):
    market = Market(row["topic"], row["region"], YEAR_OF_LABELLING)
    quotes = quotes_in(Document(id="sentence", sha256="", title=row["topic"], text=row["text"]))
    figures = (figure for quote in quotes for figure in asserted_figures(quote, market))
    return [figure for figure in figures if figure.subject == market.subject or figure.metric == SHARE]


def is_right(figure, label):
    same_year = not (figure.period and label["year"]) or figure.period.endswith(str(label["year"]))
    return (figure.metric, figure.value) == (label["metric"], Decimal(label["value"])) and same_year


def measure(name):
    """Return how many figures a set has, how many are found, and how many are misread."""
    sentences = rows(CASES / f"figures-{name}.jsonl")
    right = [any(is_right(figure, label) for label in row["figures"]) for row in sentences for figure in read(row)]
    return sum(len(row["figures"]) for row in sentences), sum(right), right.count(False)


def main():
    for name in ("tuning", "held-out"):
        print("{}: {} figures, {} found, {} misread".format(name, *measure(name)))


if __name__ == "__main__":
    main()
