import { useEffect, useState } from 'react'
import type { ListSummary } from '../../core/tasks/unfinished'
import type { SessionHead } from '../../core/protocol/results'
import { ask } from '../state/host'

/** The newest are shown at once. The rest are needed only by the time that something has been typed. */
const FIRST_SCREEN = 30

export function useSessions(): SessionHead[] | undefined {
  const [sessions, setSessions] = useState<SessionHead[]>()
  useEffect(() => {
    const list = async () => {
      setSessions(await ask({ type: 'list-sessions', limit: FIRST_SCREEN }))
      setSessions(await ask({ type: 'list-sessions' }))
    }
    list().catch(() => setSessions((known) => known ?? []))
  }, [])
  return sessions
}

/** A summary can cost a whole transcript, so only those in view are asked for, one after another. */
export function useSummaries(sessionIds: string[]): Record<string, ListSummary | undefined> {
  const [summaries, setSummaries] = useState<Record<string, ListSummary | undefined>>({})
  const sessionId = sessionIds.find((id) => !(id in summaries))
  useEffect(() => {
    if (sessionId === undefined) return
    const keep = (summary: ListSummary | undefined) => setSummaries((known) => ({ ...known, [sessionId]: summary }))
    ask({ type: 'summarise-session', sessionId }).then(keep, () => keep(undefined))
  }, [sessionId])
  return summaries
}
