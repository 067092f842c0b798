"""Lay out a report as a document with footnotes. The Markdown, HTML, DOCX and PDF exports share this outline."""

import re
from collections.abc import Iterable, Iterator

from citeproof_contracts.claims import Verdict
from citeproof_contracts.evidence import Stance
from citeproof_publish.exports.blocks import MUTED, VERDICT_COLOURS, Block, Outline, Span, table
from citeproof_publish.presentation import wording
from citeproof_publish.presentation.evidence import ShownClaim, ShownSource
from citeproof_publish.presentation.view import ReportView, ShownSection, ShownSentence

_SPACE = Span(text=" ")
_LINE_END = re.compile("[\r\n\u2028\u2029]")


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
        yield Span(text=f" ({', '.join(shown.details[:2])}).")
        citations = line.citations(ref)
        one_sided = not line.sentence.verdict and all(c.evidence.stance is Stance.SUPPORTS for c in citations)
        for citation in citations if self._quoting else ():
            label = ", ".join(filter(None, ("" if one_sided else citation.stance, citation.page)))
            opening = f" {label[0].upper()}{label[1:]}: " if label else " "
            verbatim = one_sided and citation.text in line.text
            yield from (Span(text=opening), Span(text="Quoted word for word." if verbatim else f"“{citation.text}”"))


def outline_of(view: ReportView) -> Outline:
    report = view.report
    # A check of a single claim has so little text that its quotes belong in the body.
    single_claim = report.verdict is not None and not view.draft
    notes = _Footnotes(view, quoting=not single_claim)
    blocks = [
        *(_paragraph(Span(text=notice, strong=True)) for notice in view.notices),
        *_verdict(view),
        *_section("Draft", _draft(view, notes)),
        *(block for part in view.written for block in _section(part.heading, _part(part, notes))),
        *(block for shown in view.tables for block in _section(shown.title, [table([shown.header, *shown.rows])])),
        *_section("Contested figures", _charts(view)),
        *_section("Evidence", (block for claim in view.claims.values() if single_claim for block in _evidence(claim))),
        *_section("Claims", _claims_table(view) if not single_claim else ()),
        *_section(
            "Not checked",
            (_bullet(Span(text=what), _SPACE, Span(text=f"({why})", ink=MUTED)) for what, why in view.unchecked),
        ),
        *_section("Removed by the guard", (_bullet(Span(text=reason)) for reason in view.removed)),
        *_section("Sources", map(_source, view.sources.values())),
        *_section("About this report", _about(view)),
    ]
    subtitle = f"{view.kind} · {wording.day(report.created_at)}" if report.created_at else view.kind
    return Outline(title=Span(text=view.title), subtitle=subtitle, blocks=tuple(blocks), notes=tuple(notes.written))


def _paragraph(*spans: Span) -> Block:
    return Block(shape="paragraph", spans=spans)


def _bullet(*spans: Span) -> Block:
    return Block(shape="bullet", spans=spans)


def _section(heading: str, content: Iterable[Block]) -> list[Block]:
    blocks = list(content)
    return [Block(shape="heading", spans=(Span(text=heading),)), *blocks] if blocks else []


def _verdict_span(verdict: Verdict, pattern: str = "{}") -> Span:
    return Span(text=pattern.format(wording.VERDICTS[verdict]), strong=True, ink=VERDICT_COLOURS[verdict])


def _verdict(view: ReportView) -> Iterator[Block]:
    if view.draft:
        tally = ", ".join(f"{number} {wording.VERDICTS[verdict].lower()}" for verdict, number in view.tally)
        yield _paragraph(Span(text=f"Checked sentences: {tally or 'none'}.", strong=True))
    elif verdict := view.report.verdict:
        yield _paragraph(_verdict_span(verdict, "{}."), Span(text=f" {wording.meaning(verdict, view.report.claims)}"))


def _sentence(line: ShownSentence, notes: _Footnotes) -> Iterator[Span]:
    if line.item:
        yield from (Span(text=f"{line.item.ref}. {wording.one_line(line.item.title)}.", strong=True), _SPACE)
    yield Span(text=line.text)
    yield from notes.marks(line)
    if line.sentence.verdict:
        yield from (_SPACE, _verdict_span(line.sentence.verdict, "({})"))
    if remarks := _remarks(line):
        yield from (_SPACE, Span(text=f"({', '.join(remarks)})", ink=MUTED))


def _remarks(line: ShownSentence) -> list[str]:
    remarks = [wording.words(flag).lower() for flag in line.sentence.flags]
    if any(shown.claim.unjudged for shown in line.claims):
        remarks.append(wording.UNJUDGED)
    if item := line.item:
        remarks += [f"{item.confidence} confidence", *([item.decision.choice] if item.decision else [])]
    return remarks


def _part(part: ShownSection, notes: _Footnotes) -> list[Block]:
    sentences = [list(_sentence(line, notes)) for line in part.lines]
    if part.prose:
        return [_paragraph(*[span for spans in sentences for span in (_SPACE, *spans)][1:])]
    return [_bullet(*spans) for spans in sentences]


def _draft(view: ReportView, notes: _Footnotes) -> list[Block]:
    paragraphs: list[list[Span]] = [[]]
    for text, line in view.draft:
        if line:
            paragraphs[-1] += _sentence(line, notes)
            continue
        first, *others = (Span(text=piece) for piece in _LINE_END.split(text.replace("\t", " ")))
        paragraphs[-1].append(first)
        paragraphs += ([span] for span in others)
    return [_paragraph(*spans) for spans in paragraphs if any(span.text.strip() for span in spans)]


def _charts(view: ReportView) -> Iterator[Block]:
    for chart in view.charts:
        yield _paragraph(Span(text=chart.title, strong=True))
        yield Block(shape="chart", bars=chart.bars)


def _evidence(shown: ShownClaim) -> Iterator[Block]:
    claim = shown.claim
    yield _paragraph(Span(text=shown.statement, strong=True))
    origins = f"{wording.counted(shown.supporting, 'origin')} for, {shown.contradicting} against"
    summary = "; ".join((origins, f"band {shown.band}", *shown.remarks))
    yield _paragraph(_verdict_span(claim.verdict, "{}:"), Span(text=f" {summary}."))
    for citation in shown.citations:
        yield _paragraph(Span(text=f"{citation.stance}: ", ink=MUTED), Span(text=citation.where, ink=MUTED))
        yield Block(shape="quotation", spans=(Span(text=citation.text),))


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
    return _bullet(Span(text=shown.name, strong=True), _SPACE, Span(text=f"({', '.join(shown.details)})"), *link)


def _about(view: ReportView) -> Iterator[Block]:
    facts = " · ".join(f"{name}: {value}" for name, value in view.facts)
    yield _paragraph(Span(text=facts, ink=MUTED))
    yield _paragraph(Span(text=f"Made by citeproof. {wording.PROMISE}", ink=MUTED))
