import { useEffect, useState } from 'react'
import { labelOf, requestsOf } from '../../core/agent/info'
import { summaryOf } from '../../core/requests/requests'
import { mainList, progressOf } from '../../core/tasks/progress'
import { runTitle } from '../runs/summary'
import { openRunOf } from '../runs/task-state'
import type { AgentProps } from './agent-props'

/** A list is made a task at a time, and nobody wants to hear each count. */
const GATHER_MS = 1_000

function newsOf({ info, lists }: AgentProps): string {
  const [request] = requestsOf(info)
  if (info.lastHeardAt !== undefined) return `${labelOf(info)} is out of reach`
  if (request) return summaryOf(request)
  if (info.problem) return info.problem.cause
  const { completed, total } = progressOf(mainList(lists)?.tasks ?? [])
  const tasks = total > 0 ? `, ${completed} of ${total} done` : ''
  const run = openRunOf(info)
  if (run) return `${run.needs ?? runTitle(run)}${tasks}`
  return `${labelOf(info)} ${info.status === 'needs-you' ? 'needs you' : `is ${info.status}`}${tasks}`
}

/** Tells a screen reader of changes in state once they have settled, and never of streamed text. */
export function Announcer(props: AgentProps) {
  const news = newsOf(props)
  const [said, say] = useState(news)
  useEffect(() => {
    const timer = setTimeout(() => say(news), GATHER_MS)
    return () => clearTimeout(timer)
  }, [news])
  return (
    <p className="visually-hidden" role="status">
      {said}
    </p>
  )
}
