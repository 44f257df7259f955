import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { hookShellFor, type HookShell } from '../../core/launch/hook-shells'
import type { Environment } from '../system/environment'
import { findOnWindowsPath } from '../system/programs'

/** Looks where Claude Code does. */
function hasGitBash(env: Environment): boolean {
  const git = findOnWindowsPath('git', env)
  const besideGit = git && join(git, '..', '..', 'bin', 'bash.exe')
  const places = [env.CLAUDE_CODE_GIT_BASH_PATH, besideGit, 'C:\\Program Files\\Git\\bin\\bash.exe']
  return places.some((path) => path && existsSync(path))
}

export const hookShellOf = (version: string, env: Environment, platform = process.platform): HookShell =>
  hookShellFor(platform, version, platform === 'win32' && hasGitBash(env))
