// What a repository's own configuration and hooks would run.
import { resolve } from 'node:path'
import type { Finding } from '../../core/trust/findings'
import { foundInGitConfig, hooksThatRun, overrulingSettings, type GitSetting } from '../../core/trust/git-config'
import type { Environment } from '../system/environment'
import { exists, namesIn } from '../system/files'
import { NO_HOOKS, readWithGit, withGitSettings } from '../git/run-git'

const MAX_DEPTH = 8

interface Repository {
  /** The settings of the repository itself, and not the user's. */
  settings: GitSetting[]
  hooks: { name: string; path: string }[]
}

async function readRepository(folder: string, env: Environment): Promise<Repository> {
  const [listing = '', hooksPath] = await Promise.all([
    readWithGit(folder, ['config', '--list', '--show-scope', '-z'], env),
    readWithGit(folder, ['rev-parse', '--git-path', 'hooks'], env),
  ])
  const all = [...listing.matchAll(/(\w+)\0([^\n\0]*)\n?([^\0]*)\0/g)].map(([, scope, key = '', value = '']) => ({
    isOwn: scope === 'local' || scope === 'worktree',
    setting: [key, value] satisfies GitSetting,
  }))
  const hooksFolder = resolve(folder, hooksPath?.trimEnd() ?? '')
  const chosen = all.findLast(({ setting }) => setting[0] === 'core.hookspath')
  const areUsersHooks = chosen?.isOwn === false && /^[/~]/.test(chosen.setting[1])
  const names = hooksPath === undefined || areUsersHooks ? [] : await namesIn(hooksFolder)
  return {
    settings: all.flatMap(({ isOwn, setting }) => (isOwn ? [setting] : [])),
    hooks: names
      .filter((name) => !name.endsWith('.sample'))
      .map((name) => ({ name, path: resolve(hooksFolder, name) })),
  }
}

/** `git status` also runs in each repository that is checked out inside. */
async function readWithSubmodules(folder: string, env: Environment, depth = 0): Promise<Repository> {
  const [own, index = ''] = await Promise.all([
    readRepository(folder, env),
    readWithGit(folder, ['ls-files', '-sz', ':/'], env),
  ])
  for (const [, path = ''] of depth < MAX_DEPTH ? index.matchAll(/(?:^|\0)160000 [^\t]*\t([^\0]*)/g) : []) {
    if (!(await exists(resolve(folder, path, '.git')))) continue
    const { settings, hooks } = await readWithSubmodules(resolve(folder, path), env, depth + 1)
    own.settings.push(...settings)
    own.hooks.push(...hooks)
  }
  return own
}

export async function reviewRepository(folder: string, makesWorktree: boolean, env: Environment): Promise<Finding[]> {
  const { settings, hooks } = await readWithSubmodules(folder, env)
  return [
    ...foundInGitConfig(settings, makesWorktree).map((found) => ({ ...found, file: "git's configuration" })),
    ...hooks
      .filter(({ name }) => hooksThatRun(makesWorktree).includes(name))
      .map(({ name, path }) => ({ file: path, kind: 'Git hook', detail: name })),
  ]
}

/** An environment in which git runs none of the repository's programs. Older Claude Code runs git with no such guard. */
export async function withoutRepositoryCode(folder: string, env: Environment): Promise<Environment> {
  const { settings, hooks } = await readWithSubmodules(folder, env)
  const overruling = [...overrulingSettings(settings), ...(hooks.length > 0 ? [NO_HOOKS] : [])]
  return overruling.length > 0 ? withGitSettings(env, overruling) : env
}
