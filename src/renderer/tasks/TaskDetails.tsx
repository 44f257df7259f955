import type { ReactNode } from 'react'
import type { AgentInfo } from '../../core/agent/info'
import { taskScope } from '../../core/changes/scopes'
import { withoutDirectionControls } from '../../core/invisibles'
import { titleOf, type Task } from '../../core/tasks/model'
import { stateWord } from '../../core/tasks/standing'
import { timeSpent } from '../../core/tasks/timing'
import { compactNumber, pathWithin, withoutEscapeCodes } from '../../core/text'
import { useChangeFacts } from '../acts/useChangeFacts'
import { InParts } from '../common/Deferred'
import { Literal } from '../common/Literal'
import { runFacts } from '../runs/run-facts'
import { runTaskText } from '../runs/task-state'
import type { Placed } from './placed'
import { TaskTime } from './TaskTime'

const STALLED = 'stalled: marked in progress, but nothing that could work on it is running'

const named = (tasks: Task[]) => tasks.map((task) => `${task.id} ${titleOf(task)}`).join('\n')

export function TaskDetails({ id, info, placed }: { id?: string; info: AgentInfo; placed: Placed }) {
  const { standing, list, owner, inRun } = placed
  const { task, state, waitsFor, unblocks, missing } = standing
  const { tokens = 0, files = [] } = task.effort ?? {}
  const edited = files.length > 0 && <Literal text={files.map((file) => pathWithin(info.folder, file)).join('\n')} />
  const changes = useChangeFacts(info, taskScope(list.id, task.id))
  const changeFacts: [string, ReactNode][] = changes?.facts ?? [['Files edited', edited]]
  const facts: [string, ReactNode][] = [
    ...(inRun ? runFacts(inRun) : []),
    ['Description', withoutEscapeCodes(task.description ?? '')],
    ['Status', inRun ? runTaskText(inRun) : state === 'stalled' ? STALLED : stateWord(standing)],
    ['While active', withoutEscapeCodes(task.activeForm ?? '')],
    ['Owner', owner ?? (task.formerOwner && `none; it was ${task.formerOwner}`)],
    ['Priority', task.metadata?.priority === undefined && task.priority],
    ['Waits for', named(list.tasks.filter((other) => waitsFor.includes(other.id)))],
    ['Unblocks', named(list.tasks.filter((other) => unblocks.includes(other.id)))],
    ['Missing', missing.length > 0 && `${missing.join(', ')}: not in the list, so not blocking`],
    ['Duration', timeSpent(task, 0) !== undefined && <TaskTime tasks={[task]} />],
    ...changeFacts,
    ['Tokens', tokens > 0 && `${compactNumber(tokens)}, while it was its agent's only active task`],
    ...Object.entries(task.metadata ?? {}).map(([name, value]): [string, string] => [
      name,
      typeof value === 'string' ? value : JSON.stringify(value),
    ]),
  ]
  return (
    <dl id={id} className="task-details selectable" aria-busy={changes?.isReading}>
      {facts.map(
        ([name, value], index) =>
          value && (
            <div key={index}>
              <dt>{withoutDirectionControls(name)}</dt>
              <dd>{typeof value === 'string' ? <InParts text={value} draw={withoutDirectionControls} /> : value}</dd>
            </div>
          ),
      )}
    </dl>
  )
}
