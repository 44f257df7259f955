// A long text is laid out, and given its marks and colours, only where it comes into view.
import './deferred.css'
import { useCallback, useMemo, useState, type CSSProperties, type ReactNode } from 'react'
import { plainParts } from '../../core/log/plain-parts'
import { lineCountOf } from '../../core/text'

const CHARACTERS_IN_LINE = 100
/** The browser looks at each part in every frame, so only the groups that have been in view are cut into theirs. */
const PARTS_IN_GROUP = 25

/** A guess, for the scroll bar. */
export const linesTakenBy = (text: string) => Math.max(lineCountOf(text), Math.ceil(text.length / CHARACTERS_IN_LINE))

function Part({ text, isFirst, draw }: { text: string; isFirst: boolean; draw: () => ReactNode }) {
  // The first is in view from the start, and must not flicker.
  const [isDrawn, setDrawn] = useState(isFirst)
  const watch = useCallback((element: HTMLElement | null) => {
    const note = (event: Event) => (event as ContentVisibilityAutoStateChangeEvent).skipped || setDrawn(true)
    element?.addEventListener('contentvisibilityautostatechange', note)
  }, [])
  return (
    <span ref={watch} className="deferred" style={{ '--lines': linesTakenBy(text) } as CSSProperties}>
      {isDrawn ? draw() : text}
    </span>
  )
}

interface Props {
  /** Each stands in for its part until that is drawn, so that it can be found and selected. */
  texts: string[]
  draw: (index: number) => ReactNode
}

export function Deferred({ texts, draw }: Props) {
  if (texts.length === 1) return draw(0)
  return Array.from({ length: Math.ceil(texts.length / PARTS_IN_GROUP) }, (_, group) => {
    const first = group * PARTS_IN_GROUP
    const own = texts.slice(first, first + PARTS_IN_GROUP)
    const drawParts = () =>
      own.map((text, index) => (
        <Part key={index} text={text} isFirst={first + index === 0} draw={() => draw(first + index)} />
      ))
    const text = own.map((part) => part.replace(/\n$/, '')).join('\n')
    return <Part key={group} text={text} isFirst={group === 0} draw={drawParts} />
  })
}

/** Text of any length. `draw` is given one part at a time. */
export function InParts({ text, draw }: { text: string; draw: (part: string) => ReactNode }) {
  const parts = useMemo(() => plainParts(text), [text])
  return <Deferred texts={parts} draw={(index) => draw(parts[index] ?? '')} />
}
