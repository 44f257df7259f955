import { isolated } from '../../core/invisibles'
import { Bot } from 'lucide-react'
import type { Team } from '../../core/team/team'
import { Spoken } from '../common/Spoken'
import { TaskOwner } from '../team/OwnerBadge'
import type { HeadingRow, SubagentRow } from './tree-rows'

interface Props {
  id: string
  row: SubagentRow
  isSelected: boolean
  onSelect: () => void
  onJump: () => void
}

export function SubagentItem({ id, row: { subagent, count, depth }, isSelected, onSelect, onJump }: Props) {
  const { description, action = 'Starting' } = subagent
  return (
    <div
      id={id}
      className="task-item subagent-item"
      role="treeitem"
      aria-describedby={`${id}-action`}
      aria-level={depth + 1}
      aria-selected={isSelected}
      onClick={onSelect}
    >
      <div className="task-line">
        <Bot size={14} aria-hidden />
        <span className="task-title truncate" onClick={onJump}>
          Sub-agent: {isolated(description)}
        </span>
        <Spoken text="running" />
        {count && <span className="subagent-count">{count}</span>}
        <code id={`${id}-action`} className="muted truncate" title={action} aria-hidden>
          {action}
        </code>
      </div>
    </div>
  )
}

export function Heading({ row: { owner, text }, team }: { row: HeadingRow; team: Team | undefined }) {
  return (
    <p className="task-heading truncate">
      {owner && <TaskOwner name={owner} team={team} />} {text}
    </p>
  )
}
