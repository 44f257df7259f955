// A process of Claude Code that only answers a few control requests.
import { randomUUID } from 'node:crypto'
import { SHAPES } from '../../../core/formats'
import type { JsonObject } from '../../../core/json'
import type { OwnCommand } from '../../../core/launch/wiring'
import { RecordReader } from '../../../core/records/record-reader'
import { clip } from '../../../core/text'
import type { Installation } from '../../claude/find-claude'
import { TREE_VARIABLE } from '../../system/environment'
import { spawnPiped } from '../../system/spawn-piped'
import { withoutRepositoryCode } from '../../trust/repository'

/** It takes well under a second, but a long session is slow to load on a busy machine. */
const LIMIT_MS = 60_000
const STDERR_SHOWN = 500

/** The process calls no model and runs no hook or server of the user's, so it needs no trust question. */
const ARGUMENTS = [
  ...['-p', '--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose'],
  ...['--setting-sources', 'user', '--strict-mcp-config', '--settings', JSON.stringify({ disableAllHooks: true })],
]

export interface BriefLaunch extends Installation {
  own: OwnCommand
  folder: string
}

/** Writes a record, and resolves to the response or the result that follows. */
export type Ask = (record: JsonObject) => Promise<JsonObject>

/** Resolves once the process has gone. If it ends with a question unanswered, that rejects with `refusal`. */
export async function withBriefProcess(
  launch: BriefLaunch,
  args: string[],
  refusal: (why: string) => Error,
  converse: (ask: Ask) => Promise<void>,
): Promise<void> {
  const { program, own, folder } = launch
  // Not the agent's own mark: its process may be running, and must outlive this one.
  const mark = randomUUID()
  const env = { ...(await withoutRepositoryCode(folder, launch.env)), PWD: folder, [TREE_VARIABLE]: mark }

  let stderr = ''
  let answered: (record: JsonObject) => void = () => {}
  let ended: (why: string) => void = () => {}
  const end = new Promise<string>((resolve) => (ended = resolve))
  const records = new RecordReader(SHAPES, {
    record: (record) => (record.type === 'result' || record.type === 'control_response') && answered(record),
    skipped: () => {},
  })
  const child = await spawnPiped(
    { command: [program, ...ARGUMENTS, ...args], folder, env, mark, own, takesInput: true },
    {
      stdout: (bytes) => records.push(bytes),
      stderr: (bytes) => (stderr = clip(stderr + bytes.toString(), STDERR_SHOWN)),
      exit: () => ended(stderr.trim() || 'it ended with no answer'),
    },
  )
  const timer = setTimeout(ended, LIMIT_MS, 'it did not answer')
  const ask: Ask = (record) =>
    new Promise((resolve, reject) => {
      answered = resolve
      void end.then((why) => reject(refusal(why)))
      child.write(`${JSON.stringify(record)}\n`)
    })
  try {
    await converse(ask)
  } finally {
    // It has saved everything only once it exits by itself.
    child.endInput()
    await end
    clearTimeout(timer)
    await child.stop()
  }
}
