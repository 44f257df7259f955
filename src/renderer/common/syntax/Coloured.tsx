import { Literal } from '../Literal'
import type { Token } from './protocol'
import type { Stretch } from './words'

/** Cuts a line wherever its colour changes, or a changed stretch begins or ends. */
function piecesOf(text: string, tokens: Token[], changed: Stretch[]) {
  let end = 0
  const coloured = tokens.map(({ length, kind }) => ({ kind, end: (end += length) }))
  const cuts = [...new Set([0, ...coloured.map((token) => token.end), ...changed.flat(), text.length])].sort(
    (a, b) => a - b,
  )
  return cuts.slice(0, -1).map((start, index) => ({
    text: text.slice(start, cuts[index + 1]),
    kind: coloured.find((token) => token.end > start)?.kind,
    isChanged: changed.some(([from, to]) => from <= start && start < to),
  }))
}

interface Props {
  text: string
  tokens?: Token[]
  changed?: Stretch[]
}

/** A line of code, with its syntax and its changed words. */
export function Coloured({ text, tokens = [], changed = [] }: Props) {
  return piecesOf(text, tokens, changed).map(({ text: piece, kind, isChanged }, index) => {
    const Tag = isChanged ? 'mark' : 'span'
    // Not every colour of the syntax can be read on a mark.
    return (
      <Tag key={index} data-token={isChanged ? undefined : kind}>
        <Literal text={piece} by="phrase" />
      </Tag>
    )
  })
}
