// Linked worktrees of the user's repository.
import { rm } from 'node:fs/promises'
import { dirname, resolve } from 'node:path'
import type { Environment } from '../system/environment'
import { inTurns } from '../system/in-turn'
import { gitOnShared, type Repository } from './repository'
import { gitIn, LONG_PATHS, NO_HOOKS, withGitSettings, withoutRedirection, type Git } from './run-git'

/** A git that reads the list of worktrees fails on one that another git has half made. */
const inTurn = inTurns()

/** Runs git in a worktree of ours, with the user's filters and no hook. It never falls back on a repository around it. */
export function gitInWorktree(folder: string, env: Environment): Git {
  const variables = { ...withoutRedirection(env), GIT_CEILING_DIRECTORIES: dirname(folder), GPG_TTY: undefined }
  return gitIn(
    folder,
    withGitSettings(variables, [
      NO_HOOKS,
      LONG_PATHS,
      ['core.fsmonitor', 'false'],
      ['maintenance.auto', 'false'],
      ['gc.auto', '0'],
      ['checkout.workers', '0'],
      ['submodule.recurse', 'false'],
      // It would resolve a conflict unseen, from what the user once did elsewhere.
      ['rerere.enabled', 'false'],
    ]),
  )
}

/** The folders of all the repository's checkouts, each with the branch that it is on. */
export async function worktreesOf(repository: Repository, env: Environment) {
  const listing = await inTurn(() => gitOnShared(repository, env)(['worktree', 'list', '--porcelain']))
  return [...listing.toString().matchAll(/^worktree (.+)\n(?:HEAD .+\n(?:branch refs\/heads\/(.+))?)?/gm)].map(
    ([, folder = '', branch]) => ({ folder: resolve(folder), branch }),
  )
}

/** Deletes the folder with all that it holds, and git's record of it. Neither need exist. */
export async function removeWorktree(repository: Repository, folder: string, env: Environment): Promise<void> {
  // Deleting can take long, and must not hold up the making of other worktrees.
  await rm(folder, { recursive: true, force: true, maxRetries: 5 })
  await inTurn(() => gitOnShared(repository, env)(['worktree', 'remove', '--force', '--force', folder])).catch(
    (error: Error) => {
      if (!/is not a working tree/.test(error.message)) throw error
    },
  )
}

/** It is on no branch, so that a run adds only its own to the repository. */
export async function addWorktree(repository: Repository, folder: string, commit: string, env: Environment) {
  const args = ['worktree', 'add', '--quiet', '--force', '--force', '--detach', '--no-checkout', folder, commit]
  await rm(folder, { recursive: true, force: true, maxRetries: 5 })
  await inTurn(() => gitOnShared(repository, env)(args))
  await gitInWorktree(folder, env)(['reset', '--quiet', '--hard', '--no-recurse-submodules'])
}
