// What git says of a folder. Nothing that the folder configures is run.
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import type { Environment } from '../system/environment'
import { realFolder } from '../system/files'
import { gitIn, lineOf, lookingOnly, undefinedIfNo, withoutRedirection, type Git } from './run-git'

export interface Checkout {
  root: string
  /** Where its `HEAD` and index lie. */
  gitFolder: string
}

export interface Repository extends Checkout {
  /** The folder that was asked about: the root, or one below it. */
  folder: string
  /** Holds the objects and refs, which linked worktrees share. */
  commonFolder: string
  /** `sha1` or `sha256`. */
  hash: string
  /** The user's own list of what to ignore in every repository. */
  ignoreFile: string
}

/** One question at a time, since a path may hold a line break. */
const ask = (git: Git, option: string) => git(['rev-parse', option]).then(lineOf)

export async function findCheckout(folder: string, env: Environment): Promise<Checkout | { why: string }> {
  const git = gitIn(folder, lookingOnly(env))
  return Promise.all([ask(git, '--show-toplevel'), ask(git, '--absolute-git-dir')]).then(
    ([root, gitFolder]) => ({ root: resolve(root), gitFolder: resolve(gitFolder) }),
    (error: Error) => ({ why: explained(folder, error.message) }),
  )
}

/** The repository in which a folder's changes can be seen. */
export async function findRepository(folder: string, env: Environment): Promise<Repository | { why: string }> {
  const [checkout, here] = await Promise.all([findCheckout(folder, env), realFolder(folder)])
  if ('why' in checkout) return checkout
  const git = gitIn(folder, lookingOnly(env))
  try {
    const [commonFolder, hash, ignoreFile, isIgnored] = await Promise.all([
      ask(git, '--git-common-dir'),
      ask(git, '--show-object-format'),
      git(['config', '--path', 'core.excludesFile']).then(lineOf, undefinedIfNo),
      here !== checkout.root && git(['check-ignore', '--quiet', '.']).catch(undefinedIfNo),
    ])
    if (isIgnored) return { why: `${folder} is ignored by the git repository at ${checkout.root}.` }
    const configFolder = env.XDG_CONFIG_HOME || join(env.HOME ?? homedir(), '.config')
    return {
      ...checkout,
      folder: here,
      commonFolder: resolve(here, commonFolder),
      hash,
      ignoreFile: resolve(checkout.root, ignoreFile ?? join(configFolder, 'git', 'ignore')),
    }
  } catch (error) {
    return { why: explained(folder, (error as Error).message) }
  }
}

export const notInRepository = (folder: string) => `${folder} is not in a git repository.`

function explained(folder: string, complaint: string): string {
  if (/not a git repository|invalid gitfile/.test(complaint)) return notInRepository(folder)
  if (/must be run in a work tree/.test(complaint)) return `${folder} is in a git repository that has no working files.`
  if (/dubious ownership/.test(complaint)) {
    return `git refuses the repository of ${folder}, because another user owns it. To allow it, add it to git's safe.directory.`
  }
  return complaint
}

/** Runs git on exactly this repository, even if it has gone and another lies around it. */
export const gitOn = ({ root, gitFolder }: Repository, env: Environment): Git =>
  gitIn(root, { ...lookingOnly(env), GIT_DIR: gitFolder, GIT_WORK_TREE: root })

/** For what all the repository's checkouts share: its branches and its worktrees. It works when this checkout has gone. */
export const gitOnShared = ({ commonFolder }: Repository, env: Environment): Git =>
  gitIn(commonFolder, { ...lookingOnly(env), GIT_DIR: commonFolder })

/** Runs git as the user would: their hooks run, and find the repository as they always do. */
export const gitAsUser = ({ root }: Repository, env: Environment): Git => gitIn(root, withoutRedirection(env))

/** Undefined before the first commit. */
export const headCommit = (git: Git, variables?: Environment) =>
  git(['rev-parse', '--quiet', '--verify', 'HEAD'], { variables }).then(lineOf, undefinedIfNo)
