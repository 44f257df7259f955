// What a worktree holds that would go with it.
import { join } from 'node:path'
import type { Leftovers } from '../../core/runs/finishing'
import type { Environment } from '../system/environment'
import { exists, realFolder } from '../system/files'
import { commitsOnlyIn } from './history'
import { fieldsOf, rowsOf, SUBMODULE } from './listings'
import { findRepository, gitOn, headCommit, type Repository } from './repository'
import { gitIn, lookingOnly, type Git } from './run-git'

/** Undefined unless the folder is itself a linked worktree of this repository. */
export async function worktreeAt(folder: string, of: Repository, env: Environment): Promise<Repository | undefined> {
  const found = (await exists(join(folder, '.git'))) ? await findRepository(folder, env) : undefined
  if (!found || 'why' in found) return undefined
  const isLinked = found.root === (await realFolder(folder)) && found.gitFolder !== found.commonFolder
  return isLinked && (await realFolder(found.commonFolder)) === (await realFolder(of.commonFolder)) ? found : undefined
}

/** A submodule's objects lie with its worktree, so what only they hold goes too. */
export async function submoduleHoldsWork(folder: string, env: Environment): Promise<boolean> {
  if (!(await exists(join(folder, '.git')))) return false
  const git = gitIn(folder, lookingOnly(env))
  const unpushed = ['rev-list', '--max-count=1', 'HEAD', '--branches', '--not', '--remotes', '--']
  const signs = await Promise.all([git(['status', '--porcelain']), git(unpushed)]).catch(() => ['unreadable'])
  return signs.some(({ length }) => length > 0)
}

async function submodulesWithWork(git: Git, root: string, env: Environment): Promise<string[]> {
  const rows = rowsOf(await git(['ls-files', '-z', '--stage'])).filter(({ words: [mode] }) => mode === SUBMODULE)
  const withWork: string[] = []
  for (const { path } of rows) if (await submoduleHoldsWork(join(root, path), env)) withWork.push(path)
  return withWork
}

/** It runs the repository's filters, so it waits for trust. */
export async function leftoversIn(worktree: Repository, env: Environment): Promise<Omit<Leftovers, 'name'>> {
  const git = gitOn(worktree, env)
  const options = ['--no-renames', '--untracked-files=all', '--ignored=matching', '--ignore-submodules=dirty']
  const [rows, head, submodules] = await Promise.all([
    git(['status', '--porcelain', '-z', ...options]).then(fieldsOf),
    headCommit(git),
    submodulesWithWork(git, worktree.root, env),
  ])
  const pathsOf = (isIgnored: boolean) =>
    rows.filter((row) => row.startsWith('!!') === isIgnored).map((row) => row.slice('XY '.length))
  // Of what is not ignored, git lists as a folder only a repository.
  const isRepository = (path: string) => path.endsWith('/')
  return {
    paths: [...new Set(pathsOf(false))].filter((path) => !isRepository(path)),
    repositories: [...pathsOf(false).filter(isRepository), ...submodules],
    ignored: pathsOf(true),
    commits: head ? await commitsOnlyIn(git, head) : [],
  }
}
