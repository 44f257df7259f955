import { setTimeout as delay } from 'node:timers/promises'
import { LogReader } from '../core/agent/log-reader'
import { listsAsMarkdown } from '../core/tasks/markdown'
import { report, warningsOf, type LogContents } from '../core/tasks/report'
import { oneLine } from '../core/text'
import { errorCode, whyFileFailed } from '../host/system/file-errors'
import { EXIT_UNREADABLE, type TasksInvocation } from './arguments'
import { jsonForTerminal } from './json-text'
import { listsAsLine, listsAsText } from './list-text'
import { printLine } from './standard-output'
import { sourceFor } from './task-sources'

const WATCH_INTERVAL_MS = 200

const WRITERS: Record<TasksInvocation['format'], (contents: LogContents) => string> = {
  text: listsAsText,
  line: listsAsLine,
  markdown: ({ lists, phase }) => listsAsMarkdown(lists, phase),
  json: (contents) => jsonForTerminal(report(contents)),
}

/** Returns a function that prints contents, unless they would read the same as the last time. */
function printer(format: TasksInvocation['format']): (contents: LogContents) => void {
  const gap = format === 'text' || format === 'markdown' ? '\n' : ''
  let last: string | undefined
  const warned = new Set<string>()
  return (contents) => {
    const text = WRITERS[format](contents)
    if (text !== last) printLine(last === undefined ? text : gap + text)
    last = text
    for (const warning of format === 'json' ? [] : warningsOf(contents)) {
      if (!warned.has(warning)) console.error(oneLine(`warning: ${warning}`))
      warned.add(warning)
    }
  }
}

async function printInput(watch: boolean, print: (contents: LogContents) => void): Promise<void> {
  const reader = new LogReader({ onlyLists: true })
  for await (const bytes of process.stdin) {
    reader.push(bytes as Buffer)
    if (watch) reader.pause()
    if (watch && reader.hasKnownRecords) print(reader.contents)
  }
  // The program that fed the pipe has ended.
  reader.end()
  if (reader.refusal) throw new Error(reader.refusal)
  print(reader.contents)
}

async function printSource(invocation: TasksInvocation, print: (contents: LogContents) => void): Promise<void> {
  const read = await sourceFor(invocation)
  print(await read(!invocation.watch))
  while (invocation.watch) {
    await delay(WATCH_INTERVAL_MS)
    // A file that is being replaced is gone for a moment.
    await read(false).then(print, (error: unknown) => {
      if (errorCode(error) !== 'ENOENT') throw error
    })
  }
}

/** Resolves to the exit status. */
export async function printTasks(invocation: TasksInvocation): Promise<number> {
  const { path, sessionId, format, watch } = invocation
  try {
    await (path === '-' ? printInput(watch, printer(format)) : printSource(invocation, printer(format)))
    return 0
  } catch (error) {
    const source = path === '-' ? 'standard input' : (path ?? (sessionId ? `session ${sessionId}` : "Claude's folder"))
    console.error(oneLine(`taskdeck: cannot read ${source}: ${whyFileFailed(error)}`))
    return EXIT_UNREADABLE
  }
}
