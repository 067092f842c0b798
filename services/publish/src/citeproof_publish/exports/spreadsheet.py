"""CSV: a row for each quote behind each sentence, and for each that came near."""

import csv
import io
import unicodedata
from collections.abc import Iterator, Mapping

from citeproof_publish.exports.answers import answer_rows
from citeproof_publish.presentation.evidence import Citation, ShownClaim
from citeproof_publish.presentation.view import ReportView
from citeproof_publish.presentation.wording import one_line

_COLUMNS = """
    section sentence sentence_verdict claim_ref claim verdict support confidence band_low band_high flags
    stance quote source_ref source publisher origin url published reliability page start end document_id note
    correction derivation
""".split()
_FORMULA_SIGNS = ("=", "+", "-", "@")

_Row = dict[str, object]


def write(view: ReportView) -> bytes:
    """Return the CSV with a byte order mark, which Excel needs to read it as UTF-8."""
    text = io.StringIO()
    writer = csv.DictWriter(text, _COLUMNS, quoting=csv.QUOTE_ALL)
    writer.writeheader()
    writer.writerows({column: escape_formula(value) for column, value in row.items()} for row in _rows(view))
    return text.getvalue().encode("utf-8-sig")


def escape_formula(value: object) -> str:
    """Prefix an apostrophe to a cell that looks like a formula, so that a spreadsheet treats it as text."""
    text = "" if value is None else one_line(str(value))
    return f"'{text}" if unicodedata.normalize("NFKC", text[:1]).startswith(_FORMULA_SIGNS) else text


def _rows(view: ReportView) -> Iterator[Mapping[str, object]]:
    yield from answer_rows(view)
    for part in view.parts:
        for line in part.lines:
            sentence = {"section": part.key, "sentence": line.text, "sentence_verdict": line.sentence.verdict}
            sentence["correction"] = line.correction
            rows = [
                _claim(claim) | quote
                for claim in line.claims
                for quote in [*map(_quote, (*claim.citations, *claim.nearest))] or [{}]
            ]
            yield from ({**sentence, **row} for row in rows or [{}])
    yield from (
        {"section": "decisions", "sentence": item.text, "note": f"{item.ref}: {text}"}
        for item, text in view.market.history
    )
    yield from ({"section": "notice", "note": notice} for notice in view.notices)
    yield from ({"section": "unchecked", "note": f"{what}: {why}"} for what, why in view.unchecked)
    yield from ({"section": "removed", "note": reason} for reason in view.removed)


def _claim(shown: ShownClaim) -> _Row:
    claim = shown.claim
    return {
        "claim_ref": claim.ref,
        "claim": shown.statement,
        **claim.model_dump(include={"verdict", "support", "confidence"}),
        "band_low": claim.band[0],
        "band_high": claim.band[1],
        "flags": " ".join(claim.flags),
        "derivation": " | ".join(derivation.summary for derivation in shown.derivations),
    }


def _quote(citation: Citation) -> _Row:
    return {
        **citation.evidence.model_dump(include={"stance", "quote", "source_ref", "origin", "page", "start", "end"}),
        **citation.shown.source.model_dump(include={"publisher", "url", "published", "reliability", "document_id"}),
        "source": citation.shown.name,
        "note": "; ".join(filter(None, (citation.reason and f"nearest: {citation.reason}", citation.shown.change))),
    }
