// What the list says of a task's changes. A parent stands for itself and all that is under it.
import type { ReviewInfo, ScopeSummary } from '../../core/changes/review'
import { taskScope } from '../../core/changes/scopes'
import type { TaskNode } from '../../core/tasks/hierarchy'
import type { Standing } from '../../core/tasks/standing'

export interface TaskChanges {
  /** `files` is absent where tasks may share files that their summaries do not name. */
  tally?: { files?: number; added: number; removed: number }
  words: string[]
}

export const shortId = (commit: string) => commit.slice(0, 7)

const withDescendants = (node: TaskNode): TaskNode[] => [node, ...node.children.flatMap(withDescendants)]

function countFiles(changed: ScopeSummary[]): number | undefined {
  if (changed.length === 1) return changed[0]?.files
  const namesAll = changed.every(({ paths, files }) => paths.length === files)
  return namesAll ? new Set(changed.flatMap(({ paths }) => paths)).size : undefined
}

function commitWord(changed: ScopeSummary[]): string | undefined {
  const [first, ...others] = new Set(changed.map(({ commit }) => commit?.id))
  if (!first || others.includes(undefined)) return undefined
  return others.length === 0 ? `commit ${shortId(first)}` : 'committed'
}

export function changesOf({ scopes }: ReviewInfo, listId: string, standing: Standing): TaskChanges | undefined {
  const nodes = withDescendants(standing).map((node) => ({ node, summary: scopes[taskScope(listId, node.task.id)] }))
  const summaries = nodes.flatMap(({ summary }) => summary ?? [])
  const changed = summaries.filter(({ files }) => files > 0)
  const isUndone = summaries.some(({ undoneIn }) => undoneIn)
  const isIncomplete = summaries.some((summary) => summary.isIncomplete)

  if (changed.length > 0) {
    const sum = (side: 'added' | 'removed') => changed.reduce((total, summary) => total + summary[side], 0)
    const words = [
      isUndone && 'partly undone',
      changed.every(({ isDiscarded }) => isDiscarded) && 'discarded',
      changed.every(({ isReviewed }) => isReviewed) && 'reviewed',
      commitWord(changed),
    ]
    return {
      tally: { files: countFiles(changed), added: sum('added'), removed: sum('removed') },
      words: words.filter((word) => typeof word === 'string'),
    }
  }
  if (isUndone) return { words: ['undone'] }

  // A task with no summary was not seen, as when another agent did it, so nothing can be said of it.
  const isAllSeen = nodes.every(
    ({ node, summary }) => summary !== undefined || node.children.length > 0 || node.task.status === 'cancelled',
  )
  if (standing.state !== 'completed' || !isAllSeen || isIncomplete) return undefined
  // A worker's commands are in its own log, and are not counted here.
  return {
    words: [
      summaries.some(({ commandCount, isOfRun }) => commandCount > 0 || isOfRun)
        ? 'no change'
        : 'no change, no command',
    ],
  }
}
