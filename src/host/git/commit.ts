// Commits of chosen changes alone, whatever else the user's files and index hold.
import { join } from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import type { Step } from '../../core/changes/files'
import { messageOf } from '../../core/text'
import type { Environment } from '../system/environment'
import { exists } from '../system/files'
import type { CheckpointStore } from './checkpoints'
import { stagedAgainst } from './commit-plan'
import { handOverLfs } from './lfs'
import { hasContent } from './listings'
import { headOf, operationUnderWay } from './operation'
import { filesOf, isUnkept, stagedFiles } from './planning'
import { gitAsUser, gitOn } from './repository'
import { undefinedIfNo, withGitSettings, type Git } from './run-git'
import { copyIndex, usersIndex } from './seeding'

export { planCommits } from './commit-plan'
export { headOf, isInHead } from './operation'

export interface Commit {
  steps: Step[]
  message: string
}

/** A hook may run a test suite, and a signing key may wait to be touched. Neither may wait for good. */
export const COMMIT_LIMIT_MINUTES = 10
/** An editor's `git status` locks the index for a moment at any time. */
const LOCK_TRIES = 10
const LOCK_PAUSE_MS = 50

export async function waitForIndex({ vault }: CheckpointStore): Promise<void> {
  const lock = `${usersIndex(vault)}.lock`
  for (let tries = 1; await exists(lock); tries++) {
    if (tries === LOCK_TRIES) throw new Error(`Another git is using the index. If none is running, delete ${lock}.`)
    await pause(LOCK_PAUSE_MS)
  }
}

async function checkHead(store: CheckpointStore, head: string | undefined): Promise<void> {
  if ((await headOf(store)) !== head) throw new Error('HEAD has moved in the meantime.')
}

async function checkReady(store: CheckpointStore, head: string | undefined, commits: Commit[]): Promise<void> {
  const steps = commits.flatMap((commit) => commit.steps)
  if (commits.some((commit) => commit.steps.length === 0)) throw new Error('There is nothing to commit.')
  const unkept = steps.find(({ after }) => isUnkept(after))
  if (unkept) throw new Error(`${unkept.path} cannot be committed, because its content was not kept.`)
  const operation = await operationUnderWay(store)
  if (operation) throw new Error(`Nothing can be committed during ${operation}.`)
  await waitForIndex(store)
  await checkHead(store, head)
  const staged = steps.find(stagedAgainst(await stagedFiles(store, head), steps))
  if (staged) throw new Error(`Another version of ${staged.path} is staged.`)
}

function committing(store: CheckpointStore, env: Environment, index: string): Git {
  const settings = withGitSettings(env, [
    ['core.splitIndex', 'false'],
    // A collection that this commit set off would see our index for the user's, and could drop what they have staged.
    ['maintenance.auto', 'false'],
    ['gc.auto', '0'],
  ])
  // With GPG_TTY, a passphrase would be asked for in a terminal that nobody is looking at.
  const git = gitAsUser(store.repository, { ...settings, GPG_TTY: undefined })
  return (args, options) => git(args, { ...options, variables: { GIT_INDEX_FILE: index } })
}

async function commitIndex(git: Git, message: string): Promise<void> {
  const signal = AbortSignal.timeout(COMMIT_LIMIT_MINUTES * 60_000)
  // A hook may have added this commit's changes to the one before, which leaves this one empty.
  const args = ['commit', '--quiet', '--allow-empty', '--cleanup=whitespace', '--file=-']
  await git(args, { input: message, signal }).catch((cause: unknown) => {
    throw signal.aborted
      ? new Error(`git commit did not end within ${COMMIT_LIMIT_MINUTES} minutes.`, { cause })
      : new Error(`git refused the commit.\n${messageOf(cause)}`, { cause })
  })
}

/** Brings the committed paths of the user's index up to date. What else is staged stays, even if a hook added it. */
async function updateUsersIndex(store: CheckpointStore, git: Git, head: string | undefined, steps: Step[]) {
  const planned = new Set(steps.map(({ path }) => path))
  const [staged, committed, behind] = await Promise.all([
    stagedFiles(store, head),
    filesOf(git, 'HEAD'),
    stagedFiles(store, 'HEAD'),
  ])
  const paths = [...behind.keys()].filter((path) => planned.has(path) || !staged.has(path))
  await waitForIndex(store)
  await store.vault.setEntries(
    git,
    paths.map((path) => ({ path, after: committed.get(path) })),
  )
  // This only notes the files' times, which the user's next `git status` would do too.
  await git(['update-index', '-q', '--unmerged', '--ignore-submodules', '--refresh']).catch(() => {})
}

/** Makes all the commits or none, with the user's identity, signing and hooks. Gives their ids. */
export async function makeCommits(
  store: CheckpointStore,
  head: string | undefined,
  commits: Commit[],
  env: Environment,
): Promise<string[]> {
  if (commits.length === 0) return []
  await checkReady(store, head, commits)
  const { vault, repository } = store
  const plumbing = gitOn(repository, env)
  const steps = commits.flatMap((commit) => commit.steps)
  const blobs = [...new Set(steps.flatMap(({ after }) => (hasContent(after) ? after.oid : [])))]
  await vault.copyObjects(blobs, plumbing)
  await handOverLfs(vault, blobs, plumbing)

  const made: string[] = []
  try {
    await vault.withScratch(async (scratch) => {
      const index = join(scratch, 'index')
      // Starting from the user's index spares `git commit` from hashing every file.
      await copyIndex(usersIndex(vault), index)
      const git = committing(store, env, index)
      for (const commit of commits) {
        const parent = made.at(-1) ?? head
        await checkHead(store, parent)
        await git(parent ? ['read-tree', '-i', '--reset', parent] : ['read-tree', '--empty'])
        await vault.setEntries(git, commit.steps)
        await commitIndex(git, commit.message)
        made.push((await headOf(store))!)
      }
    })
    await updateUsersIndex(store, plumbing, head, steps)
    return made
  } catch (cause) {
    const last = made.at(-1)
    if (!last) throw cause
    // Git does this only if HEAD is still at our last commit, so nobody else's is lost.
    const target = head ? ['HEAD', head, last] : ['-d', 'HEAD', last]
    await plumbing(['update-ref', '-m', 'taskdeck: take back commits', ...target]).catch(() => {
      throw new Error(`${messageOf(cause)}\nThe commits up to ${last} could not be taken back.`, { cause })
    })
    throw cause
  }
}

/** Commits all that a checkout holds, as `git add --all` and `git commit` would. A refusal leaves its index as it was. */
export function commitEverything(store: CheckpointStore, message: string, env: Environment): Promise<void> {
  return store.vault.withScratch(async (scratch) => {
    const index = join(scratch, 'index')
    await copyIndex(usersIndex(store.vault), index)
    const git = committing(store, env, index)
    // A repository inside it that has no commit cannot be added. Git then adds the rest, and says no.
    await git(['add', '--all', '--ignore-errors']).catch(undefinedIfNo)
    await commitIndex(git, message)
    await gitOn(store.repository, env)(['reset', '--quiet'])
  })
}
