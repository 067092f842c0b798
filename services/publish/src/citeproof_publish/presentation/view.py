"""The view model of a whole report."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from pathlib import PureWindowsPath

from citeproof_contracts.claims import Provenance, Verdict
from citeproof_contracts.drafts import Edit
from citeproof_contracts.items import Item, Quadrant
from citeproof_contracts.kinds.check import DraftFile
from citeproof_contracts.report import Author, Report, Sentence
from citeproof_contracts.runs import Status
from citeproof_judgement import explanations
from citeproof_judgement.markers import citation_markers
from citeproof_judgement.reasons import explain
from citeproof_publish.presentation import wording
from citeproof_publish.presentation.answers import ShownAnswer, answer_of
from citeproof_publish.presentation.charts import Chart, charts_of
from citeproof_publish.presentation.draft_layout import DraftBlock, lay_out
from citeproof_publish.presentation.evidence import Citation, ShownClaim, ShownSource
from citeproof_publish.presentation.market import MarketView
from citeproof_publish.presentation.tables import Table, tables_of

_PROSE = "answer"
_DISMISSED = "dismissed"


@dataclass(frozen=True)
class ShownSentence:
    """A sentence with its number in the report, the claims that it cites and the source markers that follow it."""

    number: int
    sentence: Sentence
    claims: tuple[ShownClaim, ...]
    markers: tuple[str, ...]
    item: Item | None

    @property
    def text(self) -> str:
        return wording.one_line(explanations.readable_text(self.sentence))

    @property
    def correction(self) -> str:
        """The corrected sentence, or nothing."""
        return wording.one_line(explanations.readable_text(self.sentence, corrected=True))

    @property
    def needs_attention(self) -> bool:
        return self.sentence.verdict not in (None, Verdict.SUPPORTED)

    @property
    def open_claims(self) -> list[ShownClaim]:
        """The claims that keep the sentence from being supported, or all of them if none does."""
        return [shown for shown in self.claims if shown.claim.verdict is not Verdict.SUPPORTED] or list(self.claims)

    def citations(self, source_ref: str) -> list[Citation]:
        cited = (citation for claim in self.claims for citation in claim.citations)
        return list({(c.text, c.stance): c for c in cited if c.evidence.source_ref == source_ref}.values())


@dataclass(frozen=True)
class ShownSection:
    """A section of the report."""

    key: str
    lines: tuple[ShownSentence, ...]

    @property
    def heading(self) -> str:
        return wording.HEADINGS.get(self.key) or wording.one_line(wording.words(self.key))

    @property
    def prose(self) -> bool:
        """Whether to show the sentences as a paragraph instead of a list. False if any cites a table row."""
        cited = (citation for line in self.lines for claim in line.claims for citation in claim.citations)
        return self.key == _PROSE and not any(citation.evidence.context.table for citation in cited)

    @property
    def quadrant(self) -> bool:
        return self.key in set(Quadrant)


@dataclass(frozen=True)
class ReportView:
    report: Report

    @property
    def title(self) -> str:
        return wording.one_line(self.report.title) or self.kind

    @property
    def kind(self) -> str:
        return wording.kind_name(self.report.kind)

    @cached_property
    def sources(self) -> Mapping[str, ShownSource]:
        measurements = (claim for claim in self.report.claims if claim.provenance is Provenance.MEASURED)
        measured = {item.source_ref for claim in measurements for item in claim.evidence}
        changed = {each.source_ref: each for each in self.report.changed_sources}
        return {s.ref: ShownSource(s, s.ref in measured, changed.get(s.ref)) for s in self.report.sources}

    @cached_property
    def claims(self) -> Mapping[str, ShownClaim]:
        return {claim.ref: ShownClaim.of(claim, self.sources) for claim in self.report.claims}

    @cached_property
    def parts(self) -> tuple[ShownSection, ...]:
        claims, numbers = {claim.ref: claim for claim in self.report.claims}, count(1)

        def line(key: str, sentence: Sentence) -> ShownSentence:
            cited = tuple(self.claims[ref] for ref in sentence.claim_refs)
            items = (
                item for item in self.report.items if item.text == sentence.text and key in (item.quadrant, _DISMISSED)
            )
            return ShownSentence(next(numbers), sentence, cited, citation_markers(sentence, claims), next(items, None))

        return tuple(
            ShownSection(s.key, tuple(line(s.key, each) for each in s.sentences)) for s in self.report.sections
        )

    @cached_property
    def lines(self) -> tuple[ShownSentence, ...]:
        return tuple(line for part in self.parts for line in part.lines)

    def line_citing(self, claim_ref: str) -> ShownSentence:
        """Return the sentence that cites this claim and the fewest others."""
        return min((line for line in self.lines if claim_ref in line.sentence.claim_refs), key=lambda x: len(x.claims))

    @property
    def draft_text(self) -> str:
        return str(self.report.input.get("draft") or "")

    @property
    def draft_file(self) -> DraftFile | None:
        return DraftFile.model_validate(file) if (file := self.report.input.get("file")) else None

    @property
    def draft_name(self) -> str:
        """The name of the draft's file without its folders, or nothing."""
        return wording.one_line(PureWindowsPath(self.draft_file.name).name) if self.draft_file else ""

    @property
    def reviewed_name(self) -> str:
        """A name for the reviewed Word file, after the draft's own."""
        return f"{PureWindowsPath(self.draft_name).stem or 'draft'} (reviewed).docx"

    @property
    def subtitle(self) -> str:
        """What kind of report this is and, for a draft, of which file."""
        return f"{self.kind} of {self.draft_name}" if self.draft_name else self.kind

    @cached_property
    def placed(self) -> tuple[tuple[int, int, ShownSentence], ...]:
        """The sentences of a checked draft with their offsets in it, in order and without overlap."""
        placed: list[tuple[int, int, ShownSentence]] = []
        for line in sorted(self.lines, key=lambda line: line.sentence.start or 0):
            start, end = line.sentence.start, line.sentence.end
            if start is not None and end is not None and start >= (placed[-1][1] if placed else 0):
                placed.append((start, end, line))
        return tuple(placed)

    @cached_property
    def draft(self) -> tuple[DraftBlock, ...]:
        """A checked draft's layout. Empty for other reports."""
        return lay_out(self.draft_text, [(start, end, line.number) for start, end, line in self.placed])

    @property
    def corrections(self) -> list[Edit]:
        """The edits that would accept every correction."""
        return [edit for line in self.lines if line.sentence.correction and (edit := self.edit_of(line))]

    def edit_of(self, line: ShownSentence) -> Edit | None:
        """Return the edit that puts a checked sentence's correction, or else its own text, in its place."""
        sentence = line.sentence
        if sentence.author is not Author.REQUESTER or sentence.verdict is None:
            return None
        start = sentence.start or 0
        return Edit(start=start, end=start + len(sentence.text), text=(sentence.correction or sentence).text)

    @cached_property
    def written(self) -> tuple[ShownSection, ...]:
        """The sections, without the sentences that are shown in the draft."""
        in_draft = {segment.sentence for block in self.draft for segment in block.segments}
        parts = (
            ShownSection(p.key, tuple(line for line in p.lines if line.number not in in_draft)) for p in self.parts
        )
        return tuple(part for part in parts if part.lines)

    @cached_property
    def answer(self) -> ShownAnswer:
        return answer_of(self.report)

    @cached_property
    def charts(self) -> tuple[Chart, ...]:
        return charts_of(list(self.claims.values()))

    @cached_property
    def market(self) -> MarketView:
        return MarketView(self.report)

    @property
    def tables(self) -> list[Table]:
        return tables_of(self.report)

    @property
    def tally(self) -> list[tuple[Verdict, int]]:
        """How many checked sentences got each verdict."""
        return explanations.tally_of(line.sentence.verdict for line in self.lines)

    @property
    def notices(self) -> list[str]:
        """Warnings to show at the top of the report."""
        report = self.report
        failure = f"The run failed: {wording.one_line(report.error.message)}" if report.error else ""
        notices = {
            failure: bool(failure),
            "The run was cancelled.": report.status is Status.CANCELLED,
            wording.PARTIAL: report.status is Status.PARTIAL,
            wording.UNANSWERED: report.answered is False,
        }
        return [notice for notice, holds in notices.items() if holds] + self.source_notices

    @property
    def source_notices(self) -> list[str]:
        """A warning for each source that has been replaced or removed since the run."""
        return [explanations.changed_source_note(s.changed, s.name) for s in self.sources.values() if s.changed]

    @property
    def outcome(self) -> tuple[str, str]:
        """The report's verdict in a word or two, and what that means. Both are empty if it has none."""
        if ground := explanations.ground_outcome(self.report):
            return ground[0], f"The guard {ground[0].lower()} this sentence, {ground[1]}."
        verdict = self.report.verdict
        return (wording.VERDICTS[verdict], wording.meaning(verdict, self.report.claims)) if verdict else ("", "")

    @property
    def removed(self) -> list[str]:
        """Why sentences were removed. Their text is never part of a view."""
        reasons = Counter(removed.reason for removed in self.report.removed)
        return [f"{wording.counted(n, 'sentence')}: {explain(reason)}" for reason, n in reasons.most_common()]

    @property
    def unchecked(self) -> list[tuple[str, str]]:
        return [(wording.one_line(note.what), wording.one_line(note.reason)) for note in self.report.unchecked]

    @property
    def facts(self) -> list[tuple[str, str]]:
        """Names and values that describe how the report was made."""
        report, coverage = self.report, self.report.coverage
        models = ", ".join(dict.fromkeys(report.setup.models.values()))
        facts = {
            "Run": report.run_id,
            "Started": report.created_at and wording.moment(report.created_at),
            "Depth": report.depth,
            "Cited coverage": not report.verdict
            and report.claims
            and f"{coverage.cited_share:.0%}, {wording.counted(coverage.removed, 'sentence')} removed",
            "Models": f"{report.setup.provider} ({models})" if models else report.setup.provider,
            "Retrieval": report.retrieval,
            "Rules version": report.rules_version,
            "Cost": wording.dollars(report.cost_usd),
        }
        return [(name, wording.one_line(str(value))) for name, value in facts.items() if value]
