import { useEffect, useState } from 'react'
import type { ListSummary } from '../../core/tasks/unfinished'
import type { SessionHead } from '../../core/protocol/results'
import { ask } from '../state/host'

/** The newest are shown at once. The rest are needed only once something has been typed, and years of them take seconds. */
const STAGES = [30, 1_000, undefined]

interface Sessions {
  heads: SessionHead[]
  isWhole: boolean
}

export function useSessions(): Sessions | undefined {
  const [sessions, setSessions] = useState<Sessions>()
  useEffect(() => {
    let isWanted = true
    const list = async () => {
      for (const limit of STAGES) {
        if (isWanted) setSessions({ heads: await ask({ type: 'list-sessions', limit }), isWhole: limit === undefined })
      }
    }
    list().catch(() => setSessions((known) => ({ heads: known?.heads ?? [], isWhole: true })))
    return () => void (isWanted = false)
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
