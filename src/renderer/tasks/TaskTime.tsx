import { useSyncExternalStore } from 'react'
import type { Task } from '../../core/tasks/model'
import { timeSpent } from '../../core/tasks/timing'
import { formatDuration } from '../../core/text'
import { useAgentId } from '../agent/agent-id'
import { ticker } from '../common/ticker'
import { useHostState } from '../state/host-state'

/** One clock for all, so that the same task never shows two times. */
const onTick = ticker(250)

/** The time by the clock of the agent's machine. While its host is out of reach, that stands still. */
export function nowFor(agentId: string): number {
  const { agents, machines } = useHostState.getState()
  const { machine = '', lastHeardAt = Date.now() } = agents[agentId]?.info ?? {}
  return lastHeardAt + (machines?.[machine]?.clockLead ?? 0)
}

const never = () => () => {}

/** The time, to the second. It moves on only while `isCounting`. */
export function useNow(isCounting: boolean): number {
  const agentId = useAgentId()
  return useSyncExternalStore(isCounting ? onTick : never, () => Math.ceil(nowFor(agentId) / 1000) * 1000)
}

function totalTime(tasks: Task[], now: number): string | undefined {
  const times = tasks.flatMap((task) => timeSpent(task, now) ?? [])
  return times.length > 0 ? formatDuration(times.reduce((sum, time) => sum + time)) : undefined
}

interface Props {
  tasks: Task[]
  prefix?: string
  /** For use within a control, whose name would otherwise be read out at every second. */
  isSilent?: boolean
}

/** The time worked on these tasks. An unknown time stays blank. */
export function TaskTime({ tasks, prefix, isSilent }: Props) {
  const isCounting = tasks.some(({ runningSince }) => runningSince !== undefined)
  const agentId = useAgentId()
  const time = useSyncExternalStore(isCounting ? onTick : never, () => totalTime(tasks, nowFor(agentId)))
  return (
    time && (
      <time aria-hidden={isSilent}>
        {prefix}
        {time}
      </time>
    )
  )
}
