// A task's file keeps the name that its owner had when it was assigned, though a tab can be renamed since.
import { memoised } from '../memoised'
import { TASKS_SOURCE, type Task, type TaskList } from '../tasks/model'

export type Renames = [former: string, now: string][]

/** Gives a function that shows owners under their present names. What has not changed stays the same object. */
export function showingOwnersAs(renames: Renames): (lists: TaskList[]) => TaskList[] {
  if (renames.length === 0) return (lists) => lists
  const names = new Map(renames)
  const isRenamed = ({ owner }: { owner?: string }) => owner !== undefined && names.has(owner)
  const renamed = <Owned extends { owner?: string }>(owned: Owned): Owned =>
    isRenamed(owned) ? { ...owned, owner: names.get(owned.owner ?? '') } : owned

  const showTask = memoised((task: Task): Task => {
    const { spans, formerOwner } = task
    if (![task, { owner: formerOwner }, ...(spans ?? [])].some(isRenamed)) return task
    return { ...renamed(task), spans: spans?.map(renamed), formerOwner: renamed({ owner: formerOwner }).owner }
  })
  const showList = memoised((list: TaskList) =>
    list.source === TASKS_SOURCE ? { ...list, tasks: list.tasks.map(showTask) } : list,
  )
  return memoised((lists: TaskList[]) => lists.map(showList))
}
