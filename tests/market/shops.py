"""Builders of store exports, claims and signals for tests."""

import io
from datetime import date, timedelta
from decimal import Decimal

from citeproof_admission.exports.reader import read_export
from citeproof_contracts.claims import Claim, Confidence, Provenance, Support, Verdict
from citeproof_contracts.evidence import Evidence, Stance
from citeproof_contracts.exports import ExportKind, ExportLocale, Review, Sale, Variant, unpack_rows
from citeproof_contracts.report import Unchecked
from citeproof_contracts.signals import Offer, Period, Signal
from citeproof_market.store import OwnStore

TODAY = date(2026, 6, 30)
QUARTER = Period(start=date(2026, 4, 2), end=TODAY)
_SHAPES = {"orders": Sale, "products": Variant, "inventory": Variant, "reviews": Review, "competitors": Offer}


def read(kind, content, key=b"key", **spelling):
    content = content.encode() if isinstance(content, str) else content
    return read_export(io.BytesIO(content), ExportKind(kind), ExportLocale(**spelling), key)


def rows(kind, content, **options):
    return list(unpack_rows(read(kind, content, **options)[1], _SHAPES[kind]))


def store_of(today=TODAY, currency=None, **files):
    exports = {ExportKind(kind): read(kind, content) for kind, content in files.items()}
    receipts, contents = ({kind: pair[part] for kind, pair in exports.items()} for part in (0, 1))
    return OwnStore(receipts, contents, currency, today)


def measure(**options):
    """Measure the exports. Return the signals by key, and the notes by what they are about."""
    measures = list(store_of(**options).measures())
    signals = {each.key: each for each in measures if isinstance(each, Signal)}
    return signals, {each.what: each.reason for each in measures if isinstance(each, Unchecked)}


def ago(days, today=TODAY):
    return today - timedelta(days=days)


def orders(*lines, columns="Currency"):
    """Return an order export as CSV. Each line is `(days ago, total, *the further columns)`."""
    written = [",".join(map(str, (f"#{n}", ago(days), *rest))) for n, (days, *rest) in enumerate(lines)]
    return "\n".join([f"Name,Created at,Total,{columns}", *written])


def claim(ref, statement="Demand for decaf grew.", **changes):
    evidence = Evidence(
        source_ref="s", quote=statement, start=0, end=len(statement), stance=Stance.SUPPORTS, judge="code", score=1
    )
    fields = {"support": Support.SINGLE_SOURCE, "verdict": Verdict.SUPPORTED, "confidence": Confidence.HIGH}
    fields |= {"provenance": Provenance.REPORTED, "band": (0.4, 1), "evidence": (evidence,)}
    return Claim(ref=ref, statement=statement, **fields | changes)


def signal(key="revenue", value=1200, **changes):
    fields = {"metric": key, "unit": "EUR", "period": QUARTER, "better": "higher", "claim_ref": key}
    return Signal(key=key, value=Decimal(value), **fields | changes)


def texts(report, key):
    return [sentence.text for section in report.sections if section.key == key for sentence in section.sentences]
