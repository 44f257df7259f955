// What the repository is in the middle of, and where its `HEAD` is.
import { join } from 'node:path'
import { exists, textIn } from '../system/files'
import type { CheckpointStore } from './checkpoints'
import { gitOn, headCommit } from './repository'
import { undefinedIfNo } from './run-git'

const gitOf = ({ repository, vault }: CheckpointStore) => gitOn(repository, vault.env())

/** Such as "a merge", to go in a sentence. */
export async function operationUnderWay(store: CheckpointStore): Promise<string | undefined> {
  const path = (name: string) => join(store.repository.gitFolder, name)
  // These two are refs, which need not be files.
  const hasRef = (name: string) => gitOf(store)(['rev-parse', '--quiet', '--verify', name]).catch(undefinedIfNo)
  if (await exists(path('rebase-apply/applying'))) return 'a git am'
  if ((await exists(path('rebase-merge'))) || (await exists(path('rebase-apply')))) return 'a rebase'
  if (await exists(path('MERGE_HEAD'))) return 'a merge'
  const [isPicking, isReverting, toDo] = await Promise.all([
    hasRef('CHERRY_PICK_HEAD'),
    hasRef('REVERT_HEAD'),
    // Between two commits of a series, only its list says so.
    textIn(path('sequencer/todo')),
  ])
  if (isReverting || toDo?.startsWith('revert')) return 'a revert'
  return isPicking || toDo ? 'a cherry-pick' : undefined
}

export const headOf = (store: CheckpointStore) => headCommit(gitOf(store))

/** False also for a commit that no longer exists. */
export function isInHead(store: CheckpointStore, commit: string): Promise<boolean> {
  return gitOf(store)(['merge-base', '--is-ancestor', '--end-of-options', commit, 'HEAD']).then(
    () => true,
    () => false,
  )
}
