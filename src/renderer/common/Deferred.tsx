// A long text is laid out, and given its marks and colours, only where it comes into view.
import './deferred.css'
import { useCallback, useMemo, useState, type CSSProperties, type ReactNode } from 'react'
import { plainParts } from '../../core/log/parts'
import { lineCountOf } from '../../core/text'

const CHARACTERS_IN_LINE = 100

/** A guess, for the scroll bar. */
export const linesTakenBy = (text: string) => Math.max(lineCountOf(text), Math.ceil(text.length / CHARACTERS_IN_LINE))

interface Props {
  /** Stands in until then, so that it can be found and selected. */
  text: string
  /** The first of several is in view from the start, and must not flicker. */
  isFirst: boolean
  children: () => ReactNode
}

export function Deferred({ text, isFirst, children }: Props) {
  const [isDrawn, setDrawn] = useState(isFirst)
  const watch = useCallback((element: HTMLElement | null) => {
    const draw = (event: Event) => (event as ContentVisibilityAutoStateChangeEvent).skipped || setDrawn(true)
    element?.addEventListener('contentvisibilityautostatechange', draw)
  }, [])
  return (
    <span ref={watch} className="deferred" style={{ '--lines': linesTakenBy(text) } as CSSProperties}>
      {isDrawn ? children() : text}
    </span>
  )
}

/** Text of any length. `draw` is given one part at a time. */
export function InParts({ text, draw }: { text: string; draw: (part: string) => ReactNode }) {
  const parts = useMemo(() => plainParts(text), [text])
  if (parts.length === 1) return draw(text)
  return parts.map((part, index) => (
    <Deferred key={index} text={part} isFirst={index === 0}>
      {() => draw(part)}
    </Deferred>
  ))
}
