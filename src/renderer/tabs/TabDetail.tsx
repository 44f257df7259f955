import { GitBranch } from 'lucide-react'
import { memo, useSyncExternalStore } from 'react'
import type { AgentState } from '../../core/protocol/state'
import { capitalised } from '../../core/text'
import { Spoken } from '../common/Spoken'
import { ticker } from '../common/ticker'
import { lookupIn, useAgent, useHostState } from '../state/host-state'
import { nowFor } from '../tasks/TaskTime'
import { isAtWork, lineOf, timeOf } from './tab-line'

/** The lines of all busy agents change together, once a second. To paint each change of each would hold up typing. */
const everySecond = ticker(1_000)
const everyFewSeconds = ticker(15_000)

function atAnyChange(listener: () => void): () => void {
  const stops = [useHostState.subscribe(listener), everyFewSeconds(listener)]
  return () => stops.forEach((stop) => stop())
}

export function Branch({ name }: { name: string }) {
  return (
    <span className="tab-branch" title={`Branch ${name}`}>
      <GitBranch size={11} role="img" aria-label="on branch" />
      <span className="truncate">{name}</span>
    </span>
  )
}

interface Props {
  agentId: string
  /** Its state, in a word. */
  status: string
  hidesBranch?: boolean
}

/** The second line of a tab in the sidebar. */
export const TabDetail = memo(function TabDetail({ agentId, status, hidesBranch }: Props) {
  const branch = useAgent(agentId, ({ info }) => (info.worker ? undefined : info.session?.branch))
  const subscribe = useAgent(agentId, isAtWork) ? everySecond : atAnyChange
  const reading = (read: (agent: AgentState) => string) => () => {
    const agent = useHostState.getState().agents[agentId]
    return agent ? read(agent) : ''
  }
  const words = useSyncExternalStore(
    subscribe,
    reading((agent) => lineOf(agent, lookupIn(useHostState.getState()))),
  )
  const time = useSyncExternalStore(
    subscribe,
    reading((agent) => timeOf(agent, nowFor(agentId))),
  )
  return (
    <span className="tab-detail">
      <span className="tab-doing truncate" title={words} aria-hidden={!words || undefined}>
        {words || capitalised(status)}
      </span>{' '}
      {branch && (hidesBranch ? <Spoken text={`on branch ${branch}`} /> : <Branch name={branch} />)}
      <time aria-hidden>{time}</time>
    </span>
  )
})
