// Everything that `taskdeck tasks` can read. A source is read once, or again and again to follow it.
import { readdir, stat } from 'node:fs/promises'
import { basename, join, resolve } from 'node:path'
import { isTaskFileName } from '../core/claude/task-files'
import { LogReader, type LogContents } from '../core/log-reader'
import { emptyBoard, reduce } from '../core/tasks/reducer'
import { claudeFolder } from '../host/claude/environment'
import { readTodoFile, todoListOfFile } from '../host/claude/todo-files'
import { Transcript } from '../host/claude/transcript'
import { LogReplacedError } from '../host/logs/file-tail'
import { LIVENESS_MS, mayBeWritten } from '../host/logs/liveness'
import { Catalog } from '../host/sessions/catalog'
import { ClaudeFolderReader, ListFolderReader } from '../host/sessions/folder-readers'
import { SessionReader } from '../host/sessions/session-reader'
import type { TasksInvocation } from './arguments'

/** `isFinal`: no later read will follow. */
export type Source = (isFinal: boolean) => Promise<LogContents>

const CLAUDE_FOLDER_SIGNS = ['tasks', 'projects', 'todos', 'sessions', 'teams']

/** `showsState`: the output tells work in progress from work that has stalled. */
function logSource(path: string, showsState: boolean): Source {
  const start = () => ({
    transcript: new Transcript(path, { onlyLists: true }),
    reader: new LogReader(),
    hasEnded: false,
  })
  let pass = start()
  let checkedAt = 0
  let isCaughtUp = false
  let grewAt: number | undefined

  return async function read(isFinal) {
    const { transcript, reader } = pass
    try {
      for await (const records of transcript.read({ isFinal })) {
        if (records.length > 0 && isCaughtUp) grewAt = Date.now()
        if (records.length > 0 && pass.hasEnded) throw new LogReplacedError()
        for (const record of records) reader.read(record)
      }
    } catch (error) {
      if (!(error instanceof LogReplacedError)) throw error
      pass = start()
      return read(isFinal)
    }
    if (isFinal) reader.finish()
    if (reader.isWorking && (showsState || !isFinal) && !pass.hasEnded && Date.now() - checkedAt > LIVENESS_MS) {
      pass.hasEnded = !(await mayBeWritten(path, grewAt ?? reader.lastAt, transcript.changedAt))
      checkedAt = Date.now()
      if (pass.hasEnded) reader.finish()
      if (pass.hasEnded && showsState) reader.halt(reader.lastAt)
    }
    isCaughtUp = true
    const warnings = transcript.warnings.all
    if (isFinal) return reader.end(warnings)
    // A live log may begin with a banner, so what is not known yet is only a warning.
    const { warnings: own, ...contents } = reader.contents
    return { ...contents, warnings: [...warnings, ...own, ...[reader.refusal(warnings) ?? []].flat()] }
  }
}

function todoFileSource(path: string): Source | undefined {
  const list = todoListOfFile(basename(path))
  let board = emptyBoard
  return (
    list &&
    (async (isFinal) => {
      const items = await readTodoFile(path)
      if (items) board = reduce(board, { type: 'written', list, items })
      else if (isFinal) throw new Error('it is not a JSON array of todos')
      // A file cannot say that nothing is working on it.
      return { lists: board.lists.map((read) => ({ ...read, working: read.current })), warnings: [] }
    })
  )
}

async function folderSource(path: string): Promise<Source> {
  const names = await readdir(path)
  const isList = names.some(isTaskFileName) || names.every((name) => name.startsWith('.'))
  const isClaudeFolder = names.some((name) => CLAUDE_FOLDER_SIGNS.includes(name))
  if (!isList && !isClaudeFolder) {
    const hint = CLAUDE_FOLDER_SIGNS.includes(basename(path)) ? '; name the folder above it, or something in it' : ''
    throw new Error(`it is neither a list folder nor a Claude folder${hint}`)
  }
  const reader = isList ? new ListFolderReader(path) : new ClaudeFolderReader(path)
  return () => reader.read()
}

function sessionSource(sessionId: string): Source {
  const folder = claudeFolder(process.env)
  const reader = new SessionReader(folder, sessionId)
  return async (isFinal) => {
    const contents = await reader.read()
    if (isFinal && !reader.isKnown) throw new Error(`${join(folder, 'projects')} has no such session`)
    return contents
  }
}

function latestUnfinishedSource(): Source {
  const catalog = new Catalog(claudeFolder(process.env))
  let followed: Source | undefined
  return async (isFinal) => {
    if (followed) return followed(isFinal)
    const found = await catalog.latestUnfinished(process.cwd())
    followed = found && sessionSource(found.id)
    return found?.contents ?? { lists: [], warnings: ['no session in this folder has an unfinished list'] }
  }
}

export async function sourceFor({ path, sessionId, format }: TasksInvocation): Promise<Source> {
  if (sessionId !== undefined) return sessionSource(sessionId)
  if (path === undefined) return latestUnfinishedSource()
  if ((await stat(path)).isDirectory()) return folderSource(resolve(path))
  // The name of a file in `todos/` gives its agent, but only its shape says that it is one.
  const todos = todoListOfFile(basename(path)) && (await readTodoFile(path))
  const isTodoFile = todos?.every(({ content }) => content !== '')
  return (isTodoFile && todoFileSource(path)) || logSource(path, format === 'text' || format === 'line')
}
