import type { ReactNode } from 'react'
import { taskScope } from '../../core/changes/scopes'
import { isolated } from '../../core/invisibles'
import { titleOf } from '../../core/tasks/model'
import { stateWord, type Standing } from '../../core/tasks/standing'
import { plural } from '../../core/text'
import { useAgentId } from '../agent/agent-id'
import { showChanges } from '../changes/show'
import { Counts } from '../common/Counts'
import { StateIcon } from '../common/StateIcon'
import { useAgent } from '../state/host-state'
import { TaskTime } from '../tasks/TaskTime'

interface Props {
  listId: string
  standing: Standing
  children: ReactNode
}

/** Where the work on a task begins. */
export function TaskMark({ listId, standing, children }: Props) {
  const { task, state, rollUp } = standing
  const agentId = useAgentId()
  const scope = taskScope(listId, task.id)
  const changes = useAgent(agentId, ({ info }) => info.review?.scopes[scope])
  return (
    <div className="task-mark">
      <StateIcon state={state} />
      <h2 className="truncate" title={`${isolated(titleOf(task))}: ${stateWord(standing)}`}>
        {titleOf(task)}
      </h2>
      {!rollUp && <TaskTime tasks={[task]} prefix="· " />}
      <hr />
      {children}
      {changes && changes.files > 0 && (
        <button title="Show its changes" onClick={() => showChanges(agentId, scope)}>
          {plural(changes.files, 'file')} <Counts {...changes} />
        </button>
      )}
    </div>
  )
}
