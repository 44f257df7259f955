import { ChevronRight, Info } from 'lucide-react'
import { memo, type MouseEvent } from 'react'
import { taskScope } from '../../core/changes/scopes'
import { leavesUnder } from '../../core/tasks/hierarchy'
import { estimateOf, TASKS_SOURCE, titleOf } from '../../core/tasks/model'
import { fraction } from '../../core/tasks/progress'
import { idList } from '../../core/tasks/standing'
import type { AgentInfo } from '../../core/agent/info'
import { changesOf } from '../acts/task-changes'
import { TaskChangesNote } from '../acts/TaskChangesNote'
import { showChanges } from '../changes/show'
import { Spoken } from '../common/Spoken'
import { StateIcon } from '../common/StateIcon'
import { dollars } from '../runs/summary'
import { shownState, shownText } from '../runs/task-state'
import { TaskOwner } from '../team/OwnerBadge'
import { TaskDetails } from './TaskDetails'
import { TaskTime } from './TaskTime'
import type { TaskRow } from './tree-rows'

export type RowAct = 'select' | 'jump' | 'toggleDetails' | 'toggleChildren'

interface Props {
  id: string
  info: AgentInfo
  row: TaskRow
  isSelected: boolean
  /** Whether the selected task depends on this one, or the other way round. */
  inChain?: 'before' | 'after'
  showsDetails: boolean
  /** The same function at every drawing, so that only the rows that change are drawn again. */
  onAct: (act: RowAct, row: TaskRow) => void
}

export const TaskItem = memo(function TaskItem({ id, info, row, isSelected, inChain, showsDetails, onAct }: Props) {
  const { standing, list, depth, isExpanded, inRun } = row
  // The heading above a sub-agent's own list names it already.
  const owner = list.subagent ? standing.task.owner : row.owner
  const { task, rollUp } = standing
  const [state, stateText] = [shownState(row), shownText(row)]
  const count = rollUp && fraction(rollUp)
  const unblocks = !inRun && standing.unblocks.length > 0 && `unblocks ${idList(standing.unblocks)}`
  // Most sources give every task medium priority, so that says nothing.
  const priority = task.priority && task.priority !== 'medium' ? `${task.priority} priority` : undefined
  const estimate = estimateOf(task)
  const changes = info.review && changesOf(info.review, list.id, standing)
  const describedBy = [changes && `${id}-changes`, showsDetails && `${id}-details`].filter(Boolean).join(' ')
  const onSelect = () => onAct('select', row)
  const selectAnd = (act: () => void) => (event: MouseEvent) => {
    event.stopPropagation()
    onSelect()
    act()
  }

  return (
    <div
      id={id}
      className="task-item"
      role="treeitem"
      aria-describedby={describedBy || undefined}
      aria-level={depth + 1}
      aria-selected={isSelected}
      aria-expanded={isExpanded}
      data-state={state}
      data-chain={inChain}
      onClick={onSelect}
    >
      <div className="task-line">
        <StateIcon state={state} />
        {/* Only the Task tools have ids that the agent knows. */}
        {list.source === TASKS_SOURCE && (
          <span className="task-id" aria-hidden>
            {task.id}
          </span>
        )}
        <span className="task-text">
          <span className="task-title" onClick={selectAnd(() => onAct('jump', row))}>
            {titleOf(task)}
          </span>
          {isExpanded !== undefined && (
            <ChevronRight
              className="task-twisty"
              size={14}
              aria-hidden
              onClick={selectAnd(() => onAct('toggleChildren', row))}
            />
          )}
        </span>
        <span
          className="task-details-button"
          title="Details"
          aria-hidden
          onClick={selectAnd(() => onAct('toggleDetails', row))}
        >
          <Info size={14} />
        </span>
        <span className="task-notes">
          {/* In the order in which they are read out. The style sheet puts the state last. */}
          {/* A worker is named after its task, so its badge would say nothing. */}
          {inRun ? <Spoken text={owner} /> : owner && <TaskOwner name={owner} team={info.team} />}
          <Spoken text={count && stateText} />
          <span className="task-state truncate" title={inRun?.why ?? inRun?.detail}>
            {count ?? stateText}
          </span>
          {unblocks && <span className="task-unblocks truncate">{unblocks}</span>}
          {priority && (
            <span className="chip truncate" title={priority} aria-hidden>
              {task.priority}
            </span>
          )}
          <Spoken text={priority} />
          {estimate && <span className="truncate">{estimate}</span>}
          {changes && (
            <TaskChangesNote
              id={`${id}-changes`}
              changes={changes}
              onOpen={selectAnd(() => showChanges(info.id, rollUp ? undefined : taskScope(list.id, task.id)))}
            />
          )}
          {inRun?.costUsd !== undefined && (
            <span className="task-cost" aria-hidden>
              {dollars(inRun.costUsd)}
            </span>
          )}
          <TaskTime tasks={leavesUnder(standing)} isSilent />
        </span>
      </div>
      {/* Screen readers get the details as the row's description, so keep them out of its name. */}
      {showsDetails && (
        <div aria-hidden>
          <TaskDetails id={`${id}-details`} info={info} placed={row} />
        </div>
      )}
    </div>
  )
})
