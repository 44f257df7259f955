// The writes that take a Task list back with its conversation.
import { readFile, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { isTaskFileName, readTaskFile } from '../../core/formats/claude/task-files'
import { asObject, parseJson } from '../../core/json'
import { stepFor, type Reversal, type Step } from '../../core/tasks/reversal'
import { exists, namesIn, textIn } from '../system/files'
import { withLock } from '../system/locks'
import { edges, filed, fileOf, put, putTask, removeEdgesTo, retireId, update, withListLock } from './task-writer'

/** Decides by the task as it is within the locks. Claude Code claims a task under either lock, so both are held. */
function writeOne(folder: string, reversal: Reversal, names: string[]): Promise<Step | undefined> {
  const path = fileOf(folder, reversal.id)
  return withListLock(folder, () =>
    withLock(path, async () => {
      const text = (await exists(path)) ? (await readFile(path, 'utf8')).replace(/^\ufeff/, '') : undefined
      const now = text === undefined ? undefined : readTaskFile(`${reversal.id}.json`, text)
      // A file that is no whole task is being written, or is broken, and either way is not ours to replace.
      const step = text !== undefined && !now ? undefined : stepFor(reversal, now, names)
      if (step?.type === 'drop') await retireId(folder, reversal.id).then(() => rm(path))
      else if (step && step.type !== 'stay')
        await putTask(path, { blocks: [], ...asObject(parseJson(text ?? '')), ...filed(step.task) })
      return step
    }),
  )
}

/** Resolves to what was done. Doing it a second time changes nothing more. */
export async function writeReversals(
  folder: string,
  reversals: Reversal[],
  names: string[],
  dropped: (id: string) => void,
): Promise<Step[]> {
  const steps: Step[] = []
  const isFileName = (id: string) => isTaskFileName(`${id}.json`)
  for (const reversal of reversals.filter(({ id }) => isFileName(id))) {
    const step = await writeOne(folder, reversal, names)
    if (step) steps.push(step)
    if (step?.type === 'drop') dropped(reversal.id)
  }
  // An edge is stored at both its ends.
  for (const { task } of steps.filter(({ type }) => type === 'reset' || type === 'restore')) {
    const { left } = reversals.find(({ id }) => id === task.id) ?? {}
    for (const blocker of new Set([...task.blockedBy, ...(left?.blockedBy ?? [])].filter(isFileName))) {
      const [add, remove] = task.blockedBy.includes(blocker) ? [[task.id], []] : [[], [task.id]]
      await update(folder, blocker, (other) => edges(other, 'blocks', add, remove))
    }
  }
  const droppedIds = steps.flatMap(({ type, task }) => (type === 'drop' ? task.id : []))
  if (droppedIds.length > 0) await removeEdgesTo(folder, droppedIds)
  return steps
}

/** Gives a fork its parent's list. Claude Code starts a fork with none. */
export async function copyList(from: string, to: string): Promise<void> {
  const names = (await namesIn(from)).filter((name) => isTaskFileName(name) || name === '.highwatermark')
  if (names.length === 0) return
  await withListLock(to, async () => {
    for (const name of names) {
      const text = await textIn(join(from, name))
      if (text !== undefined) await put(join(to, name), text)
    }
  })
}
