"""Sources, quotes and claims as they are shown."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import quote

from citeproof_contracts.claims import Claim
from citeproof_contracts.documents import Form
from citeproof_contracts.evidence import Evidence, Source, Stance
from citeproof_judgement.reasons import explain
from citeproof_judgement.text import readable
from citeproof_publish.presentation import wording

_WEB = re.compile(r"https?://[^\s/]", re.IGNORECASE)
_FOLDERS = re.compile(r"^(?:[~.]*/|[A-Za-z]:\\).*[/\\]")


def link_of(url: str | None) -> str | None:
    """A corpus row may give any text as its URL. Only a web address becomes a link, and none can end its markup."""
    return quote(url, safe="%/:?#@&=+,;~!") if url and _WEB.match(url) else None


@dataclass(frozen=True)
class ShownSource:
    """`measured` says that code wrote the document, from signals."""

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
        """A document with no URL is its own publisher, so it goes by its file's name."""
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
        """Without its folders, which say more of the user's machine than of the source."""
        return wording.one_line(_FOLDERS.sub("", self.source.external_id or ""))


@dataclass(frozen=True)
class Citation:
    """A quote in its source."""

    evidence: Evidence
    shown: ShownSource

    @property
    def text(self) -> str:
        return wording.one_line(readable(self.evidence))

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
        sides = [_joined([item for item in claim.evidence if item.stance is stance]) for stance in Stance]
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
        """Confidence is in the claim, so one that nothing supports shows none."""
        confidence = [f"{self.claim.confidence} confidence"] * bool(self.supporting)
        return confidence + [wording.words(flag).lower() for flag in self.claim.flags]

    @property
    def overruled(self) -> list[tuple[str, str]]:
        """Each quote whose label a rule made void, with the reason."""
        return [(wording.one_line(readable(item)), explain(item.void or "")) for item in self.claim.voided]

    def _origins(self, stance: Stance) -> int:
        return len({item.origin for item in self.claim.evidence if item.stance is stance})


def _joined(quotes: Sequence[Evidence]) -> list[Evidence]:
    """Sentences that follow each other in a source are shown as one quote. The best comes first."""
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
