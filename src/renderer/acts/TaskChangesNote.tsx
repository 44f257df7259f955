import './task-changes.css'
import type { MouseEvent } from 'react'
import { plural } from '../../core/text'
import { Counts } from '../common/Counts'
import type { TaskChanges } from './task-changes'

interface Props {
  id: string
  changes: TaskChanges
  onOpen: (event: MouseEvent) => void
}

/** The counts move while a task runs, so screen readers get them as the row's description and not in its name. */
export function TaskChangesNote({ id, changes: { tally, words }, onOpen }: Props) {
  const text = [...words, tally?.files !== undefined && plural(tally.files, 'file')].filter(Boolean).join(' · ')
  return (
    <span id={id} className="task-changes" title="Show its changes" aria-hidden onClick={onOpen}>
      <span className="truncate">{text}</span> {tally && <Counts {...tally} />}
    </span>
  )
}
