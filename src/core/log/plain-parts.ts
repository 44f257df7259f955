// Cuts a long text into parts that are each quick to draw, so that only those in view need be.

/** No part is larger, so past either of these even one block is cut. */
export const MAX_LENGTH = 2_000
export const MAX_LINES = 40

/** Cuts a line that is too long for a part: after a space, if it has one late enough. */
export function piecesOf(line: string): string[] {
  const pieces: string[] = []
  let from = 0
  while (line.length - from > MAX_LENGTH) {
    const longest = line.slice(from, from + MAX_LENGTH).replace(/[\ud800-\udbff]$/, '')
    const afterSentence = longest.lastIndexOf('. ') + 2
    const afterSpace = longest.lastIndexOf(' ') + 1
    const length = [afterSentence, afterSpace].find((end) => end > MAX_LENGTH / 2) ?? longest.length
    pieces.push(line.slice(from, (from += length)))
  }
  return [...pieces, line.slice(from)]
}

export const isShort = (text: string) => text.length <= MAX_LENGTH && text.split('\n').length <= MAX_LINES

/** Plain text, in parts that give it back when they are joined. */
export function plainParts(text: string): string[] {
  const parts = ['']
  let lineCount = 0
  for (const line of isShort(text) ? [text] : text.split(/(?<=\n)/).flatMap(piecesOf)) {
    const last = parts.at(-1) ?? ''
    if (last === '' || (last.length + line.length <= MAX_LENGTH && lineCount++ < MAX_LINES))
      parts[parts.length - 1] = last + line
    else {
      parts.push(line)
      lineCount = 0
    }
  }
  return parts
}
