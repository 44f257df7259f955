// Has Claude Code itself note a rewind in the transcript, so that it holds for whatever resumes the session next.
// `--resume-session-at` would not do: it cannot go back before the first answer, is not for a terminal, and notes nothing.
import { randomUUID } from 'node:crypto'
import { controlRequest, userMessage } from '../../../core/conversation/input'
import { tooOldToRewind } from '../../../core/conversation/rewind'
import { SHAPES } from '../../../core/formats'
import { REWIND_MARK } from '../../../core/formats/claude/transcript-records'
import { cannotRewind } from '../../../core/formats/claude/versions'
import { asObject, asText, textsIn, type JsonObject } from '../../../core/json'
import type { OwnCommand } from '../../../core/launch/wiring'
import { RecordReader } from '../../../core/records/record-reader'
import { clip, oneLine } from '../../../core/text'
import type { Installation } from '../../claude/find-claude'
import { TREE_VARIABLE } from '../../system/environment'
import { spawnPiped } from '../../system/spawn-piped'
import { withoutRepositoryCode } from '../../trust/repository'

/** It takes well under a second, but a long session is slow to load on a busy machine. */
const LIMIT_MS = 60_000
const STDERR_SHOWN = 500

/** The process calls no model and runs no hook or server, so it needs no trust question. */
const ARGUMENTS = [
  ...['-p', '--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose'],
  ...['--setting-sources', 'user', '--strict-mcp-config', '--settings', JSON.stringify({ disableAllHooks: true })],
]

export interface RewindRun extends Installation {
  own: OwnCommand
  folder: string
  sessionId: string
  turnId: string
}

/** Where the rewind is made: in the session, in a new one with this id, or in a copy that is thrown away. */
export type Into = 'session' | { forkId: string } | 'trial'

type Ask = (record: JsonObject) => Promise<JsonObject>

const refusal = (why: string) => new Error(`Claude Code cannot go back to that message: ${oneLine(why)}.`)

async function converse(ask: Ask, { turnId, capabilities: { version } }: RewindRun): Promise<void> {
  const rewind = async (target: string, lastSeen?: string) => {
    const request = { target_message_uuid: target, last_seen_user_message_uuid: lastSeen }
    const answer = await ask(controlRequest(randomUUID(), { subtype: 'rewind_conversation', ...request }))
    if (answer.type === 'result') throw refusal(textsIn(answer.errors).join(' '))
    const { error, response } = asObject(answer.response)
    if (error !== undefined) throw new Error(tooOldToRewind(version))
    return asObject(response)
  }
  const markId = REWIND_MARK + randomUUID().slice(REWIND_MARK.length)
  // No message has this id yet, so this only finds out whether the version knows the request.
  await rewind(markId)
  // A rewind must name the latest message, and a fork is not saved until it has one of its own. A local command is both.
  await ask(userMessage({ text: '/cost' }, markId))
  const { rewound, error } = await rewind(turnId, markId)
  if (rewound === true) return
  await rewind(markId)
  throw refusal(asText(error) ?? 'it gives no reason')
}

/** Resolves once the process has gone. Rejects with a refusal for the user. */
export async function runRewind(run: RewindRun, into: Into): Promise<void> {
  const { program, capabilities, own, folder, sessionId } = run
  if (cannotRewind(capabilities.version)) throw new Error(tooOldToRewind(capabilities.version))
  const forkFlags = typeof into === 'object' ? ['--session-id', into.forkId] : ['--no-session-persistence']
  const command = [
    program,
    ...ARGUMENTS,
    '--resume',
    sessionId,
    ...(into === 'session' ? [] : ['--fork-session', ...forkFlags]),
  ]
  // Not the agent's own mark: its process may be running, and must outlive this one.
  const mark = randomUUID()
  const env = { ...(await withoutRepositoryCode(folder, run.env)), PWD: folder, [TREE_VARIABLE]: mark }

  let stderr = ''
  let answered: (record: JsonObject) => void = () => {}
  let ended: (why: string) => void = () => {}
  const end = new Promise<string>((resolve) => (ended = resolve))
  const records = new RecordReader(SHAPES, {
    record: (record) => (record.type === 'result' || record.type === 'control_response') && answered(record),
    skipped: () => {},
  })
  const child = await spawnPiped(
    { command, folder, env, mark, own, takesInput: true },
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
    await converse(ask, run)
  } finally {
    // It has saved everything only once it exits by itself.
    child.endInput()
    await end
    clearTimeout(timer)
    await child.stop()
  }
}
