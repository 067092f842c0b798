"""Plain words for what a report found, shared by everything that shows one."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from decimal import Decimal

from citeproof_contracts.claims import Claim, Operand, Verdict
from citeproof_contracts.evidence import Evidence, Quote, Stance
from citeproof_contracts.kinds.ground import GroundInput
from citeproof_contracts.report import ChangedSource, Report, Sentence, SourceFate
from citeproof_judgement.reasons import explain
from citeproof_text.quantities import quantities_in

_FATES = {
    SourceFate.REPLACED: "has since been replaced by a newer version",
    SourceFate.REMOVED: "has since been removed",
}
_SCALE_STEPS = (-9, -6, -3, 0, 3, 6, 9)


def page_of(cited: Quote | Operand) -> str:
    """Return "page 51", "slide 3" and the like, or nothing for a source without pages."""
    label = cited.page_label if isinstance(cited, Quote) else None
    return label or (f"page {cited.page}" if cited.page else "")


def readable_text(sentence: Sentence, *, corrected: bool = False) -> str:
    """Return a sentence or its correction on one line. A draft's loses its markup, and its cells are parted by bars."""
    text = (sentence.correction.text if sentence.correction else "") if corrected else sentence.text
    if sentence.start is not None:
        # Imported here, since it is slow to load and most reports have no draft.
        from citeproof_judgement.drafts.markup import plain

        text = plain(text.replace("\t", " | ")).strip("| ")
    return " ".join(text.split())


def tally_of(verdicts: Iterable[str | None]) -> list[tuple[Verdict, int]]:
    """Return each verdict that occurs, with how often."""
    counts = Counter(verdicts)
    return [(verdict, counts[verdict]) for verdict in Verdict if counts[verdict]]


def origin_count(claim: Claim, stance: Stance) -> int:
    return len({item.origin for item in claim.evidence if item.stance is stance})


def has_band(claim: Claim) -> bool:
    """Return whether the band is worth showing. With one origin it is the same for every claim."""
    return len({item.origin for item in claim.evidence}) > 1


def quote_order(claim: Claim, item: Evidence) -> tuple[bool, bool, float]:
    """Return a sort key that puts first the verdict's side, and there the quotes that have the right value."""
    side = Stance.CONTRADICTS if claim.verdict is Verdict.CONTRADICTED else Stance.SUPPORTS
    right = any(_gives(item.quote, each.replacement) for each in claim.replacements) or any(
        operand.source_ref == item.source_ref and item.start <= operand.start < item.end
        for derivation in claim.derivations
        for operand in derivation.operands
    )
    return item.stance is not side, not right, -item.score


def deciding_quotes(claim: Claim) -> list[Evidence]:
    """Return the best quote against a contradicted claim, the best of each side of a disputed one, and else none."""
    if claim.verdict not in (Verdict.CONTRADICTED, Verdict.DISPUTED):
        return []
    best: dict[Stance, Evidence] = {}
    for item in sorted(claim.evidence, key=lambda item: quote_order(claim, item)):
        best.setdefault(item.stance, item)
    return list(best.values())


def _gives(quote: str, replacement: str) -> bool:
    """Return whether the quote has the replacement's words, or its figure in any scale and to more digits."""
    if re.search(rf"(?<!\w){re.escape(replacement)}(?!\w)", quote, re.IGNORECASE):
        return True
    return any(
        abs(abs(found.value).scaleb(power) - abs(wanted.value)) <= wanted.step / Decimal(2)
        for wanted in quantities_in(replacement)
        for found in quantities_in(quote)
        for power in _SCALE_STEPS
    )


def correction_note(claim: Claim, source_names: Mapping[str, str]) -> str:
    """Return "You wrote $489 million; page 51 of Annual report says $389 million.", or nothing with no correction."""
    if not claim.replacements or not claim.evidence:
        return ""
    first = min(claim.evidence, key=lambda item: quote_order(claim, item))
    place = " of ".join(filter(None, (page_of(first), source_names[first.source_ref])))
    source = f"the figures in {source_names[first.source_ref]} give" if claim.derivations else f"{place} says"
    written = " and ".join(_as_mentioned(each.written) for each in claim.replacements)
    right = " and ".join(_as_mentioned(each.replacement) for each in claim.replacements)
    return f"You wrote {written}; {source} {right}."


def _as_mentioned(words: str) -> str:
    return words if any(map(str.isdigit, words)) else f"“{words}”"


def ground_outcome(report: Report) -> tuple[str, str] | None:
    """For a `ground` report, return "Kept" or "Removed", and why. For any other, return None."""
    if report.kind != GroundInput.kind or report.verdict is None:
        return None
    if report.verdict is Verdict.SUPPORTED:
        return "Kept", "because the passages support it"
    return "Removed", f"because {explain(report.removed[0].reason) if report.removed else 'it could not be checked'}"


def changed_source_note(changed: ChangedSource, name: str) -> str:
    return f"“{name}” {_FATES[changed.change]}. What rests on it may no longer hold."
