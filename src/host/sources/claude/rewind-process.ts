// Has Claude Code itself note a rewind in the transcript, so that it holds for whatever resumes the session next.
// `--resume-session-at` would not do: it cannot go back before the first answer, is not for a terminal, and notes nothing.
import { randomUUID } from 'node:crypto'
import { controlRequest, userMessage } from '../../../core/conversation/input'
import { tooOldToRewind } from '../../../core/conversation/rewind'
import { REWIND_MARK } from '../../../core/formats/claude/transcript-records'
import { cannotRewind } from '../../../core/formats/claude/versions'
import { asObject, asText, textsIn } from '../../../core/json'
import { oneLine } from '../../../core/text'
import { withBriefProcess, type Ask, type BriefLaunch } from './brief-process'

export interface RewindRun extends BriefLaunch {
  sessionId: string
  turnId: string
}

/** Where the rewind is made: in the session, in a new one with this id, or in a copy that is thrown away. */
export type Into = 'session' | { forkId: string } | 'trial'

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
  const { capabilities, sessionId } = run
  if (cannotRewind(capabilities.version)) throw new Error(tooOldToRewind(capabilities.version))
  const forkFlags = typeof into === 'object' ? ['--session-id', into.forkId] : ['--no-session-persistence']
  const args = ['--resume', sessionId, ...(into === 'session' ? [] : ['--fork-session', ...forkFlags])]
  await withBriefProcess(run, args, refusal, (ask) => converse(ask, run))
}
