// What a tab starts out as.
import { randomUUID } from 'node:crypto'
import { stat } from 'node:fs/promises'
import { basename, dirname, resolve } from 'node:path'
import type { LaunchOptions } from '../../core/launch/arguments'
import { LIST_VARIABLE } from '../../core/formats/claude/list-names'
import { withMarks } from '../../core/invisibles'
import type { Subagent } from '../../core/tasks/model'
import { teammateId } from '../../core/team/mail'
import { clip, oneLine } from '../../core/text'
import { leadSessionOf } from '../claude/teammate-transcripts'
import { claudeFolder, type Environment } from '../system/environment'
import { findTranscript, sessionIdOf } from '../claude/projects'
import { readHead } from '../claude/transcript-ends'
import { findRunningSession } from '../claude/running-sessions'
import type { ClaudeTab, CommandTab, LogTab, TodoListTab } from '../storage/tab-format'

const MAX_NAME = 40
const MAX_LIST_TAB_NAME = 60

export const shortName = (text: string) => clip(oneLine(text), MAX_NAME)

export const defaultName = ({ worktree, folder }: LaunchOptions) => worktree ?? withMarks(basename(folder) || folder)

export function newTab(kind: ClaudeTab['kind'], options: LaunchOptions, env: Environment): ClaudeTab {
  return {
    id: randomUUID(),
    kind,
    options,
    draft: '',
    name: defaultName(options),
    sessionId: randomUUID(),
    claudeFolder: claudeFolder(env),
    listFromEnvironment: kind === 'watched' ? undefined : env[LIST_VARIABLE],
    tasks: { lists: [], seenUntil: {} },
  }
}

export const watchedTab = (folder: string, env: Environment) =>
  newTab('watched', { folder, taskTools: 'tasks', askForList: true }, env)

/** Undefined if Claude's folder has no trace of the session. */
export async function sessionTab(sessionId: string, env: Environment): Promise<ClaudeTab | undefined> {
  const running = await findRunningSession(claudeFolder(env), sessionId)
  const transcript = await findTranscript(claudeFolder(env), sessionId)
  if (!transcript && !running) return undefined
  const head = transcript ? await readHead(transcript) : {}
  const tab = watchedTab(running?.folder || (head.folder ?? dirname(transcript ?? '.')), env)
  // Only its lead's process and files tell how a teammate stands.
  const leadId = head.teammate && (await leadSessionOf(tab.claudeFolder, head.teammate.team))
  if (!leadId || !head.teammate)
    return { ...tab, sessionId, name: shortName(running?.background?.name ?? '') || tab.name }
  const { name } = head.teammate
  return { ...tab, name: oneLine(name), sessionId: leadId, member: { callId: teammateId(name), description: name } }
}

/** Watches the session that `from` shows, or an earlier one, or one of their members. */
export function relatedTab(from: ClaudeTab, sessionId: string, member: Subagent | undefined): ClaudeTab {
  const { claudeFolder, worktreeFolder, logPath, seenList, pickedList, knownTeam, options, name } = from
  const tab = {
    ...watchedTab(worktreeFolder ?? options.folder, {}),
    claudeFolder,
    logPath,
    seenList,
    pickedList,
    sessionId,
    member,
  }
  const isOwn = sessionId === from.sessionId
  return { ...tab, ...(isOwn && { tasks: from.tasks, knownTeam }), name: oneLine(member?.description ?? name) || name }
}

async function fileTab(path: string, env: Environment): Promise<ClaudeTab | LogTab> {
  const { sessionId, folder = dirname(path) } = await readHead(path)
  const name = oneLine(basename(path)) || 'Log'
  // A transcript has its sub-agents and teammates in files beside it.
  return sessionId ? { ...watchedTab(folder, env), name, logPath: path } : { id: randomUUID(), kind: 'log', name, path }
}

/** `target` is a log's path or a session's id. A session's own transcript is opened as that session. */
export async function tabToWatch(target: string, cwd: string, env: Environment): Promise<ClaudeTab | LogTab> {
  const path = resolve(cwd, target)
  const stats = await stat(path).catch(() => undefined)
  const isSession = !stats?.isFile() || (await findTranscript(claudeFolder(env), sessionIdOf(path))) === path
  const tab = isSession ? await sessionTab(stats?.isFile() ? sessionIdOf(path) : target, env) : await fileTab(path, env)
  if (!tab) throw new Error(`${target} is neither a log file nor a session in ${claudeFolder(env)}.`)
  return tab
}

export function commandTab(folder: string, command: string | string[]): CommandTab {
  const words = typeof command === 'string' ? command.trim().split(/\s+/) : command
  const firstWords = words.slice(0, 2).map((word) => basename(word))
  const name = shortName(firstWords.join(' ')) || 'Command'
  return { id: randomUUID(), kind: 'command', name, folder, command, runs: 0, lists: [] }
}

export function todoListTab(listId: string): TodoListTab {
  const name = clip(oneLine(listId), MAX_LIST_TAB_NAME) || 'Todo list'
  return { id: randomUUID(), kind: 'todo-list', name, listId, lists: [] }
}
