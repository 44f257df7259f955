import './runs.css'
import { GitBranch } from 'lucide-react'
import type { RunInfo } from '../../core/runs/info'
import { Literal } from '../common/Literal'
import { weekdayAndTime } from '../common/reset-time'
import { StateIcon } from '../common/StateIcon'
import { KeyButton } from './KeyButton'
import type { BarAction } from './overlay-actions'
import { allCounts, dollars, runIcon, runTitle } from './summary'

function noteOn({ why, resumesAt }: RunInfo): string {
  const time = weekdayAndTime(resumesAt)
  return [why, time && `It goes on by itself on ${time}.`].filter(Boolean).join(' ')
}

export function RunBar({ run, actions }: { run: RunInfo; actions: BarAction[] }) {
  const { branch, parallel, limitUsd } = run.options
  const [counts, note] = [allCounts(run), noteOn(run)]
  return (
    <section className="run-bar" aria-label="Run">
      <div className="run-facts">
        <p>
          <StateIcon state={runIcon(run)} />
          <strong>{runTitle(run)}</strong>{' '}
          <span className="muted truncate" title={counts}>
            {counts}
          </span>
        </p>
        <p className="run-setup muted">
          <GitBranch size={14} role="img" aria-label="Branch" />
          <span className="truncate selectable" title={branch}>
            <Literal text={branch} />
          </span>{' '}
          {run.state !== 'finished' && <span>{parallel} at once</span>}{' '}
          <span title="What its workers have cost up to the end of their last turns, as Claude Code estimates it">
            {dollars(run.costUsd)}
            {limitUsd !== undefined && ` of ${dollars(limitUsd)}`}
          </span>
        </p>
      </div>
      <div className="run-buttons">
        {actions.map((action) => (
          <KeyButton key={action.key} action={action} />
        ))}
      </div>
      {note && <p className="run-why selectable">{note}</p>}
    </section>
  )
}

/** Over the diff of a task that waits for review. */
export function HeldBar({ taskId, merge }: { taskId: string; merge: BarAction }) {
  return (
    <section className="run-bar" aria-label="Held for review">
      <div className="run-facts">
        <p>
          <StateIcon state="needs-you" />
          <span className="truncate">Task {taskId} waits for your review.</span>
        </p>
      </div>
      <KeyButton action={merge} />
    </section>
  )
}
