// A long text is laid out, and given its marks and colours, only where it comes into view.
import './deferred.css'
import { useCallback, useMemo, useState, type CSSProperties, type ReactNode } from 'react'
import { plainParts } from '../../core/log/plain-parts'
import { memoised } from '../../core/memoised'
import { lineCountOf } from '../../core/text'
import { useUi } from '../state/ui'

const CHARACTERS_IN_LINE = 100
/** The browser looks at each part in every frame, so only the groups in view are cut into theirs. */
const PARTS_IN_GROUP = 25
/** Even to put more lines than this in the page is slow, so they stand in only for a search. */
const MAX_LINES_STANDING_IN = 10_000

/** A part is drawn a little before it comes into view. */
const NEAR = { rootMargin: '200px', scrollMargin: '200px' }

/** A guess, for the scroll bar. */
export const linesTakenBy = (text: string) => Math.max(lineCountOf(text), Math.ceil(text.length / CHARACTERS_IN_LINE))

const linesOfEach = memoised((texts: string[]) => texts.map(linesTakenBy))
const sum = (counts: number[]) => counts.reduce((total, count) => total + count, 0)

interface PartProps {
  lines: number
  /** It is in view from the start, and must not flicker. */
  isFirst: boolean
  standIn?: string
  draw: () => ReactNode
}

function Part({ lines, isFirst, standIn, draw }: PartProps) {
  const [isInView, setInView] = useState(false)
  const watch = useCallback((element: HTMLElement) => {
    // To draw a part anew would end a selection in it.
    const isSelected = () => getSelection()?.containsNode(element, true) === true
    const note = (entries: IntersectionObserverEntry[]) => {
      const isNear = entries.at(-1)?.isIntersecting === true
      setInView((was) => isNear || (was && isSelected()))
    }
    const observer = new IntersectionObserver(note, NEAR)
    observer.observe(element)
    return () => observer.disconnect()
  }, [])
  return (
    <span ref={watch} className="deferred" style={{ '--lines': lines } as CSSProperties}>
      {isFirst || isInView ? draw() : standIn}
    </span>
  )
}

interface Props {
  /** Each stands in for its part until that is drawn, so that it can be found and selected. */
  texts: string[]
  draw: (index: number) => ReactNode
}

function Groups({ texts, draw }: Props) {
  const lines = linesOfEach(texts)
  const standsIn = useUi((ui) => ui.findingId !== undefined) || sum(lines) <= MAX_LINES_STANDING_IN
  return Array.from({ length: Math.ceil(texts.length / PARTS_IN_GROUP) }, (_, group) => {
    const range = [group * PARTS_IN_GROUP, (group + 1) * PARTS_IN_GROUP] as const
    const drawParts = () =>
      texts.slice(...range).map((text, place) => {
        const index = range[0] + place
        return (
          <Part key={index} lines={lines[index] ?? 1} isFirst={index === 0} standIn={text} draw={() => draw(index)} />
        )
      })
    const standIn = standsIn
      ? texts
          .slice(...range)
          .map((text) => text.replace(/\n$/, ''))
          .join('\n')
      : undefined
    return (
      <Part key={group} lines={sum(lines.slice(...range))} isFirst={group === 0} standIn={standIn} draw={drawParts} />
    )
  })
}

export const Deferred = ({ texts, draw }: Props) =>
  texts.length === 1 ? draw(0) : <Groups texts={texts} draw={draw} />

/** Text of any length. `draw` is given one part at a time. */
export function InParts({ text, draw }: { text: string; draw: (part: string) => ReactNode }) {
  const parts = useMemo(() => plainParts(text), [text])
  return <Deferred texts={parts} draw={(index) => draw(parts[index] ?? '')} />
}
