// Marks matches in the drawn rows without touching their elements, which are React's.

/** A match may run across elements, as from plain text into bold. */
function rangesIn(row: Element, pattern: RegExp): Range[] {
  const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT, (node) =>
    node.parentElement?.matches('.clock-time') ? NodeFilter.FILTER_SKIP : NodeFilter.FILTER_ACCEPT,
  )
  const pieces: { node: Node; start: number }[] = []
  let text = ''
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    pieces.push({ node, start: text.length })
    text += node.nodeValue
  }
  let at = 0
  const placeOf = (offset: number): [Node, number] => {
    while ((pieces[at + 1]?.start ?? Infinity) <= offset) at++
    return [pieces[at]?.node ?? row, offset - (pieces[at]?.start ?? 0)]
  }
  return [...text.matchAll(pattern)].map(({ index, 0: match }) => {
    const range = new Range()
    range.setStart(...placeOf(index))
    range.setEnd(...placeOf(index + match.length))
    return range
  })
}

/** Returns the ranges of the current row, up to and including the current one. */
export function highlight(log: Element, pattern: RegExp, rowKey: string | undefined, nth: number): Range[] {
  const all = new Highlight()
  let upToCurrent: Range[] = []
  for (const row of log.querySelectorAll<HTMLElement>('.log-row')) {
    const ranges = rangesIn(row, pattern)
    for (const range of ranges) all.add(range)
    if (row.dataset.key === rowKey) upToCurrent = ranges.slice(0, nth + 1)
  }
  CSS.highlights.set('match', all).set('current-match', new Highlight(...upToCurrent.slice(-1)))
  return upToCurrent
}

export const clearHighlights = () => CSS.highlights.clear()

/** Scrolls whatever scrolls within its row. Returns how far down that row the range then lies. */
export function bringOut(range: Range): number {
  const element = range.startContainer.parentElement
  const below = (outer: Element) => range.getBoundingClientRect().top - outer.getBoundingClientRect().top
  const inner = element?.closest('.tool-result')
  if (inner) inner.scrollTop += below(inner) - inner.clientHeight / 2
  const row = element?.closest('.log-row')
  return row ? below(row) : 0
}
