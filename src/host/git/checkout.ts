// What git's own files say of a folder. They are quicker to read than git is to ask, and are read for every tab, all day.
import { stat } from 'node:fs/promises'
import { basename, dirname, join, resolve } from 'node:path'
import { badFolder } from '../../core/log/problems'
import type { Environment } from '../system/environment'
import { realFolder, textIn } from '../system/files'
import { LaunchError } from '../system/launch-error'
import { findCheckout, notInRepository, type Checkout } from './repository'

const WORKTREES = join('.claude', 'worktrees')

/** The nearest folder with a `.git`, which Claude Code takes for the root. Only git can say whether it is one. */
export async function claimedCheckout(root: string): Promise<Checkout | undefined> {
  const marker = join(root, '.git')
  const stats = await stat(marker).catch(() => undefined)
  if (stats?.isDirectory()) return { root, gitFolder: marker }
  const linked = stats?.isFile() ? /^gitdir: (.+)/.exec((await textIn(marker)) ?? '')?.[1] : undefined
  if (linked) return { root, gitFolder: resolve(root, linked) }
  // A worktree that is yet to be made is not on the branch of the checkout around it.
  const parent = dirname(root)
  return parent === root || parent.endsWith(WORKTREES) ? undefined : claimedCheckout(parent)
}

/** The branch, or the start of the commit's id if there is none. */
export async function branchOf({ gitFolder }: Checkout): Promise<string | undefined> {
  const head = (await textIn(join(gitFolder, 'HEAD'))) ?? ''
  // With the reftable format, this file only says `.invalid`.
  return /^ref: refs\/heads\/([^.].*)/.exec(head)?.[1] ?? /^[\da-f]{7}/.exec(head)?.[0]
}

/** The root of the checkout that a linked worktree was made from. For any other checkout, its own. */
export async function mainRootOf({ root, gitFolder }: Checkout): Promise<string> {
  const [common, backLink] = await Promise.all(['commondir', 'gitdir'].map((name) => textIn(join(gitFolder, name))))
  if (!common || !backLink) return root
  const shared = resolve(gitFolder, common.trim())
  // Any folder can claim to be a worktree. Only the repository can confirm it.
  const isConfirmed =
    dirname(gitFolder) === join(shared, 'worktrees') &&
    (await realFolder(dirname(resolve(gitFolder, backLink.trim())))) === (await realFolder(root))
  return isConfirmed && basename(shared) === '.git' ? dirname(shared) : root
}

/** Where Claude Code's `--worktree` puts a worktree: in the main checkout, even when started in another worktree. */
export async function worktreeFolder(folder: string, name: string, env: Environment): Promise<string> {
  const [claimed, found] = await Promise.all([claimedCheckout(folder), findCheckout(folder, env)])
  if (claimed && !('why' in found)) return join(await mainRootOf(claimed), WORKTREES, name)
  if (claimed && 'why' in found && found.why !== notInRepository(folder)) {
    throw new LaunchError({ ...badFolder(found.why), nextStep: 'Start the agent without a worktree.' })
  }
  const problem = badFolder(`${folder} is not in a git repository, so it can have no worktree.`)
  throw new LaunchError({ ...problem, nextStep: 'Run git init there, or start the agent without one.' })
}
