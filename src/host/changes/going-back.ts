// What a rewind means for the record of an agent's changes.
import { heldAfter } from '../../core/changes/attribution'
import { isWork, type Ledger } from '../../core/changes/ledger'
import { undoneMessage } from '../../core/changes/messages'
import { sinceScope } from '../../core/changes/scopes'
import { stillOnDisk } from '../../core/conversation/rewind'
import type { Entry } from '../../core/log/entries'
import type { Changes } from './changes'

/** Tasks are named by their scopes. */
export interface TasksGoneBack {
  /** Where each dropped task is now kept. */
  moved: Map<string, string>
  /** Those that the agent has in progress at the point of return. */
  held: string[]
}

/** A dropped task takes its changes with it, and what comes next belongs to the task that is in hand again. */
export function followTasks(changes: Changes, { moved, held }: TasksGoneBack): Promise<void> {
  const { notes, marks, comments, undos } = changes.ledger
  const now = (scope: string) => moved.get(scope) ?? scope
  for (const note of notes)
    if (!isWork(note)) for (const side of ['taken', 'dropped', 'completed'] as const) note[side] = note[side].map(now)
  for (const placed of [...marks, ...comments]) placed.scope = now(placed.scope)
  for (const undo of undos) undo.reopened &&= now(undo.reopened)
  const at = Date.now()
  const dropped = notes.reduce(heldAfter, []).filter((scope) => !held.includes(scope))
  notes.push({ kind: 'move', id: `rewind ${at}`, at, taken: held, dropped, completed: [] })
  changes.reindex()
  changes.touch()
  return changes.file.save()
}

/** A message that an earlier rewind sent carried the news of the turns that it replaced, so those count too. */
function firstForgotten(entries: readonly Entry[], entryId: number): number | undefined {
  const prompts = entries.slice(0, entryId + 1).filter(({ kind }) => kind === 'prompt')
  const lastKept = prompts.findLastIndex(({ id, abandonedWith }) => id < entryId && abandonedWith === undefined)
  return prompts[lastKept + 1]?.id
}

/**
 * What an agent must be told once it has forgotten all from `entryId` on: which of its changes have outlasted that, and
 * the undos of earlier work that it heard of only after `lastTurnAt`, when the last turn that it remembers began.
 */
export async function newsAfterRewind(
  changes: Changes,
  entryId: number,
  lastTurnAt: number,
): Promise<Ledger['untold']> {
  const first = firstForgotten(changes.owner.session.fold.log.entries, entryId)
  if (first === undefined) return []
  return changes.exclusively(async () => {
    const evidence = changes.evidence()
    const position = evidence.positionOf(first)
    const remembered = new Set(
      evidence.attribution.steps.flatMap((owned) => (owned.position < position && owned.step.undoId) || []),
    )
    const undos = changes.ledger.undos
      .filter(({ id, at }) => at > lastTurnAt && remembered.has(id))
      .map(({ id, title, steps, reopened }) => {
        const paths = steps.map(({ path }) => path)
        return { undoId: id, text: undoneMessage(title, paths, reopened !== undefined) }
      })
    const { files } = await changes.reader.read(sinceScope(first), evidence)
    const paths = new Set(files.flatMap(({ path, doubt }) => (doubt ? [] : path)))
    return paths.size > 0 ? [...undos, { text: stillOnDisk([...paths]), isOfRewind: true }] : undos
  })
}

/** It stands in for all that waited to be told of undos, and of an earlier rewind. */
export function tellAfterRewind(changes: Changes, news: Ledger['untold']): void {
  const { ledger } = changes
  ledger.untold = [...ledger.untold.filter(({ undoId, isOfRewind }) => !undoId && !isOfRewind), ...news]
  changes.touch()
}
