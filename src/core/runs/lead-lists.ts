// A lead's lists as they are shown: with the list that is run, and each worker's own list under its task.
import { memoised } from '../memoised'
import { TASKS_SOURCE, type Attendance, type Task, type TaskList } from '../tasks/model'
import { mainList } from '../tasks/progress'
import type { RunInfo } from './info'

export interface RunLists {
  /** The lead's own. */
  lists: TaskList[]
  key: string
  /** As the list's folder has them. */
  tasks: Task[] | undefined
  /** Of the lead's lists, the one that is run if it is known. */
  listId: string | undefined
  copiedFrom: string | undefined
  state: RunInfo['state']
  attendance: Attendance
  workers: { taskId: string; id: string; name: string; lists: TaskList[] }[]
}

/** The id of the list that is run, where the lead is not on it. */
export const standInId = (key: string) => `${key}#run`

const asEarlier = memoised((list: TaskList): TaskList => ({ ...list, current: false, working: false }))

function standIn({ lists, key, tasks = [], state, attendance }: RunLists): TaskList {
  return {
    ...{ id: standInId(key), key, source: TASKS_SOURCE, scope: 'namespace', namespaceId: key, tasks, attendance },
    ...{ linkedAgents: [], unseenIds: [], omitted: 0 },
    current: state !== 'ended',
    working: attendance.some(([, isAtWork]) => isAtWork),
    // Until the run has finished, this is the list that stands for the lead.
    revision: state === 'finished' ? 0 : Math.max(0, ...lists.map(({ revision }) => revision)) + 1,
  }
}

export function leadLists(run: RunLists): TaskList[] {
  const { lists, key, listId, copiedFrom, state, workers } = run
  const isReplaced = (list: TaskList) =>
    list.id === copiedFrom && list.current && (listId !== undefined || state !== 'ended')
  const ofWorkers = workers.flatMap(({ taskId, id, name, lists }): TaskList | [] => {
    const list = mainList(lists)
    if (!list?.tasks.length) return []
    const parent = { listId: listId ?? standInId(key), taskId }
    return { ...list, id: `${id}/${list.id}`, subagent: { callId: id, description: name }, parent }
  })
  return [
    ...lists.map((list) => (isReplaced(list) ? asEarlier(list) : list)),
    ...(listId ? [] : [standIn(run)]),
    ...ofWorkers,
  ]
}
