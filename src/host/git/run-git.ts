import { devNull } from 'node:os'
import type { GitSetting } from '../../core/trust/git-config'
import { capture } from '../system/capture'
import type { Environment } from '../system/environment'

const GIT_LIMIT_MS = 5_000

export const NO_HOOKS: GitSetting = ['core.hooksPath', devNull]

/** Gives these settings to every git that runs with the environment. They beat those of any file. */
export function withGitSettings(env: Environment, settings: GitSetting[]): Environment {
  const first = Number(env.GIT_CONFIG_COUNT) || 0
  const variables = settings.flatMap(([key, value], index): GitSetting[] => [
    [`GIT_CONFIG_KEY_${first + index}`, key],
    [`GIT_CONFIG_VALUE_${first + index}`, value],
  ])
  return { ...env, ...Object.fromEntries(variables), GIT_CONFIG_COUNT: `${first + settings.length}` }
}

/**
 * The one way in which we run git. It is for commands that list or print what is stored, and is safe in a folder that
 * is not trusted: no monitor runs, and a partial clone fetches nothing. Resolves to undefined if git fails.
 */
export function readWithGit(folder: string, args: string[], env: Environment): Promise<string | undefined> {
  const offline = { ...env, GIT_ALLOW_PROTOCOL: 'none', GIT_OPTIONAL_LOCKS: '0' }
  return capture('git', ['-C', folder, '-c', 'core.fsmonitor=false', ...args], offline, GIT_LIMIT_MS).catch(
    () => undefined,
  )
}
