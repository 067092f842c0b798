"""The report as JSON, and a check's verdicts as schema.org ClaimReview."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence

from citeproof_contracts.claims import Verdict
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_publish.presentation import wording
from citeproof_publish.presentation.view import ReportView, ShownSentence

# JSON escapes only the first 32 controls, but a terminal acts on these too.
_UNSAFE = "\x7f-\x9f\u2028-\u202e\u2066-\u2069"
# Insufficient evidence has no rating, as it is not on the scale from false to true.
_RATINGS = {Verdict.CONTRADICTED: 1, Verdict.DISPUTED: 2, Verdict.SUPPORTED: 3}


def report(view: ReportView) -> bytes:
    return _json(view.report.model_dump(mode="json"), _UNSAFE)


def claim_review(view: ReportView, url: str) -> bytes:
    """Return one object for a claim, or a list for a draft. The JSON is safe inside a `script` element."""
    if not (verdict := view.report.verdict):
        raise CiteproofError(Code.INVALID_INPUT, "format: `claimreview` is for a check, and this report has no verdict")
    each = [
        _review(view, f"{url}?sentence={line.number}", line.text, line.sentence.verdict, [line], line.markers)
        for line in view.lines
        if line.sentence.verdict
    ]
    whole = _review(view, url, view.title, verdict, view.lines, view.sources)
    return _json(each if view.draft else whole, f"{_UNSAFE}<>&")


def _review(
    view: ReportView, url: str, claim: str, verdict: Verdict, lines: Sequence[ShownSentence], source_refs: Iterable[str]
) -> dict[str, object]:
    rating = {"ratingValue": _RATINGS[verdict], "worstRating": 1, "bestRating": 3} if verdict in _RATINGS else {}
    sources, created = (view.sources[ref] for ref in source_refs), view.report.created_at
    return {
        "@context": "https://schema.org",
        "@type": "ClaimReview",
        "url": url,
        "claimReviewed": claim,
        "author": {"@type": "Organization", "name": "citeproof"},
        "datePublished": created and created.date().isoformat(),
        "itemReviewed": {"@type": "Claim", "text": claim},
        "reviewRating": {
            "@type": "Rating",
            "alternateName": wording.VERDICTS[verdict],
            "ratingExplanation": " ".join(filter(None, (*_explanation(verdict, lines), *view.source_notices))),
            **rating,
        },
        "citation": [{"@type": "CreativeWork", "name": s.name} | ({"url": s.link} if s.link else {}) for s in sources],
    }


def _explanation(verdict: Verdict, lines: Sequence[ShownSentence]) -> Iterator[str]:
    claims = {shown.claim.ref: shown for line in lines for shown in line.claims}.values()
    yield wording.meaning(verdict, [shown.claim for shown in claims])
    for shown in claims:
        yield shown.correction_note
        yield from (f"Worked out: {derivation.summary}." for derivation in shown.derivations)
        yield from (f"Nearest quote ({n.where}): “{n.text}” {wording.as_sentence(n.reason)}" for n in shown.nearest)
    yield from (f"Correction: {line.correction}" for line in lines if line.correction)


def _json(value: object, escaped: str) -> bytes:
    text = json.dumps(value, ensure_ascii=False, indent=2)
    return re.sub(f"[{escaped}]", lambda found: f"\\u{ord(found[0]):04x}", text).encode() + b"\n"
