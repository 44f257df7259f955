import type { AgentInfo } from '../../core/agent/info'
import { TASKS_SOURCE, titleOf } from '../../core/tasks/model'
import { changesOf } from '../acts/task-changes'
import { Counts } from '../common/Counts'
import { Spoken } from '../common/Spoken'
import { StateIcon } from '../common/StateIcon'
import { dollars } from '../runs/summary'
import { shownState, shownText } from '../runs/task-state'
import type { Placed } from '../tasks/placed'
import { TaskTime } from '../tasks/TaskTime'
import { TaskOwner } from '../team/OwnerBadge'
import { NODE, type Point } from './layout'

interface Props {
  id?: string
  info: AgentInfo
  placed: Placed
  corner: Point
  isSelected: boolean
  isInChain: boolean
  isDimmed: boolean
  onSelect: () => void
  onJump: () => void
}

export function GraphNode({ id, info, placed, corner, isSelected, isInChain, isDimmed, onSelect, onJump }: Props) {
  const { standing, list, owner, inRun } = placed
  const { task } = standing
  const state = shownState(placed)
  const isAsking =
    state === 'active' && info.team?.members.some((member) => member.name === owner && member.state === 'needs-you')
  const note = isAsking ? 'needs permission' : state === 'ready' && !owner ? 'ready, unclaimed' : shownText(placed)
  const showsTime =
    !isAsking && (state === 'active' || state === 'completed') && (task.workedMs ?? task.runningSince) !== undefined
  const tally = inRun && info.review && changesOf(info.review, list.id, standing)?.tally
  return (
    <div
      id={id}
      className="graph-node"
      role="option"
      aria-selected={isSelected}
      data-state={isAsking ? 'needs-you' : state}
      data-chain={isInChain || undefined}
      data-dimmed={isDimmed || undefined}
      style={{ left: corner.x, top: corner.y, ...NODE }}
      onClick={onSelect}
    >
      <div>
        <StateIcon state={isAsking ? 'needs-you' : state} />
        {list.source === TASKS_SOURCE && (
          <span className="task-id" aria-hidden>
            {task.id}
          </span>
        )}
        <span className="task-title truncate" title={titleOf(task)} onClick={onJump}>
          {titleOf(task)}
        </span>
      </div>
      <div>
        {inRun ? <Spoken text={owner} /> : owner && <TaskOwner name={owner} team={info.team} />}
        {inRun?.costUsd !== undefined && (
          <span className="graph-figure" aria-hidden>
            {dollars(inRun.costUsd)}
          </span>
        )}
        {tally && (
          <span className="graph-figure" aria-hidden>
            <Counts {...tally} />
          </span>
        )}
        <span className="graph-note truncate" title={inRun?.why ?? note}>
          {showsTime ? <TaskTime tasks={[task]} isSilent /> : note}
        </span>
        <Spoken text={showsTime && note} />
        <Spoken text={isInChain && 'on the longest open chain'} />
      </div>
    </div>
  )
}
