import { devNull } from 'node:os'
import { parse } from 'node:path'
import spawn from 'cross-spawn'
import type { GitSetting } from '../../core/trust/git-config'
import type { Environment } from '../system/environment'
import { signal as sendSignal } from '../system/processes'
import { endWindowsTree } from '../system/windows-processes'

const GIT_LIMIT_MS = 5_000

/** Git takes this name for an empty file on every system. Git for Windows cannot open Node's `devNull`. */
export const NO_FILE = '/dev/null'

/** Without this, Git for Windows fails on a path of over 260 characters, and our folders make every path longer. */
export const LONG_PATHS: GitSetting = ['core.longpaths', 'true']

/** Not `NO_FILE`: on Windows that would be a folder on the current drive, which any user can make. */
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

/** Variables that would point git at another repository, or change what it prints. A hook that starts us has some. */
const REDIRECTING =
  /^GIT_(DIR|COMMON_DIR|WORK_TREE|IMPLICIT_WORK_TREE|PREFIX|NAMESPACE|INDEX_FILE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|QUARANTINE_PATH|(SHALLOW|GRAFT)_FILE|CONFIG|CONFIG_PARAMETERS|DEFAULT_HASH|ATTR_SOURCE|DIFF_OPTS|EXTERNAL_DIFF|\w+_PATHSPECS)$/

export const withoutRedirection = (env: Environment): Environment =>
  Object.fromEntries(Object.entries(env).filter(([name]) => !REDIRECTING.test(name)))

/** For a git that only looks: no hook or monitor runs, and a partial clone fetches nothing. */
export function lookingOnly(env: Environment): Environment {
  const offline = { GIT_ALLOW_PROTOCOL: 'none', GIT_NO_LAZY_FETCH: '1', GIT_OPTIONAL_LOCKS: '0', LC_ALL: 'C' }
  return withGitSettings({ ...withoutRedirection(env), ...offline }, [
    NO_HOOKS,
    LONG_PATHS,
    ['core.fsmonitor', 'false'],
  ])
}

export class GitError extends Error {
  constructor(
    message: string,
    /** Absent if git did not start, or was ended by a signal. */
    readonly status?: number,
  ) {
    super(message)
  }
}

/** For `catch`, where a command says "no" by exiting with 1. */
export function undefinedIfNo(error: unknown): undefined {
  if (!(error instanceof GitError && error.status === 1)) throw error
}

export interface RunOptions {
  input?: Buffer | string
  signal?: AbortSignal
  /** Added to the environment. */
  variables?: Environment
}

/** Runs git and gives what it printed. Rejects in git's own words, and only once the process has gone. */
export type Git = (args: string[], options?: RunOptions) => Promise<Buffer>

/** How long to wait for the pipes of a git that has exited. A daemon that a hook started may hold them for good. */
const PIPES_MS = 2_000

/** The one way in which we run git. */
export function gitIn(folder: string, env: Environment): Git {
  return (args, { input, signal, variables } = {}) =>
    new Promise((resolve, reject) => {
      signal?.throwIfAborted()
      // In a session of its own, neither git nor a hook has a terminal to ask on.
      const detached = process.platform !== 'win32'
      const child = spawn('git', ['-C', folder, ...args], {
        // Windows looks for a program in the current folder first.
        cwd: parse(process.execPath).root,
        env: { ...env, GIT_TERMINAL_PROMPT: '0', ...variables },
        stdio: [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'],
        detached,
        windowsHide: true,
      })
      const printed: Buffer[] = []
      const complaints: Buffer[] = []
      child.stdout?.on('data', (chunk: Buffer) => printed.push(chunk))
      child.stderr?.on('data', (chunk: Buffer) => complaints.push(chunk))
      // A git that fails stops reading. Its status says why.
      child.stdin?.on('error', () => {}).end(input)

      // The whole group, since git may be waiting for a filter. On this signal git removes its locks.
      const { pid = 0 } = child
      const isAlive = () => child.exitCode === null && child.signalCode === null
      const stop = () => (detached ? sendSignal(-pid, 'SIGTERM') : void endWindowsTree({ pid, isAlive }))
      if (child.pid) signal?.addEventListener('abort', stop)
      let pipesTimer: NodeJS.Timeout | undefined
      child.on('error', (error: NodeJS.ErrnoException) => {
        reject(new GitError(error.code === 'ENOENT' ? 'git is not installed, or is not on the PATH.' : error.message))
      })
      child.on('exit', () => {
        signal?.removeEventListener('abort', stop)
        pipesTimer = setTimeout(() => child.stderr?.destroy(), PIPES_MS)
      })
      child.on('close', (status, killedBy) => {
        clearTimeout(pipesTimer)
        if (status === 0) return resolve(Buffer.concat(printed))
        if (signal?.aborted) return reject(signal.reason as Error)
        const words = Buffer.concat(complaints).toString().trim()
        const message = words.replace(/^fatal: /, '') || `git ${args[0]} ended with ${killedBy ?? `status ${status}`}.`
        reject(new GitError(message, status ?? undefined))
      })
    })
}

/** The one line that a command printed. */
export const lineOf = (printed: Buffer) => printed.toString().replace(/\n$/, '')

/** For commands that list or print what is stored. Safe in a folder that is not trusted. Undefined if git fails. */
export function readWithGit(folder: string, args: string[], env: Environment): Promise<string | undefined> {
  // The environment is otherwise left as it is, so that this sees the configuration that an agent's git would.
  const git = gitIn(folder, { ...env, GIT_ALLOW_PROTOCOL: 'none', GIT_OPTIONAL_LOCKS: '0' })
  const signal = AbortSignal.timeout(GIT_LIMIT_MS)
  return git(['-c', 'core.fsmonitor=false', ...args], { signal }).then(String, () => undefined)
}
