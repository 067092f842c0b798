"""View models of sources, quotes and claims."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from urllib.parse import quote

from citeproof_contracts.claims import Claim, Derivation, Operand
from citeproof_contracts.documents import Form
from citeproof_contracts.evidence import Evidence, Quote, Reliability, Source, Stance
from citeproof_contracts.report import ChangedSource
from citeproof_judgement import explanations
from citeproof_judgement.reasons import explain
from citeproof_publish.presentation import wording
from citeproof_text import text_for_display

_WEB = re.compile(r"https?://[^\s/]", re.IGNORECASE)
_FOLDERS = re.compile(r"^(?:[~.]*/|[A-Za-z]:\\).*[/\\]")


def link_of(url: str | None) -> str | None:
    """Return a link that is safe in markup, or None unless `url` is HTTP(S). A corpus row's URL may be any text."""
    return quote(url, safe="%/:?#@&=+,;~!") if url and _WEB.match(url) else None


@dataclass(frozen=True)
class ShownSource:
    """A source for display. `measured` is true if code generated the document from signals."""

    source: Source
    measured: bool = False
    changed: ChangedSource | None = None

    @property
    def change(self) -> str:
        """The words "since replaced" or "since removed", or nothing if the source is still in its collection."""
        return f"since {self.changed.change}" if self.changed else ""

    @property
    def readable(self) -> bool:
        return self.changed is None or self.changed.readable

    @property
    def name(self) -> str:
        return wording.one_line(self.source.title or self._file or self.source.url or "") or "Untitled document"

    @property
    def link(self) -> str | None:
        return link_of(self.source.url)

    @property
    def publisher(self) -> str:
        """The publisher's name. A document with no URL is its own publisher, so its file name is used."""
        if self.source.url:
            return wording.one_line(self.source.publisher)
        return self._file if self._file not in ("", self.name) else "your document"

    @property
    def details(self) -> list[str]:
        source = self.source
        published = wording.day(source.published) if source.published else "undated"
        if self.measured:
            return ["measured", published]
        # Reliability is rated by publisher, and a user's own file has none to rate.
        rated = source.url or source.reliability is not Reliability.UNKNOWN
        snippet = "search snippet only" * (source.form is Form.SNIPPET)
        more = (wording.RELIABILITIES[source.reliability] if rated else "", snippet, self.change)
        return [self.publisher, published, *filter(None, more)]

    @property
    def _file(self) -> str:
        """The file name without its folders, which describe the user's machine and not the source."""
        return wording.one_line(_FOLDERS.sub("", self.source.external_id or ""))


@dataclass(frozen=True)
class Citation:
    """A quote together with its source. `reason` says why a quote that came near does not count."""

    evidence: Quote
    shown: ShownSource
    side: Stance | None = None
    reason: str = ""

    @property
    def text(self) -> str:
        return wording.one_line(text_for_display(self.evidence))

    @property
    def page(self) -> str:
        return wording.one_line(explanations.page_of(self.evidence))

    @property
    def where(self) -> str:
        return ", ".join(filter(None, (self.shown.name, self.page)))

    @property
    def stance(self) -> str:
        return wording.STANCES[self.side] if self.side else "Nearest"


@dataclass(frozen=True)
class ShownOperand:
    operand: Operand
    shown: ShownSource

    @property
    def where(self) -> str:
        return ", ".join(filter(None, (self.shown.name, explanations.page_of(self.operand))))

    @property
    def summary(self) -> str:
        return wording.one_line(f"{self.operand.text}: {self.operand.scope} ({self.where})")


@dataclass(frozen=True)
class ShownDerivation:
    formula: str
    operands: tuple[ShownOperand, ...]

    @classmethod
    def of(cls, derivation: Derivation, sources: Mapping[str, ShownSource]) -> "ShownDerivation":
        operands = tuple(ShownOperand(operand, sources[operand.source_ref]) for operand in derivation.operands)
        return cls(wording.one_line(derivation.formula), operands)

    @property
    def summary(self) -> str:
        return f"{self.formula}, from {'; '.join(operand.summary for operand in self.operands)}"


@dataclass(frozen=True)
class ShownClaim:
    claim: Claim
    citations: tuple[Citation, ...]
    derivations: tuple[ShownDerivation, ...] = ()
    nearest: tuple[Citation, ...] = ()
    correction_note: str = ""

    @classmethod
    def of(cls, claim: Claim, sources: Mapping[str, ShownSource]) -> "ShownClaim":
        """The best quote of each side comes first, the verdict's side leading, so that a dispute shows at a glance."""
        merged = (item for side in Stance for item in _merge_adjacent([e for e in claim.evidence if e.stance is side]))
        ranked = sorted(merged, key=partial(explanations.quote_order, claim))
        sides = [list(items) for _, items in groupby(ranked, key=lambda item: item.stance)]
        ordered = [side[0] for side in sides] + [item for side in sides for item in side[1:]]
        names = {item.source_ref: sources[item.source_ref].name for item in claim.evidence}
        return cls(
            claim,
            tuple(Citation(item, sources[item.source_ref], item.stance) for item in ordered),
            tuple(ShownDerivation.of(derivation, sources) for derivation in claim.derivations),
            tuple(Citation(near, sources[near.source_ref], reason=near.reason) for near in claim.nearest),
            wording.one_line(explanations.correction_note(claim, names)),
        )

    @property
    def statement(self) -> str:
        """A table row's bare cells say nothing, so a claim that is one of them is given as its figure."""
        claim, figure = self.claim, self.claim.figure
        if figure and any(e.context.table and e.quote.split() == claim.statement.split() for e in claim.evidence):
            about = ", ".join(filter(None, (figure.subject, figure.metric, figure.period)))
            return wording.one_line(f"{about}: {wording.amount(figure.value, figure.unit)}")
        return wording.one_line(claim.statement)

    @property
    def supporting(self) -> int:
        return explanations.origin_count(self.claim, Stance.SUPPORTS)

    @property
    def contradicting(self) -> int:
        return explanations.origin_count(self.claim, Stance.CONTRADICTS)

    @property
    def band(self) -> str:
        """The band, or nothing unless several origins exist."""
        return "{:.0%} to {:.0%}".format(*self.claim.band) if explanations.has_band(self.claim) else ""

    @property
    def remarks(self) -> list[str]:
        """The claim's confidence and flags. Confidence is omitted if nothing supports the claim."""
        confidence = [f"{self.claim.confidence} confidence"] * bool(self.supporting)
        return confidence + [wording.words(flag).lower() for flag in self.claim.flags]

    @property
    def overruled(self) -> list[tuple[str, str]]:
        """Each quote whose label a rule voided, with the reason. One that is shown as a nearest quote is left out."""
        shown = {citation.text for citation in self.nearest}
        voided = {wording.one_line(text_for_display(item)): explain(item.void or "") for item in self.claim.voided}
        return [(text, reason) for text, reason in voided.items() if text not in shown]


def _merge_adjacent(quotes: Sequence[Evidence]) -> list[Evidence]:
    """Merge quotes that are adjacent in a source into one."""
    joined: list[Evidence] = []
    for item in sorted(quotes, key=lambda item: (item.source_ref, item.start)):
        last = joined[-1] if joined else item
        gap = last.context.after[: item.start - last.end]
        adjacent = last.source_ref == item.source_ref and len(gap) == item.start - last.end and not gap.strip()
        if adjacent and not (last.context.table or item.context.table):
            context = last.context.replace(after=item.context.after)
            quote, score = last.quote + gap + item.quote, max(last.score, item.score)
            joined[-1] = last.replace(quote=quote, end=item.end, context=context, score=score)
        else:
            joined.append(item)
    return joined
