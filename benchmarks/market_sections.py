"""How many of an industry report's quotations answer their section's question: `python -m benchmarks.market_sections`.

Each filing is read alone, for one topic, with no search or reranker. A quotation that has no label yet is printed for
the set named on the command line, with the key under which to label it.
"""

import hashlib
import sys
from collections import Counter

from benchmarks.market_figures import CASES
from benchmarks.sets import DATA, rows
from citeproof_contracts.documents import Document
from citeproof_contracts.evidence import Finding
from citeproof_market.industry.aspects import INDUSTRY_ASPECTS
from citeproof_market.industry.candidates import MarketDocument
from citeproof_market.industry.companies import COMPANIES
from citeproof_market.industry.phrases import Market
from citeproof_market.industry.quoted_claims import market_claims

CANDIDATES, SHOWN = 12, 4


def quotations(filing, topic):
    """Return each (section, sentence) that a report on the topic would quote from the filing."""
    market = Market(topic)
    document = MarketDocument(Document(id=filing["id"], sha256="", title=filing["title"], text=filing["text"]), market)
    found = [(each.key, quote) for each in INDUSTRY_ASPECTS for quote in document.candidates(each, CANDIDATES)]
    found += [("size", quote) for quote in document.figure_quotes() if ("size", quote) not in found]
    findings = [
        Finding(**dict(quote), ref=str(number), question_ref=key, relevance=0)
        for number, (key, quote) in enumerate(found)
    ]
    claims = (claim for claim in market_claims(findings, market, SHOWN) if claim.question_ref != COMPANIES)
    return sorted({(claim.question_ref, " ".join(claim.statement.split())) for claim in claims})


def main(to_label):
    filings = {row["id"]: row for row in rows(DATA / "findver/corpus.jsonl")}
    for name in ("tuning", "held-out"):
        counts = Counter()
        for case in rows(CASES / f"sections-{name}.jsonl"):
            for section, sentence in quotations(filings[case["filing"]], case["topic"]):
                key = f"{section} {hashlib.sha256(sentence.encode()).hexdigest()[:6]}"
                label = "answer" if key in case["answer"] else "do not" if key in case["do_not"] else "unlabelled"
                counts[label] += 1
                if label == "unlabelled" and name in to_label:
                    print(f"{case['topic']} | {key} | {sentence}")
        print(f"{name}: {counts.total()} quotations: {dict(counts)}")


if __name__ == "__main__":
    main(sys.argv[1:])
