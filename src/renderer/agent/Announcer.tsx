import { summaryOf } from '../../core/conversation/requests'
import { fraction, mainList, progressOf } from '../../core/tasks/progress'
import type { AgentProps } from './agent-props'

function newsOf({ info, lists }: AgentProps): string {
  const [request] = info.requests
  if (request) return summaryOf(request)
  if (info.problem) return info.problem.cause
  const progress = progressOf(mainList(lists)?.tasks ?? [])
  const tasks = progress.total > 0 ? `, ${fraction(progress).replace('/', ' of ')} done` : ''
  return `${info.name} is ${info.status}${tasks}`
}

/** The one live region. It tells a screen reader of changes in state, and never of streamed text. */
export function Announcer(props: AgentProps) {
  return (
    <p className="visually-hidden" role="status">
      {newsOf(props)}
    </p>
  )
}
