import { useEffect, useState } from 'react'
import { THIS_MACHINE } from '../../core/protocol/links'
import type { SessionHead } from '../../core/protocol/results'
import type { ListSummary } from '../../core/tasks/unfinished'
import { ask } from '../state/host'
import { useHostState } from '../state/host-state'

/** The newest are shown at once. The rest are needed only once something has been typed, and years of them take seconds. */
const STAGES = [30, 1_000, undefined]

export type Session = SessionHead & { machine: string }

interface Sessions {
  /** Newest first. */
  heads: Session[]
  /** Whether this machine has told all. Another adds its own whenever it answers, and holds nothing up. */
  isWhole: boolean
}

/** The sessions of this machine, and of every other that is connected. */
export function useSessions(): Sessions | undefined {
  const [sessions, setSessions] = useState<Sessions>()
  useEffect(() => {
    let isWanted = true
    const list = async (machine: string) => {
      for (const limit of STAGES) {
        const told = await ask({ type: 'list-sessions', machine, limit }).catch(() => [])
        if (!isWanted) return
        setSessions((known) => ({
          heads: [
            ...(known?.heads.filter((head) => head.machine !== machine) ?? []),
            ...told.map((head) => ({ ...head, machine })),
          ].sort((a, b) => b.changedAt - a.changedAt),
          isWhole: machine === THIS_MACHINE ? limit === undefined : (known?.isWhole ?? false),
        }))
      }
    }
    const { machines = {} } = useHostState.getState()
    const connected = Object.keys(machines).filter((name) => machines[name]?.reach.state === 'connected')
    for (const machine of new Set([THIS_MACHINE, ...connected])) void list(machine)
    return () => void (isWanted = false)
  }, [])
  return sessions
}

export const sessionKey = ({ id, machine }: Session) => (machine ? `${id} ${machine}` : id)

/** A summary can cost a whole transcript, so only those in view are asked for, one after another, this machine's first. */
export function useSummaries(sessions: Session[]): Record<string, ListSummary | undefined> {
  const [summaries, setSummaries] = useState<Record<string, ListSummary | undefined>>({})
  const unknown = sessions.filter((session) => !(sessionKey(session) in summaries))
  const next = unknown.find(({ machine }) => machine === THIS_MACHINE) ?? unknown[0]
  const { id: sessionId, machine } = next ?? {}
  const key = next && sessionKey(next)
  useEffect(() => {
    if (sessionId === undefined || key === undefined) return
    const keep = (summary: ListSummary | undefined) => setSummaries((known) => ({ ...known, [key]: summary }))
    ask({ type: 'summarise-session', machine, sessionId }).then(keep, () => keep(undefined))
  }, [key, machine, sessionId])
  return summaries
}
