// What an undo would do to the folder. To undo what an undo took away brings it back.
import type { OwnedStep } from '../../core/changes/attribution'
import { choose, othersOn, refusalFor } from '../../core/changes/choice'
import type { Step } from '../../core/changes/files'
import { changesFromCalls } from '../../core/changes/from-calls'
import { commitOf, type Undo } from '../../core/changes/ledger'
import { listed } from '../../core/changes/messages'
import type { Preview } from '../../core/changes/review'
import { entryIdIn, undoIdIn } from '../../core/changes/scopes'
import { capitalised } from '../../core/text'
import type { Checkpoint, CheckpointStore } from '../git/checkpoints'
import { operationUnderWay } from '../git/operation'
import { planRevert } from '../git/revert'
import type { Evidence } from './evidence'
import { digest } from './scope-reader'

export interface UndoChoice {
  scope: string
  /** One file of the scope: its path and, if it was renamed, the one before. */
  paths?: string[]
  added?: string[]
}

export interface UndoPlan {
  preview: Preview
  title: string
  /** From the folder as it is to the result. */
  steps: Step[]
  chosen: OwnedStep[]
  /** The undo that this one takes back. */
  undone?: Undo
  /** Whether nothing of the scope is left that is sure to be its own. */
  isWhole: boolean
}

function whyNothing(scope: string, title: string, notes: string[], evidence: Evidence): string {
  const { works, undoId } = evidence.select(scope)
  if (notes.length > 0) return `Nothing of ${title} is sure to be its own. ${notes.join(' ')}`
  if (undoId) return `${capitalised(title)} has been undone already.`
  if (works.some(({ isCovered }) => !isCovered)) return `No checkpoint saw ${title}, so it cannot be undone.`
  return `There is nothing to undo: ${title} changed nothing.`
}

export async function planUndo(
  store: CheckpointStore,
  now: Checkpoint,
  evidence: Evidence,
  { scope, paths, added }: UndoChoice,
): Promise<UndoPlan> {
  const { tasks, ledger, attribution, root } = evidence
  const selection = evidence.select(scope)
  const undone = ledger.undos.find(({ id }) => id === undoIdIn(scope))
  if (undoIdIn(scope) && !undone) throw new Error('That has been brought back already.')
  const wanted = undone ? selection.steps : selection.steps.filter(({ step }) => paths?.includes(step.path) ?? true)
  const { chosen, optional, notes } = choose(wanted, scope, tasks, added)
  const title = undone?.title ?? (paths ? `${paths[0]} in ${evidence.nameOf(scope)}` : evidence.nameOf(scope))

  const operation = await operationUnderWay(store)
  const { steps, obstacles } = await planRevert(store, now, undone?.steps ?? chosen.map(({ step }) => step))
  const conflictIn = (paths: string[]) => {
    const later = othersOn(paths, 'later', chosen, attribution, tasks) || 'you or another program'
    return `This cannot be undone: the same lines of ${listed(paths)} have been changed since, by ${later}.`
  }
  const unseen = changesFromCalls(selection.works, root).map(({ change }) => change.path)
  // A rewind may have nothing to put back, and is none the worse for it.
  const mayBeEmpty = undone !== undefined || (entryIdIn(scope) !== undefined && unseen.length === 0)
  const refusal = operation
    ? `Files cannot be put back during ${operation}. Finish it or abort it first.`
    : (refusalFor(obstacles, conflictIn) ??
      (chosen.length > 0 || mayBeEmpty ? undefined : whyNothing(scope, title, notes, evidence)))

  if ((chosen.length > 0 || (mayBeEmpty && !undone)) && selection.works.some(({ isCovered }) => !isCovered))
    notes.push(
      `No checkpoint saw some of this work, so that part stays${unseen.length > 0 ? `: ${listed(unseen)}` : ''}.`,
    )
  if (!undone && chosen.some(({ step }) => commitOf(step, ledger)))
    notes.push('It has been committed. The commit stays, and its reverse will be in your files.')
  const parts = [{ scope, subject: capitalised(title), files: await store.objects.describe(steps) }]
  const taken = new Set(chosen)
  const isWhole = selection.steps.every((owned) => taken.has(owned) || owned.doubt)
  return {
    title,
    steps,
    chosen,
    undone,
    isWhole,
    preview: { id: digest([scope, steps]), parts, optional, notes, refusal },
  }
}
