import { asText, defined, isObject, nestsDeeperThan, parseJson } from '../json'
import { MAX_NESTING } from '../limits'
import type { ListedTask } from '../tasks/events'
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

/** In numeric order. An edge is stored at both its ends by two writes, so either end proves it. */
export function tasksInFiles(files: TaskFile[]): ListedTask[] {
  const blockers = new Map(files.map(({ id, blockedBy }) => [id, new Set(blockedBy)]))
  for (const { id, blocks } of files) for (const blocked of blocks) blockers.get(blocked)?.add(id)
  return files
    .map(({ blocks: _, ...task }) => ({ ...task, blockedBy: [...(blockers.get(task.id) ?? [])] }))
    .sort((a, b) => Number(a.id) - Number(b.id))
}
