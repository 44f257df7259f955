// What git says of a folder. Nothing that the folder configures is run.
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import type { Environment } from '../system/environment'
import { realFolder } from '../system/files'
import { gitIn, lineOf, lookingOnly, undefinedIfNo, withoutRedirection, type Git } from './run-git'

export interface Repository {
  root: string
  /** The folder that was asked about: the root, or one below it. */
  folder: string
  /** Holds this checkout's `HEAD` and index. */
  gitFolder: string
  /** Holds the objects and refs, which linked worktrees share. */
  commonFolder: string
  /** `sha1` or `sha256`. */
  hash: string
  /** The user's own list of what to ignore in every repository. */
  ignoreFile: string
}

export async function findRepository(folder: string, env: Environment): Promise<Repository | { why: string }> {
  const git = gitIn(folder, lookingOnly(env))
  // One question at a time, since a path may hold a line break.
  const ask = (option: string) => git(['rev-parse', option]).then(lineOf)
  try {
    const root = resolve(await ask('--show-toplevel'))
    const here = await realFolder(folder)
    const [gitFolder, commonFolder, hash, ignoreFile, isIgnored] = await Promise.all([
      ask('--absolute-git-dir'),
      ask('--git-common-dir'),
      ask('--show-object-format'),
      git(['config', '--path', 'core.excludesFile']).then(lineOf, undefinedIfNo),
      here !== root && git(['check-ignore', '--quiet', '.']).catch(undefinedIfNo),
    ])
    if (isIgnored) return { why: `${folder} is ignored by the git repository at ${root}.` }
    const configFolder = env.XDG_CONFIG_HOME || join(env.HOME ?? homedir(), '.config')
    return {
      root,
      folder: here,
      gitFolder: resolve(gitFolder),
      commonFolder: resolve(here, commonFolder),
      hash,
      ignoreFile: resolve(root, ignoreFile ?? join(configFolder, 'git', 'ignore')),
    }
  } catch (error) {
    return { why: explained(folder, (error as Error).message) }
  }
}

function explained(folder: string, complaint: string): string {
  if (/not a git repository|invalid gitfile/.test(complaint)) return `${folder} is not in a git repository.`
  if (/must be run in a work tree/.test(complaint)) return `${folder} is in a git repository that has no working files.`
  if (/dubious ownership/.test(complaint)) {
    return `git refuses the repository of ${folder}, because another user owns it. To allow it, add it to git's safe.directory.`
  }
  return complaint
}

/** Runs git on exactly this repository, even if it has gone and another lies around it. */
export const gitOn = ({ root, gitFolder }: Repository, env: Environment): Git =>
  gitIn(root, { ...lookingOnly(env), GIT_DIR: gitFolder, GIT_WORK_TREE: root })

/** Runs git as the user would: their hooks run, and find the repository as they always do. */
export const gitAsUser = ({ root }: Repository, env: Environment): Git => gitIn(root, withoutRedirection(env))

/** Undefined before the first commit. */
export const headCommit = (git: Git, variables?: Environment) =>
  git(['rev-parse', '--quiet', '--verify', 'HEAD'], { variables }).then(lineOf, undefinedIfNo)
