import { useEffect, useState } from 'react'
import type { ListSummary, SessionHead } from '../../core/api'
import { ask } from '../state/host'

export function useSessions(): SessionHead[] | undefined {
  const [sessions, setSessions] = useState<SessionHead[]>()
  useEffect(() => void ask({ type: 'list-sessions' }).then(setSessions, () => setSessions([])), [])
  return sessions
}

/** A summary can cost a whole transcript, so only those in view are asked for, one after another. */
export function useSummaries(sessionIds: string[]): Record<string, ListSummary | null> {
  const [summaries, setSummaries] = useState<Record<string, ListSummary | null>>({})
  const sessionId = sessionIds.find((id) => !(id in summaries))
  useEffect(() => {
    if (sessionId === undefined) return
    const keep = (summary: ListSummary | null) => setSummaries((known) => ({ ...known, [sessionId]: summary }))
    ask({ type: 'summarise-session', sessionId }).then(keep, () => keep(null))
  }, [sessionId])
  return summaries
}
