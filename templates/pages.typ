// This decides what goes on each page. Typst's own floats always leave their place, and here a table or a
// figure moves on only if staying would leave much of a page empty.
//
// A report is a list of items. Each has the space `above` and `below` it, and some of these:
//   body     Text. If it is `sticky`, it stays with the item that follows.
//   draw     A figure or a table that is kept whole, as a function of its scale. It may shrink to `least`.
//   rows     A table that may continue. `part(first, end)` gives some rows, and `row(k)` one without a heading.
// An item that `floats` leaves its `pointer` behind if it moves. Nothing floats past one that `holds`.
#let item(..keys) = (
  above: 0pt, below: 0pt, sticky: false, floats: false, holds: false, starts-page: false, is-heading: false,
  least: 1, series: none,
) + keys.named()

// The share of a page that may be left empty.
#let most-empty = 0.31

#let paginated(items, width, height, used) = {
  // A page break in the user's own rule for headings is found by its height, and then made here.
  let height-of(body) = measure({ show pagebreak: block(height: height); body }, width: width).height
  let items = items.map(it => {
    if "body" in it { it.height = height-of(it.body) }
    if "draw" in it { it.height = height-of((it.draw)(1)) }
    if "rows" in it and "draw" in it and it.height > height { let _ = it.remove("draw") }
    if it.is-heading and it.height > height {
      it += (height: it.height - height, starts-page: true, body: { show pagebreak: none; it.body })
    }
    it + (sticky: it.sticky and it.height < height / 5)
  })

  // The scale at which a figure fits the room, or none.
  let scale-for(it, room, least) = {
    if it.height <= room { return 1 }
    if it.least == 1 { return none }
    let scale = 1 - (it.height - room) / (it.height - height-of((it.draw)(0.5))) / 2
    if scale >= least { scale }
  }

  // Where a table's part ends, so that it fits the room and no row is parted from the label above it.
  let end-for(it, room) = {
    let (first, end) = (it.at("first", default: 0), none)
    let needed = height-of((it.part)(first, first))
    let note = height-of((it.part)(it.rows.len(), it.rows.len())) - height-of((it.part)(1, 1))
    for k in range(first, it.rows.len()) {
      needed += height-of((it.row)(k)) + if k == it.rows.len() - 1 { calc.max(note, 0pt) } else { 0pt }
      if needed > room { break }
      if k == it.rows.len() - 1 or (not it.rows.at(k).sticky and first < k and k < it.rows.len() - 2) { end = k + 1 }
    }
    end
  }

  let (next, waiting, below) = (0, (), 0pt)
  while next < items.len() or waiting.len() > 0 {
    let (is-fresh, room) = (used == 0pt, height - used - 0.5pt)
    let is-full = room < most-empty * height
    let gap(it) = if is-fresh { 0pt } else { calc.max(below, it.above) }
    let least(it) = if is-fresh { 0.2 } else if is-full { 0.96 } else { it.least }
    let drawn(it, scale) = it + (body: (it.draw)(scale), height: height-of((it.draw)(scale)))
    let chosen = ()

    if waiting.len() > 0 {
      let it = waiting.first()
      let scale = scale-for(it, room - gap(it), least(it))
      if scale != none or is-fresh { chosen = (drawn(waiting.remove(0), if scale == none { 1 } else { scale }),) }
    }

    if chosen == () and next < items.len() {
      let last = next
      while items.at(last).sticky and last + 1 < items.len() and not items.at(last + 1).starts-page { last += 1 }
      let (lead, it, opener) = (items.slice(next, last), items.at(last), items.at(next))
      let left = room - gap(opener)
      for k in range(next, last) { left -= items.at(k).height + calc.max(items.at(k).below, items.at(k + 1).above) }
      let is-in-turn = waiting.all(other => other.series != it.series)
      let is-done = true
      // A table is better continued than parted from a heading that has nothing else under it.
      let can-float = it.floats and last + 1 < items.len() and not ("rows" in it and lead.len() > 0 and lead.last().is-heading)
      let is-whole = "draw" in it and ("rows" not in it or it.height <= left or can-float and not is-fresh)

      if (opener.starts-page and not is-fresh) or (waiting.len() > 0 and (is-full or opener.holds)) {
        // The page ends here.
      } else if "body" in it {
        if it.height <= left or not is-full and left > 4em.to-absolute() or is-fresh { chosen = (..lead, it) }
      } else if is-whole {
        let scale = scale-for(it, left, least(it))
        if is-in-turn and scale != none {
          chosen = (..lead, drawn(it, scale))
        } else if is-fresh {
          chosen = (..lead, drawn(it, 1))
        } else if can-float and not is-full and left > 3em.to-absolute() {
          waiting.push(it)
          chosen = (..lead, item(body: it.pointer, height: height-of(it.pointer), above: 8pt, below: 8pt))
        }
      } else if is-in-turn {
        let (first, end) = (it.at("first", default: 0), end-for(it, left))
        if end == none and is-fresh { end = calc.min(first + 1, it.rows.len()) }
        if end == it.rows.len() or (end != none and not is-full) {
          let body = (it.part)(first, end)
          chosen = (..lead, it + (body: body, height: height-of(body)))
          is-done = end == it.rows.len()
          if not is-done {
            let _ = it.remove("draw", default: none)
            items.at(last) = it + (first: end, starts-page: true)
          }
        }
      }
      if chosen != () { next = last + int(is-done) }
    }

    if chosen == () {
      pagebreak(weak: true)
      used = 0pt
    }
    for it in chosen {
      let space = if used == 0pt { 0pt } else { calc.max(below, it.above) }
      v(space, weak: true)
      it.body
      (used, below) = (used + space + it.height, it.below)
      // Typst breaks a long paragraph itself, and may move two more lines than it must.
      while used > height { used += 3em.to-absolute() - height }
    }
  }
}

// The marks find the edges of the text and the end of the cover, whatever page the user has set.
#let pages(items) = {
  place(top + left, [#metadata(none)<mark:top>])
  place(bottom + right, [#metadata(none)<mark:bottom>])
  block(height: 0pt, spacing: 0pt, sticky: false, [#metadata(none)<mark:start>])
  context if query(<mark:start>).len() > 0 {
    let (top, bottom, start) = (<mark:top>, <mark:bottom>, <mark:start>).map(mark => locate(mark).position())
    paginated(items, bottom.x - top.x, bottom.y - top.y, start.y - top.y)
  }
}
