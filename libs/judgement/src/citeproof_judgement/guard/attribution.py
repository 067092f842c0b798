"""Text that the guard adds: the name of a sentence's only web source, and quotes against a contested claim."""

from collections.abc import Iterator, Mapping, Sequence

from citeproof_contracts.claims import Claim, Flag, Provenance, Support
from citeproof_contracts.documents import Form
from citeproof_contracts.evidence import Evidence, Source, Stance
from citeproof_contracts.report import Author, Sentence
from citeproof_judgement.guard.sentence_checks import supporting_quotes
from citeproof_judgement.sources import source_name
from citeproof_text import text_for_display


def attribution_prefix(cited: Sequence[Claim], sources: Mapping[str, Source]) -> str:
    """Return "According to ...: " for a sentence that rests on a single web source, or else an empty string."""
    single_source = [c for c in cited if c.support is Support.SINGLE_SOURCE and c.provenance is not Provenance.MEASURED]
    source_groups = [[sources[item.source_ref] for item in supporting_quotes([claim])] for claim in single_source]
    names = sorted(
        {source_name(group[0]) for group in source_groups if group and all(s.form is not Form.UPLOAD for s in group)}
    )
    return f"According to {' and '.join(names)}: " if names else ""


def opposing_quotes(claim: Claim, rivals: Sequence[Claim], sources: Mapping[str, Source]) -> Iterator[Sentence]:
    """Yield the best quote of each origin that contradicts the claim, and of each claim whose figure contests it."""
    against = {item.origin: item for item in reversed(claim.evidence) if item.stance is Stance.CONTRADICTS}
    for item in reversed(against.values()):
        yield _quotation(claim, item, sources)
    for rival in rivals:
        yield _quotation(rival, supporting_quotes([rival])[0], sources)


def _quotation(claim: Claim, item: Evidence, sources: Mapping[str, Source]) -> Sentence:
    text = f"By contrast, {source_name(sources[item.source_ref])} says: “{text_for_display(item)}”"
    return Sentence(text=text, claim_refs=(claim.ref,), author=Author.CODE, flags=(Flag.CONTESTED,))
