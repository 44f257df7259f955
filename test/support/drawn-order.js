/** The characters of one line of text as they stand on screen, from left to right. */
export function drawnOrder(locator) {
  return locator.evaluate((element) => {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT)
    const placed = []
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      for (let index = 0; index < node.length; index++) {
        const range = new Range()
        range.setStart(node, index)
        range.setEnd(node, index + 1)
        placed.push({ character: node.data[index], left: range.getBoundingClientRect().left })
      }
    }
    return placed
      .sort((a, b) => a.left - b.left)
      .map(({ character }) => character)
      .join('')
  })
}
