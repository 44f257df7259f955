// Cuts a broken array into its objects, so that a fault in one costs only that one.

export interface Piece {
  line: number
  text: string
}

/** A string that is not closed ends with its line. To search on for its end from each quote would take quadratic time. */
const LANDMARK = /"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|\/\/.*|\/\*[^]*?(?:\*\/|$)|[{}[\]:,\n]/g

/** Empty unless the text is one array. */
export function objectsOfArray(text: string): Piece[] {
  const pieces: Piece[] = []
  const open: string[] = []
  let [line, previous] = [1, '']
  let piece: { line: number; start: number } | undefined
  const endPiece = (end?: number) => {
    if (piece) pieces.push({ line: piece.line, text: text.slice(piece.start, end) })
    piece = undefined
  }
  for (const { 0: mark, index } of text.matchAll(LANDMARK)) {
    line += mark.split('\n').length - 1
    if (mark === '\n' || mark.startsWith('/')) continue
    if (open.length === 0 && (previous !== '' || mark !== '[')) return []
    // An object that stands where a key should is the next element, after one that lost its `}`.
    if (mark === '{' && (open.length === 1 || (open.length === 2 && piece && previous !== ':'))) {
      endPiece(index)
      piece = { line, start: index }
      open.length = 1
    }
    if (mark === '{' || mark === '[') open.push(mark)
    else if (mark === ']' || (mark === '}' && open.length > 1)) open.pop()
    if (open.length === 1) endPiece(index + 1)
    previous = mark
  }
  endPiece()
  return pieces
}
