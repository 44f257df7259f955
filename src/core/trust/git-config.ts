// The programs that a repository's own configuration makes git run. Claude Code runs git unasked, as it starts.
import type { Found } from './findings'

export type GitSetting = [key: string, value: string]

/** These run on `git status`, `git log` and `git diff`. */
const RUNS_ON_READING =
  /^(core\.fsmonitor|filter\..+\.(clean|smudge|process)|diff\.external|diff\..+\.(command|textconv)|gpg(\..+)?\.program|hook\..+\.command)$/
/** Making a worktree also fetches, and checks out. */
const RUNS_ON_FETCHING =
  /^(core\.(sshcommand|gitproxy|askpass)|credential(\..+)?\.helper|remote\..+\.uploadpack|protocol(\.ext)?\.allow)$/
/** A switch, or Git LFS as it installs itself. */
const HARMLESS_VALUE = /^(|true|false|git-lfs (clean -- %f|smudge (--skip )?-- %f|filter-process( --skip)?))$/

export const hooksThatRun = (makesWorktree: boolean) => [
  'post-index-change',
  ...(makesWorktree ? ['post-checkout', 'reference-transaction'] : []),
]

function thoseThatRun(settings: GitSetting[], makesWorktree: boolean): GitSetting[] {
  const runs = (key: string) => RUNS_ON_READING.test(key) || (makesWorktree && RUNS_ON_FETCHING.test(key))
  return settings.filter(([key, value]) => runs(key) && !HARMLESS_VALUE.test(value))
}

export function foundInGitConfig(settings: GitSetting[], makesWorktree: boolean): Found[] {
  return thoseThatRun(settings, makesWorktree).map(([kind, detail]) => ({ kind, detail }))
}

/** Settings that turn off every program that the repository's own would run. */
export function overrulingSettings(settings: GitSetting[]): GitSetting[] {
  return thoseThatRun(settings, true).map(([key]): GitSetting => [key, key.startsWith('protocol') ? 'never' : ''])
}
