import { groupBy } from '../../group-by'
import { asText, defined, isObject, nestsDeeperThan, parseJson } from '../../json'
import { MAX_NESTING } from '../../limits'
import { memoised } from '../../memoised'
import type { ListedTask } from '../../tasks/events'
import { idsIn, listedTask } from './task-calls'

export type TaskFile = ListedTask & { blocks: string[] }

export const isTaskFileName = (name: string) => /^\d+\.json$/.test(name)

/** Undefined for a file that is empty, half written or no task. The CLI skips such files too. */
export function readTaskFile(name: string, text: string): TaskFile | undefined {
  const task = parseJson(text)
  if (
    !isObject(task) ||
    typeof task.subject !== 'string' ||
    typeof task.status !== 'string' ||
    nestsDeeperThan(task, MAX_NESTING)
  )
    return undefined
  const id = name.replace('.json', '')
  return defined({ ...listedTask(task), id, owner: asText(task.owner) || undefined, blocks: idsIn(task.blocks) })
}

/** Gives the same task object while the file is unchanged, so that the reducer can skip it. */
const listedFrom = memoised(({ blocks: _, ...task }: TaskFile): ListedTask => ({
  ...task,
  blockedBy: [...new Set(task.blockedBy)],
}))

function withBlockers(task: ListedTask, blockers: { id: string }[] | undefined): ListedTask {
  if (!blockers) return task
  const blockedBy = [...new Set([...task.blockedBy, ...blockers.map(({ id }) => id)])]
  return blockedBy.length === task.blockedBy.length ? task : { ...task, blockedBy }
}

/** In numeric order. An edge is stored at both its ends by two writes, so either end proves it. */
export function tasksInFiles(unsorted: TaskFile[]): ListedTask[] {
  const files = unsorted.toSorted((a, b) => Number(a.id) - Number(b.id))
  const edges = groupBy(
    files
      .filter(({ blocks }) => blocks.length > 0)
      .flatMap(({ id, blocks }) => blocks.map((blocked) => ({ id, blocked }))),
    ({ blocked }) => blocked,
  )
  return files.map((file) => withBlockers(listedFrom(file), edges.get(file.id)))
}
