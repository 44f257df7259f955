import { useMemo } from 'react'
import type { AgentInfo } from '../../core/agent/info'
import { holdupsOf } from '../../core/steering/holdups'
import type { TaskList } from '../../core/tasks/model'
import { StateIcon } from '../common/StateIcon'

const ICONS = {
  permission: 'needs-you',
  run: 'needs-you',
  'owner-gone': 'left',
  cycle: 'cycle',
  missing: 'missing',
  unclaimed: 'ready',
  'turn-ended': 'stalled',
} as const

export function Holdups({ info, list }: { info: AgentInfo; list: TaskList | undefined }) {
  const holdups = useMemo(() => holdupsOf(info, list), [info, list])
  if (holdups.length === 0) return null
  return (
    <ul className="holdups selectable" aria-label="Why work is held up" tabIndex={holdups.length > 1 ? 0 : undefined}>
      {holdups.map(({ kind, text }, index) => (
        <li key={index} title={text}>
          <StateIcon state={ICONS[kind]} />
          <span className="truncate">{text}</span>
        </li>
      ))}
    </ul>
  )
}
