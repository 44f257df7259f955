// The work of an agent that was started with `--worktree`, as something to finish.
import { hasWorkToLose } from '../../core/agent/status'
import { claimedCheckout, mainRootOf } from '../git/checkout'
import { commitsOnlyIn, currentBranch, mergeBase, findTip } from '../git/history'
import { worktreeAt } from '../git/leftovers'
import { findCheckout, findRepository, gitOn, headCommit, type Repository } from '../git/repository'
import { freeBranchName } from '../git/run-branch'
import { isInCheckout } from '../changes/neighbours'
import type { Environment } from '../system/environment'
import { exists, realFolder } from '../system/files'
import type { Tab } from '../tabs/tab'
import type { Tabs } from '../tabs/tabs'
import type { Finishable } from './finishable'

/** The checkout that the agent was started from or, if that has gone or is the worktree itself, the main one. */
async function usersRepository(started: string, worktree: string, env: Environment): Promise<Repository | undefined> {
  const from = await findCheckout(started, env)
  const claimed = await claimedCheckout(worktree)
  const isApart = !('why' in from) && from.root !== (await realFolder(worktree))
  const root = isApart ? from.root : claimed && (await mainRootOf(claimed))
  const found = root === undefined ? undefined : await findRepository(root, env)
  return found && !('why' in found) ? found : undefined
}

/** A fork, and an agent that was started on one of its tasks, work in the same folder. */
function tabsIn(tabs: Tabs, tab: Tab, folder: string): Tab[] {
  const isInside = ({ info }: Tab) => isInCheckout(folder, info.facts.workFolder ?? info.folder)
  return tabs.all.filter((other) => other === tab || (other.source.process && isInside(other)))
}

function whyNotNow({ name, info }: Tab): string | undefined {
  if (hasWorkToLose(info)) return `${name} is at work in the worktree. Wait for it, or stop it.`
  if (info.run && info.run.state !== 'ended') return `${name} has a run that began in the worktree. Finish that first.`
  return info.cannotResume && `${name} may still be running in the worktree. ${info.cannotResume}`
}

/** Undefined if the agent has no worktree, or nothing is left of it. */
export async function worktreeWork(tabs: Tabs, tab: Tab, env: Environment): Promise<Finishable | undefined> {
  const { options, worktreeFolder: folder } = tab.source.claude?.tab() ?? {}
  if (!folder || !options?.worktree) return undefined
  const repository = await usersRepository(options.folder, folder, env)
  if (!repository) return undefined
  const git = gitOn(repository, env)
  const worktree = await worktreeAt(folder, repository, env)
  if (!worktree && (await exists(folder))) throw new Error(`${folder} is no longer a worktree of ${repository.root}.`)

  const own = `worktree-${options.worktree}`
  const branch = (worktree && (await currentBranch(gitOn(worktree, env)))) ?? own
  const [tip, head] = await Promise.all([findTip(git, branch), headCommit(git)])
  if (!worktree && !tip) return undefined
  // Claude Code resets its branch whenever it makes a worktree of that name, so no work may stay on it.
  const safeName = await freeBranchName(git, `kept-${options.worktree}`)
  const sharers = tabsIn(tabs, tab, folder)
  let release = () => {}

  return {
    ...{ repository, branch },
    ...(branch === own ? { keptAs: safeName } : { staysSince: 'it was not made for this worktree' }),
    base: (tip && head && (await mergeBase(git, head, tip))) ?? tip ?? '',
    worktrees: [{ folder, name: 'the agent' }],
    refusal: sharers.map(whyNotNow).find(Boolean),
    async halt() {
      const released = new Promise<void>((resolve) => (release = resolve))
      // A message that comes meanwhile waits, and then starts the agent in a new worktree.
      const stop = ({ source: { controls, process } }: Tab) =>
        new Promise<void>((stopped, refused) => {
          if (controls) controls.whileStopped(() => (stopped(), released)).catch(refused)
          else process?.stop().then(stopped, refused)
        })
      await Promise.all(sharers.flatMap((sharer) => [stop(sharer), sharer.endOwnPrograms()]))
    },
    release: () => release(),
    async finished() {
      const left = branch === own ? undefined : await findTip(git, own)
      if (!left) return
      const hasWork = (await commitsOnlyIn(git, left, own)).length > 0
      await git(hasWork ? ['branch', '--move', '--', own, safeName] : ['branch', '--delete', '--force', '--', own])
    },
  }
}
