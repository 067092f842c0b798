"""Lay out a report as a document with footnotes. The Markdown, HTML, DOCX and PDF exports share this outline."""

import re
from collections.abc import Iterable, Iterator

from citeproof_contracts.evidence import Stance
from citeproof_publish.exports import market
from citeproof_publish.exports.answers import answer_blocks
from citeproof_publish.exports.blocks import MUTED, VERDICT_COLOURS, Block, Outline, Span, bullet, paragraph, table
from citeproof_publish.exports.draft_blocks import draft_blocks, with_verdict_column
from citeproof_publish.exports.findings import findings_of, verdict_span
from citeproof_publish.presentation import wording
from citeproof_publish.presentation.evidence import ShownClaim, ShownSource
from citeproof_publish.presentation.view import ReportView, ShownSection, ShownSentence

_SPACE = Span(text=" ")
_FULL_STOP = re.compile(r"[.!;:。]?\s*$")


class _Footnotes:
    """A footnote for each source of each sentence, with the quotes that the body does not show."""

    def __init__(self, view: ReportView, *, quoting: bool) -> None:
        self.written: list[tuple[Span, ...]] = []
        self._view = view
        self._quoting = quoting

    def marks(self, line: ShownSentence) -> Iterator[Span]:
        for ref in line.markers:
            self.written.append(tuple(self._note(line, ref)))
            yield Span(note=len(self.written))

    def _note(self, line: ShownSentence, ref: str) -> Iterator[Span]:
        shown = self._view.sources[ref]
        yield Span(text=shown.name)
        yield Span(text=f" ({', '.join(filter(None, (*shown.details[:2], shown.change)))}).")
        citations = line.citations(ref)
        one_sided = not line.sentence.verdict and all(c.side is Stance.SUPPORTS for c in citations)
        for citation in citations if self._quoting else ():
            label = ", ".join(filter(None, ("" if one_sided else citation.stance, citation.page)))
            opening = f" {label[0].upper()}{label[1:]}: " if label else " "
            verbatim = one_sided and citation.text in line.text
            yield from (Span(text=opening), Span(text="Quoted word for word." if verbatim else f"“{citation.text}”"))
        for derivation in (each for claim in line.claims for each in claim.derivations) if self._quoting else ():
            if any(operand.shown is shown for operand in derivation.operands[:1]):
                yield Span(text=f" Worked out: {derivation.summary}.")


def outline_of(view: ReportView) -> Outline:
    report = view.report
    # A check of a single claim has so little text that its quotes belong in the body.
    single_claim = report.verdict is not None and not view.draft
    notes = _Footnotes(view, quoting=not single_claim)
    blocks = [
        *(paragraph(Span(text=notice, strong=True)) for notice in view.notices),
        *answer_blocks(view, notes.marks),
        *_verdict(view),
        *(block for line in view.lines if single_claim for block in _correction(line)),
        *_section("Needs attention", _needing_attention(view)),
        *_section("Draft", _draft(view, notes)),
        *(
            block
            for part in view.written
            for block in _section(part.heading, (*market.section_table(view.market, part.key), *_part(part, notes)))
        ),
        *(block for shown in view.tables for block in _section(shown.title, [table([shown.header, *shown.rows])])),
        *_section("Decisions and proposals", market.decision_blocks(view.market)),
        *_section("Charts", market.chart_blocks(view.market)),
        *_section("Rows behind the figures", market.breakdown_blocks(view.market)),
        *_section("Contested figures", _charts(view)),
        *_section("Evidence", (block for claim in view.claims.values() if single_claim for block in _evidence(claim))),
        *_section("Claims", _claims_table(view) if report.verdict is None else ()),
        *_section("Quotes set aside", _set_aside(view) if report.verdict else ()),
        *_section(
            "Not checked",
            (bullet(Span(text=what), _SPACE, Span(text=f"({why})", ink=MUTED)) for what, why in view.unchecked),
        ),
        *_section("Removed by the guard", (bullet(Span(text=reason)) for reason in view.removed)),
        *_section("Sources", map(_source, view.sources.values())),
        *_section("About this report", _about(view)),
    ]
    subtitle = f"{view.subtitle} · {wording.day(report.created_at)}" if report.created_at else view.subtitle
    return Outline(title=Span(text=view.title), subtitle=subtitle, blocks=tuple(blocks), notes=tuple(notes.written))


def _section(heading: str, content: Iterable[Block]) -> list[Block]:
    blocks = list(content)
    return [Block(shape="heading", spans=(Span(text=heading),)), *blocks] if blocks else []


def _verdict(view: ReportView) -> Iterator[Block]:
    if view.draft:
        tally = ", ".join(f"{number} {wording.VERDICTS[verdict].lower()}" for verdict, number in view.tally)
        yield paragraph(Span(text=f"Checked sentences: {tally or 'none'}.", strong=True))
    elif verdict := view.report.verdict:
        word, meaning = view.outcome
        yield paragraph(Span(text=f"{word}.", strong=True, ink=VERDICT_COLOURS[verdict]), Span(text=f" {meaning}"))


def _sentence(line: ShownSentence, notes: _Footnotes) -> Iterator[Span]:
    if line.item:
        yield from (Span(text=f"{line.item.ref}. {wording.one_line(line.item.title)}.", strong=True), _SPACE)
    yield Span(text=line.text)
    yield from notes.marks(line)
    yield from _judgement(line)


def _judgement(line: ShownSentence) -> Iterator[Span]:
    if line.sentence.verdict:
        yield from (_SPACE, verdict_span(line.sentence.verdict, "({})"))
    if remarks := _remarks(line):
        yield from (_SPACE, Span(text=f"({', '.join(remarks)})", ink=MUTED))


def _remarks(line: ShownSentence) -> list[str]:
    remarks = [] if line.sentence.verdict else [wording.words(flag).lower() for flag in line.sentence.flags]
    if any(shown.claim.unjudged for shown in line.claims):
        remarks.append(wording.UNJUDGED)
    if item := line.item:
        remarks += [f"{item.confidence} confidence", *([item.decision.choice] if item.decision else [])]
    return remarks


def _part(part: ShownSection, notes: _Footnotes) -> list[Block]:
    sentences = [list(_sentence(line, notes)) for line in part.lines]
    if part.prose:
        return [paragraph(*[span for spans in sentences for span in (_SPACE, *spans)][1:])]
    return [bullet(*spans) for spans in sentences]


def _draft(view: ReportView, notes: _Footnotes) -> Iterator[Block]:
    def annotate(number: int, spans: list[Span]) -> Iterator[Span]:
        """Put the verdict before the sentence's full stop, where it cannot be taken for the next sentence's."""
        line, last = view.lines[number - 1], spans[-1] if spans else Span()
        stop = "" if last.link else _FULL_STOP.findall(last.text)[0]
        yield from (*spans[:-1], last.replace(text=last.text.removesuffix(stop)), *_judgement(line), Span(text=stop))
        yield from notes.marks(line)

    first = view.draft[0] if view.draft else None
    is_title = first and first.shape == "heading" and not any(segment.sentence for segment in first.segments)
    blocks = view.draft[1:] if first and is_title and first.text == view.title else view.draft
    return draft_blocks(map(with_verdict_column, blocks), annotate, under=1)


def _needing_attention(view: ReportView) -> Iterator[Block]:
    for line in view.lines if view.draft else ():
        if line.needs_attention and line.sentence.verdict:
            yield Block(
                shape="heading", level=1, spans=(verdict_span(line.sentence.verdict, "{}:"), Span(text=f" {line.text}"))
            )
            yield from _correction(line)
            for shown in line.open_claims:
                if len(line.claims) > 1:
                    yield paragraph(verdict_span(shown.claim.verdict, "{}:"), Span(text=f" {shown.statement}"))
                yield from findings_of(shown)


def _correction(line: ShownSentence) -> Iterator[Block]:
    if line.correction:
        yield paragraph(Span(text="Correction:", strong=True), Span(text=f" {line.correction}"))


def _set_aside(view: ReportView) -> Iterator[Block]:
    for shown in view.claims.values():
        if shown.overruled:
            yield paragraph(Span(text=shown.statement, strong=True))
        for text, reason in shown.overruled:
            yield bullet(Span(text=f"“{text}”"), _SPACE, Span(text=f"Set aside because {reason}.", ink=MUTED))


def _charts(view: ReportView) -> Iterator[Block]:
    for chart in view.charts:
        yield paragraph(Span(text=chart.title, strong=True))
        yield Block(shape="chart", bars=chart.bars)


def _evidence(shown: ShownClaim) -> Iterator[Block]:
    claim = shown.claim
    yield paragraph(Span(text=shown.statement, strong=True))
    origins = f"{wording.counted(shown.supporting, 'origin')} for, {shown.contradicting} against"
    summary = "; ".join((origins, *[f"band {shown.band}"] * bool(shown.band), *shown.remarks))
    yield paragraph(verdict_span(claim.verdict, "{}:"), Span(text=f" {summary}."))
    yield from findings_of(shown)


def _claims_table(view: ReportView) -> Iterator[Block]:
    rows = [
        (
            shown.statement,
            wording.VERDICTS[shown.claim.verdict],
            f"{shown.supporting} for, {shown.contradicting} against",
            shown.band,
            ", ".join(shown.remarks),
        )
        for shown in view.claims.values()
    ]
    if rows:
        yield table([("Claim", "Verdict", "Origins", "Band", "Remarks"), *rows])


def _source(shown: ShownSource) -> Block:
    link = (_SPACE, Span(text=shown.link, link=shown.link)) if shown.link else ()
    return bullet(Span(text=shown.name, strong=True), _SPACE, Span(text=f"({', '.join(shown.details)})"), *link)


def _about(view: ReportView) -> Iterator[Block]:
    facts = " · ".join(f"{name}: {value}" for name, value in view.facts)
    yield paragraph(Span(text=facts, ink=MUTED))
    yield paragraph(Span(text=f"Made by citeproof. {wording.PROMISE}", ink=MUTED))
