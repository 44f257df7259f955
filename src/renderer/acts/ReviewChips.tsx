import './review-chips.css'
import type { MouseEvent } from 'react'
import type { AgentInfo } from '../../core/agent/info'
import { EVERYTHING } from '../../core/changes/scopes'
import { plural } from '../../core/text'
import { showChanges } from '../changes/show'
import { tooltipOf } from '../commands/bindings'
import { COMMANDS } from '../commands/commands'
import { Counts } from '../common/Counts'

/** The strip's part about changes. */
export function ReviewChips({ info: { id, review } }: { info: AgentInfo }) {
  if (!review) return null
  const { awaiting, untold } = review
  const all = review.scopes[EVERYTHING]
  const opening = (scope?: string) => (event: MouseEvent) => {
    // Any other click on the strip shows or hides the tasks.
    event.stopPropagation()
    showChanges(id, scope)
  }
  const toBeTold = `The agent is told of ${plural(untold, 'undo')} with your next message`
  return (
    <>
      {untold > 0 && (
        <span className="muted truncate strip-untold" title={toBeTold}>
          {toBeTold}
        </span>
      )}
      {awaiting > 0 && (
        <button className="link strip-awaiting" onClick={opening()}>
          {plural(awaiting, 'task awaits', 'tasks await')} review
        </button>
      )}
      {all && all.files > 0 && (
        <button className="chip strip-changes" title={tooltipOf(COMMANDS.changes)} onClick={opening(EVERYTHING)}>
          {plural(all.files, 'file')} <Counts added={all.added} removed={all.removed} />
        </button>
      )}
    </>
  )
}
