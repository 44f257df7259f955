import { createReadStream } from 'node:fs'
import { LogReader, type LogContents } from '../core/log-reader'
import { report } from '../core/tasks/report'
import { oneLine } from '../core/text'
import { whyFileFailed } from '../host/file-errors'
import { EXIT_UNREADABLE } from './arguments'
import { listsAsText } from './list-text'

async function readLog(path: string): Promise<LogContents> {
  const reader = new LogReader()
  for await (const bytes of path === '-' ? process.stdin : createReadStream(path)) reader.push(bytes as Buffer)
  return reader.end()
}

/** `JSON.stringify` leaves these raw, and a terminal would act on some of them. */
const escapeControls = (json: string) =>
  json.replace(/[\u007f-\u009f\u2028\u2029]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`)

/** Resolves to the exit status. */
export async function printTasks(path: string, asJson: boolean): Promise<number> {
  let contents: LogContents
  try {
    contents = await readLog(path)
  } catch (error) {
    console.error(oneLine(`taskdeck: cannot read ${path === '-' ? 'standard input' : path}: ${whyFileFailed(error)}`))
    return EXIT_UNREADABLE
  }

  const reported = report(contents.lists, contents.warnings)
  console.log(asJson ? escapeControls(JSON.stringify(reported)) : listsAsText(contents.lists))
  if (!asJson) for (const warning of reported.warnings) console.error(oneLine(`warning: ${warning}`))
  return 0
}
