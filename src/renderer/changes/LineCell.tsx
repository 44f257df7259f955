import { Plus } from 'lucide-react'
import { memo, useState, type MouseEvent } from 'react'
import { clip, plural } from '../../core/text'
import { Literal } from '../common/Literal'
import { Spoken } from '../common/Spoken'
import { Coloured } from '../common/syntax/Coloured'
import { useTokens } from '../common/syntax/useTokens'
import { changedWords } from '../common/syntax/words'
import type { DiffActions } from './actions'
import { Cell, RowButton } from './Cell'
import type { Line } from './lines'

/** Laying out a line of a megabyte would stall the window, so a long one comes in steps. */
const FIRST_CHARACTERS = 1_000
const MORE_CHARACTERS = 10_000
const SIGN_WORDS = { ' ': undefined, '+': 'added', '-': 'removed' }

const LineText = memo(function LineText({ line }: { line: Line }) {
  const { text, code, indexInCode } = line
  const tokens = useTokens(code)?.[indexInCode]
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
  return <Coloured text={text} tokens={tokens} changed={changedWords(line)} />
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
