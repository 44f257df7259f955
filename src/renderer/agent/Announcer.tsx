import { summaryOf } from '../../core/conversation/requests'
import { mainList, progressOf } from '../../core/tasks/progress'
import type { AgentProps } from './agent-props'

function newsOf({ info, lists }: AgentProps): string {
  const [request] = info.requests
  if (request) return summaryOf(request)
  if (info.problem) return info.problem.cause
  const { completed, total } = progressOf(mainList(lists)?.tasks ?? [])
  const tasks = total > 0 ? `, ${completed} of ${total} done` : ''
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
