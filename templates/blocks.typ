// How each kind of block looks. Those that give an `item` are placed by pages.typ.
#let note(body) = block(text(size: 8pt, fill: muted, body))
#let caution(body) = block(stroke: (left: 1.5pt + harm), inset: (left: 7pt, y: 2pt), body)
#let caption(name, body) = block(above: 0.9em, below: 0.7em, text(size: 8.5pt)[#text(fill: accent, strong(name)) #body])
#let linked(anchor, body) = if anchor == "" { body } else { link(label(anchor), body) }
#let marked(anchor, body) = if anchor == "" { body } else { [#body#label(anchor)] }
#let page-of(anchor) = context str(counter(page).at(label(anchor)).first())

#let span(words, bold, italic, code, address) = {
  let body = if code { text(font: "DejaVu Sans Mono", size: 0.88em, words) } else { words }
  body = if bold { strong(body) } else { body }
  body = if italic { emph(body) } else { body }
  if address == "" { body } else { link(address, text(fill: accent, body)) }
}

// A verdict's sign, fill and outline all differ by its kind, so that it can be told in greyscale.
#let verdict(name, sign, kind) = {
  let (fill, stroke, colour) = (
    favourable: (accent, accent, white),
    adverse: (white, 1.4pt + harm, harm),
    neutral: (zone, 0.5pt + ink, ink),
    open: (white, (paint: muted, thickness: 0.5pt, dash: "dashed"), muted),
  ).at(kind)
  box(
    fill: fill, stroke: stroke, inset: (x: 4pt), outset: (y: 2.8pt), radius: 1.5pt,
    text(size: 8pt, weight: "bold", fill: colour)[#sign #name],
  )
}

#let entry(depth, name, title, anchor, sticky) = item(
  sticky: sticky,
  above: if depth == 1 { 7pt } else { 4.5pt },
  body: block(link(label(anchor), grid(
    columns: ((depth - 1) * 1.1em, 1fr, 2em), align: (left, left, right + bottom), [],
    {
      set text(size: 8.5pt, weight: if depth == 1 { "bold" } else { "regular" }, fill: if name == "" { ink } else { muted })
      set par(leading: 0.45em)
      [#if name != "" [#name ]#title #box(width: 1fr, line(length: 100%, stroke: 0.5pt + faint))]
    },
    text(size: 8.5pt, page-of(anchor)),
  ))),
)

// The line that stands in for a table or a figure that has moved to a later page.
#let pointer(sentence, anchor) = note(link(label(anchor), emph(sentence.split("{page}").join(page-of(anchor)))))

#let picture(file, width, alt, name, words, anchor, ..keys) = item(
  above: 14pt, below: 16pt, series: "figures", ..keys,
  draw: scale => marked(anchor, block(breakable: true, width: 100%, {
    block(sticky: true, width: 100%, align(center, image(file, width: scale * width, alt: alt)))
    caption(name, words)
  })),
)

// A cell's second line says what its first one is.
#let cell(words, bold: false, indented: false, anchor: "") = {
  let (first, ..rest) = words.split("\n")
  let body = linked(anchor, text(weight: if bold { "bold" } else { "regular" }, first))
  if rest.len() > 0 { body += linebreak() + text(size: 0.88em, fill: muted, rest.join(linebreak())) }
  if indented { pad(left: 1em, body) } else { body }
}

#let tabular(name, title, continued, anchor, header, rows, footnote, shares, text-columns, size, ..keys) = {
  let ruled(..cells) = {
    set text(size: size)
    set par(leading: 0.45em)
    table(
      columns: shares.map(share => share * 1fr), inset: (x: 4pt, y: 3.6pt), stroke: none,
      align: (x, _) => top + if x < text-columns { left } else { right }, ..cells,
    )
  }
  let lines(row) = if row.indented { row.cells } else { (table.hline(stroke: 0.5pt + faint), ..row.cells) }
  let part(first, end) = marked(if first == 0 { anchor } else { "" }, block(width: 100%, {
    if name != "" { block(sticky: true, below: 0.7em, caption(name, if first == 0 { title } else { continued })) }
    ruled(
      table.header(table.hline(stroke: 0.8pt + ink), ..header.map(table.cell.with(
        align: bottom, fill: zone.lighten(45%), stroke: (bottom: 0.5pt + ink),
      ))),
      ..for k in range(first, calc.min(end, rows.len())) { if k == first { rows.at(k).cells } else { lines(rows.at(k)) } } + (),
      table.hline(stroke: 0.8pt + ink),
    )
    if end == rows.len() and footnote != "" { block(above: 0.7em, note(footnote)) }
  }))
  item(above: 14pt, below: 16pt, series: "tables", rows: rows, part: part, ..keys)
  if rows.len() <= 60 { (draw: _ => part(0, rows.len())) }  // No page holds more.
}
