import { titleOf, type Task, type TaskList } from '../../core/tasks/model'
import { stateWord, type Standing } from '../../core/tasks/standing'

const STALLED = 'stalled: marked in progress, but nothing is running'

const named = (tasks: Task[]) => tasks.map((task) => `${task.id} ${titleOf(task)}`).join('\n')

export function TaskDetails({ id, standing, list }: { id: string; standing: Standing; list: TaskList }) {
  const { task, state, waitsFor, unblocks, missing } = standing
  const facts = [
    ['Description', task.description],
    ['Status', state === 'stalled' ? STALLED : stateWord(standing)],
    ['While active', task.activeForm],
    ['Owner', task.owner],
    ['Waits for', named(list.tasks.filter((other) => waitsFor.includes(other.id)))],
    ['Unblocks', named(list.tasks.filter((other) => unblocks.includes(other.id)))],
    ['Missing', missing.length > 0 ? `${missing.join(', ')}: not in the list, so not blocking` : ''],
    ...Object.entries(task.metadata ?? {}).map(([name, value]) => [
      name,
      typeof value === 'string' ? value : JSON.stringify(value),
    ]),
  ].filter(([, value]) => value)

  return (
    <dl id={id} className="task-details selectable">
      {facts.map(([name, value], index) => (
        <div key={index}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  )
}
