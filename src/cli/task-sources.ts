// Everything that `taskdeck tasks` can read. A source is read once, or again and again to follow it.
import { stat } from 'node:fs/promises'
import { basename, resolve } from 'node:path'
import { itemsIn } from '../core/tasks/items'
import type { LogContents } from '../core/tasks/report'
import { emptyBoard, reduce } from '../core/tasks/reducer'
import { readTodoFile, todoListOfFile } from '../host/claude/todo-files'
import { LogFile } from '../host/logs/log-file'
import { jsonIn } from '../host/system/files'
import type { TasksInvocation } from './arguments'

/** `isFinal`: no later read will follow. */
export type Source = (isFinal: boolean) => Promise<LogContents>

/** `showsState`: the output tells work in progress from work that has stalled. */
function logSource(path: string, showsState: boolean): Source {
  const file = new LogFile(path, { onlyLists: true })
  return async (isFinal) => {
    await file.read({ isFinal, mayHaveEnded: ({ isWorking }) => isWorking && (showsState || !isFinal) })
    const { contents, refusal } = file.reader
    if (refusal && isFinal) throw new Error(refusal)
    // A live log may begin with a banner, so what is not known yet is only a warning.
    return refusal ? { ...contents, warnings: [...new Set([...contents.warnings, refusal])] } : contents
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
      // A file cannot tell whether anyone is at work, so assume so, rather than show its tasks as stalled.
      return { lists: board.lists.map((read) => ({ ...read, working: read.current })), warnings: [] }
    })
  )
}

export async function sourceFor({ path, sessionId, format }: TasksInvocation): Promise<Source> {
  // Loaded late: a log needs none of the code for Claude's folder, and is read sooner without it.
  const inClaude = () => import('./claude-sources')
  if (sessionId !== undefined) return (await inClaude()).sessionSource(sessionId)
  if (path === undefined) return (await inClaude()).latestUnfinishedSource()
  if ((await stat(path)).isDirectory()) return (await inClaude()).folderSource(resolve(path))
  // The name of a file in `todos/` gives its agent, but only its shape says that it is one.
  // One with a faulty item is read as any plain list is, which names the item's line.
  const todos = todoListOfFile(basename(path)) && (await jsonIn(path))
  const isTodoFile = Array.isArray(todos) && todos.every((todo) => itemsIn([todo])?.[0]?.content)
  return (isTodoFile && todoFileSource(path)) || logSource(path, format === 'text' || format === 'line')
}
