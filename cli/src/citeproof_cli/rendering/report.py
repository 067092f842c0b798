"""Terminal layout of a report: the result, then the sentences, then the numbered quotes that they cite."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial

from rich.cells import cell_len
from rich.console import RenderableType
from rich.segment import Segment, Segments
from rich.table import Table
from rich.text import Text

from citeproof_cli.output import console, plain
from citeproof_cli.rendering.answer import answer_blocks
from citeproof_cli.rendering.findings import findings
from citeproof_contracts.claims import Claim, Verdict
from citeproof_contracts.evidence import Evidence, Source, Stance
from citeproof_contracts.items import Item
from citeproof_contracts.report import Author, Report, Section, Sentence
from citeproof_contracts.runs import PUBLISHED, Status
from citeproof_judgement import explanations
from citeproof_judgement.markers import citation_markers
from citeproof_judgement.reasons import explain
from citeproof_text import text_for_display

_VERDICT_STYLES = {
    Verdict.SUPPORTED: ("✓", "green"),
    Verdict.CONTRADICTED: ("✗", "red"),
    Verdict.DISPUTED: ("±", "yellow"),
    Verdict.INSUFFICIENT_EVIDENCE: ("?", "blue"),
}
_STANCE_LABELS = {Stance.SUPPORTS: Text("  for", "green"), Stance.CONTRADICTS: Text("  against", "red")}
Line = tuple[Text | str, Text | str]


def show(report: Report, *, heading: str | None = None, explained: bool = False) -> None:
    """Print a report. With `explained`, also list the labels that a rule overruled."""
    out = console()
    if heading:
        out.rule(Text(plain(heading), "bold"), align="left", style="dim")
    for block in _blocks(report, explained):
        out.print(Segments(_trimmed(out.render_lines(block, pad=False))), end="")
    if report.run_id:
        out.print(_footer(report), style="dim", soft_wrap=True)


def _trimmed(lines: list[list[Segment]]) -> Iterator[Segment]:
    """Strip the trailing spaces that pad table cells, which would otherwise be copied with the text."""
    for line in lines:
        yield from Segment.adjust_line_length(line, cell_len("".join(part.text for part in line).rstrip()))
        yield Segment.line()
    yield Segment.line()


def _notices(report: Report, names: dict[str, str]) -> Iterator[str]:
    if report.reused and report.created_at:
        started = report.created_at.astimezone()
        yield f"Reused: the same request, on the same sources, started this run at {started:%H:%M}."
    for changed in report.changed_sources:
        note = explanations.changed_source_note(changed, names[changed.source_ref])
        yield f"! {plain(note)} `citeproof recheck {report.run_id}` asks again."


def _blocks(report: Report, explained: bool) -> Iterator[RenderableType]:
    if report.status not in PUBLISHED:
        cause = f": {plain(report.error.message)} [{report.error.code}]" if report.error else ""
        yield Text.assemble((report.status.capitalize(), "bold red"), cause)
        return
    yield _headline(report)
    names = {source.ref: _name(source) for source in report.sources}
    yield from (Text(notice, "yellow") for notice in _notices(report, names))
    yield from answer_blocks(report)
    claims = {claim.ref: claim for claim in report.claims}
    for section in report.sections:
        items = {item.text: item for item in report.items if section.key in (item.quadrant, "dismissed")}
        if _is_headline(section, report):
            yield from filter(None, [Text("\n").join(_findings(section.sentences[0], claims, names))])
        elif section.sentences:
            lines = [
                _as_item(items.get(sentence.text), _sentence(sentence, claims, names)) for sentence in section.sentences
            ]
            yield _listing(section.key.replace("_", " ").capitalize(), lines)
    yield from _table_listing(report)
    if report.sources:
        yield _listing("Sources", list(_sources(report)))
    if explained and (overruled := list(_overruled(report))):
        yield _listing("Overruled", overruled)
    if report.unchecked:
        yield _listing("Not checked", [("!", f"{plain(n.what)}: {plain(n.reason)}") for n in report.unchecked])
    if report.removed and (not explanations.ground_outcome(report) or any(each.text for each in report.removed)):
        yield _listing("Removed by the guard", list(_removed(report)))


def _is_headline(section: Section, report: Report) -> bool:
    return [sentence.text for sentence in section.sentences] == [report.title]


def _headline(report: Report) -> Text:
    title = Text(plain(report.title), "bold")
    ground = explanations.ground_outcome(report)
    if report.verdict:
        colour = _VERDICT_STYLES[report.verdict][1]
        word = ground[0].upper() if ground else report.verdict.replace("_", " ")
        title = Text(" ").join([Text(f" {word} ", f"bold reverse {colour}"), title])
    if asked := report.input.get("asked"):
        title.append(f"\nUnderstood from the follow-up “{plain(asked)}”", "not bold dim")
    if report.answered is False:
        title.append("\nNot answered: the sources do not cover this.", "not bold blue")
    if ground:
        title.append(f"\n{ground[0]}, {ground[1]}.", "not bold")
    elif report.verdict and len(report.claims) == 1:
        title.append(f"\n{_evidence_summary(report.claims[0])}", "not bold dim")
    elif len(counts := explanations.tally_of(s.verdict for part in report.sections for s in part.sentences)) > 1:
        tally = ", ".join(f"{count} {verdict.replace('_', ' ').lower()}" for verdict, count in counts)
        title.append(f"\n{tally}", "not bold dim")
    return title


def _evidence_summary(claim: Claim) -> str:
    origins = {stance: explanations.origin_count(claim, stance) for stance in _STANCE_LABELS}
    facts = [f"independent origins: {origins[Stance.SUPPORTS]} for, {origins[Stance.CONTRADICTS]} against"]
    if claim.min_sources > 1:
        facts[0] += f", {claim.min_sources} needed"
    if explanations.has_band(claim):
        facts.append(f"band {claim.band[0]:.0%}–{claim.band[1]:.0%}")
    if origins[Stance.SUPPORTS]:
        facts.append(f"{claim.confidence} confidence")
    return " · ".join((*facts, *claim.flags))


def _findings(sentence: Sentence, claims: dict[str, Claim], names: dict[str, str]) -> Iterator[Text]:
    cited = [claims[ref] for ref in sentence.claim_refs] if sentence.author is not Author.CODE else []
    return findings(
        cited, explanations.readable_text(sentence, corrected=True), names, quoting=sentence.start is not None
    )


def _sentence(sentence: Sentence, claims: dict[str, Claim], names: dict[str, str]) -> Line:
    text = Text(plain(explanations.readable_text(sentence)))
    if refs := citation_markers(sentence, claims):
        text.append(" " + "".join(f"[{ref}]" for ref in refs), "cyan")
    if sentence.flags:
        text.append(f" ({', '.join(sentence.flags)})", "yellow")
    text = Text("\n").join([text, *_findings(sentence, claims, names)])
    if sentence.verdict is None:
        return "•", text
    sign, colour = _VERDICT_STYLES[sentence.verdict]
    return Text(f"{sign} {sentence.verdict.split('_')[0].lower()}", colour), text


def _as_item(item: Item | None, line: Line) -> Line:
    """Put a SWOT item's title above its sentence and its advice below. Leave other lines unchanged."""
    if item is None:
        return line
    from citeproof_market.swot.decisions import describe_decision

    decided = f" · {describe_decision(item.decision)}" if item.decision else ""
    heading = (plain(item.title), "bold"), (f" {plain(f'· {item.confidence} confidence{decided}')}", "dim")
    return Text(item.ref, "bold"), Text.assemble(*heading, "\n", line[1], (f"\n→ {plain(item.advice)}", "italic"))


def _table_listing(report: Report) -> Iterator[Table]:
    if not (report.breakdowns or report.competitor):
        return
    from citeproof_market.breakdowns import breakdowns_of

    if tables := breakdowns_of(report):
        lines: list[Line] = [(Text(each.key, "cyan"), Text(plain(each.title))) for each in tables]
        yield _listing("Tables (citeproof rows RUN TABLE)", lines)


def _sources(report: Report) -> Iterator[Line]:
    """Yield each source and its quotes, except quotes that already stand in or under a sentence."""
    shown = {(item.source_ref, item.start, item.stance) for item in _quotes_with_sentences(report)}
    quotes: dict[str, dict[tuple[int, Stance], Evidence]] = {source.ref: {} for source in report.sources}
    for claim in report.claims:
        for item in sorted(claim.evidence, key=partial(explanations.quote_order, claim)):
            quotes[item.source_ref][item.start, item.stance] = item
    for source in report.sources:
        items = list(quotes[source.ref].values())
        pages = dict.fromkeys(explanations.page_of(item) for item in sorted(items, key=lambda item: item.start))
        yield Text(f"[{source.ref}]", "cyan"), _source(source, pages)
        for item in items:
            if (item.source_ref, item.start, item.stance) not in shown:
                page = f" {plain(explanations.page_of(item))}" if len(pages) > 1 else ""
                quote = Text.assemble(f"“{plain(text_for_display(item))}”", (page, "dim"))
                yield _STANCE_LABELS.get(item.stance, "") if report.verdict else "", quote


def _quotes_with_sentences(report: Report) -> Iterator[Evidence]:
    claims = {claim.ref: claim for claim in report.claims}
    for sentence in (sentence for section in report.sections for sentence in section.sentences):
        for claim in (claims[ref] for ref in sentence.claim_refs):
            if sentence.author is Author.SOURCE:
                yield from claim.evidence[:1]
            elif sentence.start is not None:
                yield from explanations.deciding_quotes(claim)


def _name(source: Source) -> str:
    return source.title or source.url or source.external_id or source.document_id


def _source(source: Source, pages: Iterable[str]) -> Text:
    names = list(dict.fromkeys(filter(None, (source.title, source.url or source.external_id)))) or [source.document_id]
    details = [*names[1:], *pages, source.published]
    return Text.assemble((plain(names[0]), "bold"), *((f" · {plain(detail)}", "dim") for detail in details if detail))


def _overruled(report: Report) -> Iterator[Line]:
    """Yield each label that a rule overruled, under its claim if the report has several."""
    for claim in report.claims:
        if claim.voided and len(report.claims) > 1:
            yield "", Text(plain(claim.statement), "bold")
        for item in claim.voided:
            why = f"{item.stance} is void: {explain(item.void or '')}"
            yield "·", Text.assemble(f"“{plain(text_for_display(item))}” ", (why, "dim"))


def _removed(report: Report) -> Iterator[Line]:
    for reason, count in Counter(item.reason for item in report.removed).items():
        yield f"{count}×", explain(reason)
        yield from (("", Text(plain(r.text), "strike")) for r in report.removed if r.reason == reason and r.text)


def _listing(title: str, lines: list[Line]) -> Table:
    grid = Table.grid(padding=(0, 1))
    grid.title, grid.title_justify, grid.min_width = Text(title, "bold underline"), "left", len(title)
    grid.add_column(no_wrap=True)
    grid.add_column(overflow="fold")
    for line in lines:
        grid.add_row(*line)
    return grid


def _footer(report: Report) -> str:
    facts = [f"run {report.run_id}"]
    if report.status is Status.PARTIAL:
        facts.append("partial")
    if report.cost_usd:
        facts.append(f"${report.cost_usd:.4f}")
    return " · ".join(facts)
