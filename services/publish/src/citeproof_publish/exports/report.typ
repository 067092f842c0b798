#let report = json(bytes(sys.inputs.outline))
#let muted = rgb("5F6672")
#let rule = 0.5pt + rgb("D5D9E0")

#set document(title: report.title.text, author: "citeproof")
#set page(paper: "a4", margin: (x: 22mm, y: 24mm), footer: context {
  set text(8pt, fill: muted)
  [citeproof #h(1fr) #counter(page).display("1 / 1", both: true)]
})
#set text(
  font: ("Noto Sans", "Noto Sans Arabic", "Noto Sans Hebrew", "Noto Sans CJK SC", "Noto Sans Symbols", "Noto Emoji"),
  size: 10pt,
  fill: rgb("1B1F27"),
)
#set par(leading: 0.72em, spacing: 1.1em)
#set list(spacing: 0.9em)
#show heading: set text(12pt, weight: 600)
#show heading: set block(above: 1.8em, below: 0.9em)
#show heading.where(level: 2): set text(10.5pt)
#show footnote.entry: set text(8pt)
#set footnote.entry(indent: 0pt, gap: 0.8em)
#show link: set text(fill: rgb("2747B8"))
// A word longer than a line would run off the page.
#show regex("[!-~]{60,}"): word => word.text.clusters().map(box).join()

#let directed(item, body) = text(dir: if item.rtl { rtl } else { ltr }, body)

// A span that runs against its paragraph is isolated, so that its punctuation stays with it.
#let line(spans, right: false) = for (index, span) in spans.enumerate() {
  if span.note != none {
    // Without this mark, "2025." and the footnote's number would run together as one number.
    if right { "\u{200F}" }
    if index > 0 and spans.at(index - 1).note != none { super(",") }
    footnote(line(report.notes.at(span.note - 1)))
  } else {
    set text(weight: 600) if span.strong
    set text(style: "italic") if span.italic
    set text(fill: rgb(span.ink)) if span.ink != none
    let words = if span.rtl == right or span.text == " " { span.text } else { "\u{2068}" + span.text + "\u{2069}" }
    if span.link != none { link(span.link, words) } else { words }
  }
}

#let spans-of(item) = line(item.spans, right: item.rtl)

#let cell-of(spans) = {
  let right = spans.len() > 0 and spans.first().rtl
  directed((rtl: right), block(width: 100%, line(spans, right: right)))
}

#let shapes = (
  heading: item => heading(level: calc.min(item.level + 1, 2), spans-of(item)),
  paragraph: item => par(spans-of(item)),
  bullet: item => list(marker: if item.label == "" { [•] } else { item.label }, indent: item.level * 1.2em, spans-of(item)),
  quotation: item => block(
    width: 100%,
    above: 0.7em,
    inset: (x: 9pt, y: 4pt),
    stroke: if item.rtl { (right: 2pt + rgb("E3C34D")) } else { (left: 2pt + rgb("E3C34D")) },
    spans-of(item),
  ),
  table: item => {
    set text(8.5pt)
    let (header, ..rows) = item.rows
    table(
      columns: (2.4fr,) + (1fr,) * (header.len() - 1),
      stroke: (x, y) => (bottom: rule, rest: none),
      inset: 5pt,
      table.header(..header.map(cell => text(weight: 600, line(cell)))),
      ..rows.map(row => row.map(cell-of)).flatten(),
    )
  },
  chart: item => grid(
    columns: (2fr, 3fr, auto),
    gutter: 8pt,
    align: horizon,
    ..item
      .bars
      .map(bar => (
        bar.label,
        pad(left: bar.left * 1%, rect(width: 100% * bar.width / calc.max(100 - bar.left, 0.01), height: 9pt, fill: rgb("C98A1B"))),
        text(weight: 600, bar.amount),
      ))
      .flatten(),
  ),
)

#text(9pt, fill: muted, report.subtitle)
#directed(report.title, block(width: 100%, below: 1.6em, text(17pt, weight: 600, report.title.text)))

#for item in report.blocks {
  set text(dir: if item.rtl { rtl } else { ltr })
  shapes.at(item.shape)(item)
}
