// The branch of a run. Nothing here touches the user's files, index or current branch.
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { CommitRange } from '../../core/runs/info'
import type { Environment } from '../system/environment'
import { findTip, refOf } from './history'
import { fieldsOf } from './listings'
import { gitOn, gitOnShared, type Repository } from './repository'
import { lineOf, undefinedIfNo, type Git } from './run-git'
import { copyIndex } from './seeding'
import { worktreesOf } from './worktrees'

const USUAL_NAME = 'taskdeck-run'
const SNAPSHOT_MESSAGE = 'Start from uncommitted work'

/** A branch `a/b` stands in the way of `a` and of `a/b/c`. Many disks do not tell upper from lower case. */
function inTheWay(name: string, branches: string[]): string | undefined {
  const isWithin = (a: string, b: string) => `${a}/`.toLowerCase().startsWith(`${b}/`.toLowerCase())
  return branches.find((branch) => isWithin(branch, name) || isWithin(name, branch))
}

const branchesIn = async (git: Git) =>
  lineOf(await git(['for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads'])).split('\n')

/** `wanted`, or the first that is free of that name with a number. */
export async function freeBranchName(git: Git, wanted = USUAL_NAME): Promise<string> {
  const branches = await branchesIn(git)
  const stem = branches.some((branch) => wanted.startsWith(`${branch}/`)) ? USUAL_NAME : wanted
  let name = stem
  for (let count = 2; inTheWay(name, branches); count++) name = `${stem.replace(/-\d+$/, '')}-${count}`
  return name
}

/** Throws a refusal for the user, unless a branch of this name can be made. */
export async function checkBranchName(git: Git, name: string): Promise<void> {
  const isWellFormed =
    !/^(-|HEAD$|@$)|\0/.test(name) && (await git(['check-ref-format', refOf(name)]).catch(undefinedIfNo))
  if (!isWellFormed) throw new Error(`Git does not take "${name}" as the name of a branch.`)
  const existing = inTheWay(name, await branchesIn(git))
  if (existing) throw new Error(`The branch ${existing} exists already. Give the run another name than ${name}.`)
}

/** Throws a refusal for the user if git would not know whose commits these are. */
export async function checkIdentity(git: Git): Promise<void> {
  await Promise.all(['AUTHOR', 'COMMITTER'].map((role) => git(['var', `GIT_${role}_IDENT`]))).catch(() => {
    throw new Error('Git does not know who you are, so it cannot commit. Set user.name and user.email with git config.')
  })
}

export async function createBranch(git: Git, branch: string, commit: string): Promise<void> {
  await git(['update-ref', '-m', 'taskdeck: start a run', refOf(branch), commit, ''])
}

export async function tipOf(git: Git, branch: string): Promise<string> {
  const tip = await findTip(git, branch)
  if (!tip) throw new Error(`The run's branch, ${branch}, no longer exists.`)
  return tip
}

/** Moves the branch by one commit, unless it has that already. False if it has moved elsewhere since `from`. */
export async function moveBranch(repository: Repository, branch: string, { from, to }: CommitRange, env: Environment) {
  const git = gitOnShared(repository, env)
  const [tip, worktrees] = await Promise.all([tipOf(git, branch), worktreesOf(repository, env)])
  if (tip !== from) return (await git(['merge-base', '--is-ancestor', to, tip]).catch(undefinedIfNo)) !== undefined
  // Its files would then look like uncommitted changes that take the task back.
  const holder = worktrees.find((worktree) => worktree.branch === branch)
  if (holder) throw new Error(`The run's branch is checked out in ${holder.folder}. Switch away from it, and retry.`)
  await git(['update-ref', '-m', 'taskdeck: merge a task', refOf(branch), to, from])
  return true
}

/** The paths that differ from `HEAD`, or are new and not ignored. */
export async function uncommittedPaths(git: Git): Promise<string[]> {
  const args = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignore-submodules=dirty']
  return fieldsOf(await git(args)).map((row) => row.slice('XY '.length))
}

/** A commit on top of `head` that holds the files as they are now. */
export async function commitUncommitted(repository: Repository, head: string, env: Environment): Promise<string> {
  const scratch = await mkdtemp(join(tmpdir(), 'taskdeck-'))
  const variables = { GIT_INDEX_FILE: join(scratch, 'index') }
  const git = gitOn(repository, env)
  try {
    await copyIndex(join(repository.gitFolder, 'index'), variables.GIT_INDEX_FILE)
    await git(['-c', 'core.splitIndex=false', 'add', '--all'], { variables })
    const tree = lineOf(await git(['-c', 'core.splitIndex=false', 'write-tree'], { variables }))
    return await commitTree(git, tree, [head], SNAPSHOT_MESSAGE)
  } finally {
    await rm(scratch, { recursive: true, force: true })
  }
}

/** With the user's identity and signing. `commit-tree` does not look at `commit.gpgSign` itself. */
export async function commitTree(git: Git, tree: string, parents: string[], message: string, signal?: AbortSignal) {
  const signs = await git(['config', '--bool', 'commit.gpgSign']).then(lineOf, undefinedIfNo)
  const args = [
    'commit-tree',
    ...(signs === 'true' ? ['-S'] : []),
    ...parents.flatMap((parent) => ['-p', parent]),
    tree,
  ]
  return lineOf(await git(args, { input: message, signal }))
}
