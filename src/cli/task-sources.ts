// Everything that `taskdeck tasks` can read. A source is read once, or again and again to follow it.
import { stat } from 'node:fs/promises'
import { basename, resolve } from 'node:path'
import { LogReader, type LogContents } from '../core/formats/log-reader'
import { emptyBoard, reduce } from '../core/tasks/reducer'
import { readTodoFile, todoListOfFile } from '../host/claude/todo-files'
import { Transcript } from '../host/claude/transcript'
import { LogReplacedError } from '../host/system/file-tail'
import { LIVENESS_MS, mayBeWritten } from '../host/system/liveness'
import type { TasksInvocation } from './arguments'

/** `isFinal`: no later read will follow. */
export type Source = (isFinal: boolean) => Promise<LogContents>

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

export async function sourceFor({ path, sessionId, format }: TasksInvocation): Promise<Source> {
  // A log needs none of that code, and is read sooner without it.
  const inClaude = () => import('./claude-sources')
  if (sessionId !== undefined) return (await inClaude()).sessionSource(sessionId)
  if (path === undefined) return (await inClaude()).latestUnfinishedSource()
  if ((await stat(path)).isDirectory()) return (await inClaude()).folderSource(resolve(path))
  // The name of a file in `todos/` gives its agent, but only its shape says that it is one.
  const todos = todoListOfFile(basename(path)) && (await readTodoFile(path))
  const isTodoFile = todos?.every(({ content }) => content !== '')
  return (isTodoFile && todoFileSource(path)) || logSource(path, format === 'text' || format === 'line')
}
