"""Choose the citation markers that follow a sentence. No model writes them."""

from collections.abc import Iterable, Mapping

from citeproof_contracts.claims import Claim
from citeproof_contracts.evidence import Stance
from citeproof_contracts.report import FACTUAL, Author, Sentence
from citeproof_text import text_for_display


def citation_markers(sentence: Sentence, claims: Iterable[Claim] | Mapping[str, Claim]) -> tuple[str, ...]:
    """Return the refs of the sources to cite after the sentence. A factual sentence cites only supporting sources."""
    by_ref = claims if isinstance(claims, Mapping) else {claim.ref: claim for claim in claims}
    evidence = [item for ref in sentence.claim_refs if ref in by_ref for item in by_ref[ref].evidence]
    if sentence.author in FACTUAL:
        evidence = [item for item in evidence if item.stance is Stance.SUPPORTS]
    elif sentence.author is Author.CODE and (
        quoted := [e for e in evidence if f"“{text_for_display(e)}”" in sentence.text]
    ):
        sides = {(item.stance, item.origin) for item in quoted}
        evidence = [item for item in evidence if (item.stance, item.origin) in sides]
    refs = dict.fromkeys(item.source_ref for item in evidence)
    return tuple(sorted(refs, key=int) if all(ref.isdecimal() and len(ref) < 9 for ref in refs) else refs)
