"""View models of sources, quotes and claims."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import quote

from citeproof_contracts.claims import Claim
from citeproof_contracts.documents import Form
from citeproof_contracts.evidence import Evidence, Source, Stance
from citeproof_judgement.reasons import explain
from citeproof_publish.presentation import wording
from citeproof_text import text_for_model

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
        snippet = ["search snippet only"] * (source.form is Form.SNIPPET)
        return [self.publisher, published, wording.RELIABILITIES[source.reliability], *snippet]

    @property
    def _file(self) -> str:
        """The file name without its folders, which describe the user's machine and not the source."""
        return wording.one_line(_FOLDERS.sub("", self.source.external_id or ""))


@dataclass(frozen=True)
class Citation:
    """A quote together with its source."""

    evidence: Evidence
    shown: ShownSource

    @property
    def text(self) -> str:
        return wording.one_line(text_for_model(self.evidence))

    @property
    def page(self) -> str:
        item = self.evidence
        return wording.one_line(item.page_label or (f"page {item.page}" if item.page else ""))

    @property
    def where(self) -> str:
        return ", ".join(filter(None, (self.shown.name, self.page)))

    @property
    def stance(self) -> str:
        return wording.STANCES[self.evidence.stance]


@dataclass(frozen=True)
class ShownClaim:
    claim: Claim
    citations: tuple[Citation, ...]

    @classmethod
    def of(cls, claim: Claim, sources: Mapping[str, ShownSource]) -> "ShownClaim":
        """The best quote of each side comes first, so that a dispute shows at a glance."""
        sides = [_merge_adjacent([item for item in claim.evidence if item.stance is stance]) for stance in Stance]
        ordered = [item for side in sides for item in side[:1]] + [item for side in sides for item in side[1:]]
        return cls(claim, tuple(Citation(item, sources[item.source_ref]) for item in ordered))

    @property
    def statement(self) -> str:
        return wording.one_line(self.claim.statement)

    @property
    def supporting(self) -> int:
        return self._origins(Stance.SUPPORTS)

    @property
    def contradicting(self) -> int:
        return self._origins(Stance.CONTRADICTS)

    @property
    def band(self) -> str:
        return "{:.0%} to {:.0%}".format(*self.claim.band)

    @property
    def remarks(self) -> list[str]:
        """The claim's confidence and flags. Confidence is omitted if nothing supports the claim."""
        confidence = [f"{self.claim.confidence} confidence"] * bool(self.supporting)
        return confidence + [wording.words(flag).lower() for flag in self.claim.flags]

    @property
    def overruled(self) -> list[tuple[str, str]]:
        """Each quote whose label a rule voided, with the reason."""
        return [(wording.one_line(text_for_model(item)), explain(item.void or "")) for item in self.claim.voided]

    def _origins(self, stance: Stance) -> int:
        return len({item.origin for item in self.claim.evidence if item.stance is stance})


def _merge_adjacent(quotes: Sequence[Evidence]) -> list[Evidence]:
    """Merge quotes that are adjacent in a source into one, and sort them best first."""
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
    return sorted(joined, key=lambda item: -item.score)
