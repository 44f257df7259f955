// What a tab starts out as.
import { randomUUID } from 'node:crypto'
import { stat } from 'node:fs/promises'
import { basename, dirname, resolve } from 'node:path'
import type { AgentKind } from '../core/api'
import type { LaunchOptions } from '../core/claude/launch'
import { LIST_VARIABLE } from '../core/claude/list-names'
import { claudeFolder, type Environment } from './claude/environment'
import { findTranscript, readHead, sessionIdOf } from './claude/projects'
import { findRunningSession } from './claude/running-sessions'
import type { StoredTab } from './storage/tab-format'

export function newTab(kind: AgentKind, options: LaunchOptions, env: Environment): StoredTab {
  return {
    id: randomUUID(),
    kind,
    options,
    draft: '',
    name: basename(options.folder) || options.folder,
    sessionId: randomUUID(),
    claudeFolder: claudeFolder(env),
    listFromEnvironment: kind === 'watched' ? undefined : env[LIST_VARIABLE],
    tasks: { lists: [], seenUntil: {} },
  }
}

const watchedTab = (folder: string, env: Environment) =>
  newTab('watched', { folder, taskTools: 'tasks', askForList: true }, env)

/** Undefined if Claude's folder has no trace of the session. */
export async function sessionTab(sessionId: string, env: Environment): Promise<StoredTab | undefined> {
  const running = await findRunningSession(claudeFolder(env), sessionId)
  const transcript = await findTranscript(claudeFolder(env), sessionId, running?.folder)
  if (!transcript && !running) return undefined
  const folder = running?.folder || (transcript && ((await readHead(transcript)).folder ?? dirname(transcript)))
  return { ...watchedTab(folder ?? '.', env), sessionId }
}

/** `target` is a log's path or a session's id. A session's own transcript is opened as that session. */
export async function tabToWatch(target: string, cwd: string, env: Environment): Promise<StoredTab> {
  const path = resolve(cwd, target)
  const stats = await stat(path).catch(() => undefined)
  const isSession = !stats?.isFile() || (await findTranscript(claudeFolder(env), sessionIdOf(path))) === path
  const tab = isSession
    ? await sessionTab(stats?.isFile() ? sessionIdOf(path) : target, env)
    : { ...watchedTab((await readHead(path)).folder ?? dirname(path), env), name: basename(path), logPath: path }
  if (!tab) throw new Error(`${target} is neither a log file nor a session in ${claudeFolder(env)}.`)
  return tab
}
