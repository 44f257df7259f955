import { Plus } from 'lucide-react'
import { memo, useState, type MouseEvent } from 'react'
import { clip, plural } from '../../core/text'
import { Literal } from '../common/Literal'
import { Spoken } from '../common/Spoken'
import type { Token } from '../common/syntax/protocol'
import { useTokens } from '../common/syntax/useTokens'
import type { DiffActions } from './actions'
import { Cell, RowButton } from './Cell'
import type { Line } from './lines'
import { changedWords, type Stretch } from './words'

/** Laying out a line of a megabyte would stall the window, so a long one comes in steps. */
const FIRST_CHARACTERS = 1_000
const MORE_CHARACTERS = 10_000
const SIGN_WORDS = { ' ': undefined, '+': 'added', '-': 'removed' }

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

const LineText = memo(function LineText({ line }: { line: Line }) {
  const { text, code, indexInCode } = line
  const tokens = useTokens(code)?.[indexInCode] ?? []
  const [length, setLength] = useState(FIRST_CHARACTERS)
  if (text.length > FIRST_CHARACTERS)
    return (
      <>
        <Literal text={clip(text, length)} by="phrase" />{' '}
        {text.length > length && (
          <RowButton className="link" data-more repeats onClick={() => setLength(length + MORE_CHARACTERS)}>
            {plural(text.length - length + 1, 'more character')}
          </RowButton>
        )}
      </>
    )
  return piecesOf(text, tokens, changedWords(line)).map(({ text: piece, kind, isChanged }, index) => {
    const Tag = isChanged ? 'mark' : 'span'
    // Not every colour of the syntax can be read on a mark.
    return (
      <Tag key={index} data-token={isChanged ? undefined : kind}>
        <Literal text={piece} by="phrase" />
      </Tag>
    )
  })
})

interface Props {
  line: Line
  /** Set side by side. */
  side?: 'old' | 'new'
  actions: DiffActions
  isCursor: boolean
  isTinted?: boolean
}

export function LineCell({ line, side, actions, isCursor, isTinted }: Props) {
  const { sign, lacksNewline } = line
  const onMouseEnter = ({ buttons }: MouseEvent) => buttons === 1 && actions.extendTo(line)
  return (
    <Cell
      item={line}
      actions={actions}
      isCursor={isCursor}
      className="diff-line"
      data-sign={sign}
      aria-selected={isTinted}
    >
      <span className="diff-number" onMouseEnter={onMouseEnter}>
        {side ? line[side] : (line.new ?? line.old)}
      </span>
      <span className="diff-sign">
        <span aria-hidden>{sign === '-' ? '−' : sign}</span>
        <Spoken text={SIGN_WORDS[sign]} />
        <RowButton className="diff-add" aria-label="Comment" title="Comment (M)" onClick={() => actions.comment(line)}>
          <Plus size={12} strokeWidth={3} aria-hidden />
        </RowButton>
      </span>
      <code className="selectable">
        <LineText line={line} />
        {lacksNewline && <span className="chip">No newline at end of file</span>}
      </code>
    </Cell>
  )
}
