/** What a screen reader says of each element, with a comma between its parts. It runs in the page, so it stands alone. */
export function spokenNames(elements) {
  const ownText = ({ childNodes }) =>
    [...childNodes]
      .map((node) => (node.nodeType === 3 ? node.data : ''))
      .join('')
      .trim()
  const isSpoken = (part) => !part.closest('[aria-hidden=true]')
  return elements.map((element) =>
    [...element.querySelectorAll('*')].filter(isSpoken).map(ownText).filter(Boolean).join(', '),
  )
}
