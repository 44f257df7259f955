import './literal.css'
import { Fragment, type ReactNode } from 'react'
import { markOf, splitAtInvisibles, splitAtRightToLeft, withMarks, type RunLength } from '../../core/invisibles'

/** More elements than this in one text would stall the window. Its marks are then plain text. */
const MAX_PARTS = 2_000

/** Right-to-left runs read properly, but stay in their places: `cp א ב` must not show its arguments swapped. */
function inWrittenOrder(text: string, by: RunLength): ReactNode {
  const parts = splitAtRightToLeft(text, by)
  return parts.length === 1 ? text : parts.map((part, index) => (index % 2 ? <bdi key={index}>{part}</bdi> : part))
}

interface Props {
  text: string
  /** `word` where a space parts two arguments. `phrase` where the text may hold sentences. */
  by?: RunLength
}

/** A command, a path or code, with every character visible and in its place. */
export function Literal({ text, by = 'word' }: Props) {
  const parts = splitAtInvisibles(text)
  if (parts.length > MAX_PARTS) return inWrittenOrder(withMarks(text), by)
  return parts.map((part, index) =>
    index % 2 ? (
      <span key={index} className="invisible-mark" title="An invisible character">
        {markOf(part)}
      </span>
    ) : (
      <Fragment key={index}>{inWrittenOrder(part, by)}</Fragment>
    ),
  )
}
