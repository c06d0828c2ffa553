{# The whole PDF. Jinja prints each value as a Typst string or number, so no text is ever read as markup. #}
{% set theme = document.theme %}
#let (ink, muted, faint) = (rgb({{ theme.ink }}), rgb({{ theme.muted }}), rgb({{ theme.faint }}))
#let (zone, accent, harm) = (rgb({{ theme.zone }}), rgb({{ theme.accent }}), rgb({{ theme.harm }}))

#set document(title: {{ document.title }}, keywords: {{ document.provenance.mark }}, date: none)
#set text(font: ({{ theme.font }}, "DejaVu Sans"), size: 9.5pt, fill: ink, lang: "en", ligatures: false)
#set par(leading: 0.62em, spacing: 1em)
#set page(
  paper: {{ "us-letter" if document.paper == "letter" else "a4" }},
  margin: (x: {{ 22.95 if document.paper == "letter" else 20 }} * 1mm, top: 20mm, bottom: 22mm),
  footer: context {
    set text(size: 7.5pt, fill: muted)
    grid(
      columns: (1fr, {{ 1 if document.status else 0 }} * 1fr, auto), gutter: 1.5em,
      [{% include "footer.typ" %}], text(fill: harm, {{ document.status }}), counter(page).display("1 / 1", both: true),
    )
  },
)
#show heading: set block(above: 1.6em, below: 0.85em)
#show heading.where(level: 1): set text(size: 13.5pt, fill: accent)
#show heading.where(level: 2): set text(size: 11pt)
#show heading.where(level: 3): set text(size: 9.5pt)
#show link: set text(fill: accent)

#let note(body) = block(above: 0.7em, below: 0.7em, text(size: 8pt, fill: muted, body))
#let caution(body) = block(stroke: (left: 1.5pt + harm), inset: (left: 7pt, y: 2pt), body)
#let verdict(name, adverse) = box(
  fill: if adverse { harm.lighten(85%) } else { zone }, outset: (x: 3.5pt, y: 2.5pt), radius: 1.5pt,
  text(size: 8pt, weight: "bold", fill: if adverse { harm } else { accent }, name),
)
#let caption(name, body) = text(size: 8.5pt)[#strong(name) #body]
#let span(words, bold, italic, code, address) = {
  let body = if code { text(font: "DejaVu Sans Mono", size: 0.88em, words) } else { words }
  body = if bold { strong(body) } else { body }
  body = if italic { emph(body) } else { body }
  if address == "" { body } else { link(address, body) }
}
// A cell's second line says what its first one is.
#let cell(words, bold: false, indented: false) = {
  let (first, ..rest) = words.split("\n")
  let body = text(weight: if bold { "bold" } else { "regular" }, first)
  if rest.len() > 0 { body += linebreak() + text(size: 0.88em, fill: muted, rest.join(" ")) }
  if indented { pad(left: 1em, body) } else { body }
}
{% include "style.typ" %}


{% include "logo.typ" %}

{% include "cover.typ" %}

{% if document.status %}
#block(stroke: 0.7pt + harm, inset: 6pt, text(fill: harm, weight: "bold", {{ document.status }}))
{% endif %}

{% for depth, section in document.outline %}
#heading(level: {{ depth }}, {{ section.title }})
  {% for block in section.blocks %}
    {% if block.kind == "paragraph" %}
#{
  let body = ({% for span in block.spans %}span({{ span.text }}, {{ span.bold }}, {{ span.italic }}, {{ span.code }}, {{ span.link }}), {% endfor %}).join()
      {% if block.role == "item" %}
  block(above: 0.75em, grid(columns: ({{ block.depth }} * 1.5em, 1fr), align(right, pad(right: 0.5em, {{ block.bullet }})), body))
      {% else %}
  {# The paragraph that introduces a figure or a subsection stays with it, and notes stay together. #}
  block(sticky: {{ (loop.first or block.role == "note") and (not loop.last or section.sections|length > 0) }}, (text: par, note: note, caution: caution).at({{ block.role }})(body))
      {% endif %}
}
    {% elif block.kind == "finding" %}
#block(breakable: false, above: 1.5em)[
  #block(below: 0.75em)[#strong({{ block.heading }}) #h(0.6em) #verdict({{ block.verdict }}, {{ block.is_adverse }})]
  #par({{ block.text }})
      {% if block.caution %}
  #caution({{ block.caution }})
      {% endif %}
]
    {% elif block.kind == "table" %}
#block(breakable: {{ not block.is_short }}, above: 1.5em, below: 1.5em, {
      {% if block.title %}
  block(sticky: true, below: 0.7em, caption({{ document.labels[block] }}, {{ block.title }}))
      {% endif %}
  set text(size: {{ block.type_size }} * 1pt)
  set par(leading: 0.45em)
  table(
    columns: ({% for share in block.shares %}{{ share|round(4) }} * 1fr, {% endfor %}),
    align: (x, y) => (if x < {{ block.text_columns }} { left } else { right }) + (if y == 0 { bottom } else { top }),
    inset: (x: 4pt, y: 3.6pt),
    stroke: (_, y) => if y == 0 { (top: 0.8pt + ink, bottom: 0.5pt + ink) },
    table.header({% for text in block.header %}cell({{ text }}, bold: true), {% endfor %}),
      {% for line in block.lines %}
        {% if not line.indented and not loop.first %}
    table.hline(stroke: 0.5pt + faint),
        {% endif %}
        {% if line.cells|length < block.header|length %}
    table.cell(colspan: {{ block.header|length }}, cell({{ line.cells[0] }})),
        {% else %}
    {% for text in line.cells %}cell({{ text }}, bold: {{ line.bold }}, indented: {{ line.indented and loop.first }}), {% endfor %}

        {% endif %}
      {% endfor %}
    table.hline(stroke: 0.8pt + ink),
  )
      {% if block.note %}
  note({{ block.note }})
      {% endif %}
})
    {% else %}
      {% set drawn = block.kind == "picture" %}
      {% set shown = block.figure if drawn else block %}
      {% for file in (svgs(block) if drawn else [address(block)]) %}
#block(breakable: false, above: 1.5em, below: 1.5em)[
  #image({{ file }}, width: {{ shown.width }} * 1mm, alt: {{ shown.alt if drawn else shown.caption }})
  #caption({{ document.labels[block] }}, {{ shown.caption if loop.first else document.wording.continued }})
]
      {% endfor %}
    {% endif %}
  {% endfor %}
{% endfor %}
