// A transcript holds the same conversation as a stream, but none of its markers: they have to be inferred.
import { asNumber, asObject, asText, objectsIn, type JsonObject } from '../../json'
import { readMail, teammateName } from '../../team/mail'
import { textOf } from '../content'
import type { Meaning, TurnEnd } from '../events'
import { HOOK_ATTACHMENTS } from './read-notices'
import { splitRan } from './typed-commands'
import { isVersion20 } from './versions'

export const isTranscriptRecord = (record: JsonObject) => typeof record.sessionId === 'string' && 'type' in record

/** Our type for a record of which only its place in the transcript's tree is kept. */
const LINK = 'link'

const TITLE_TYPES: unknown[] = ['custom-title', 'ai-title']

/** Begins the id of a command that we send only to make a rewind. Neither it nor its output is part of the conversation. */
export const REWIND_MARK = '7a5cdec0'
const isMarked = (id: unknown) => typeof id === 'string' && id.startsWith(REWIND_MARK)

const turnEnd = (outcome: TurnEnd['outcome']): TurnEnd => ({ kind: 'turn-end', outcome, text: '', contextWindows: {} })
const tagged = (text: string, tag: string) => new RegExp(`<${tag}>(.*?)</${tag}>`, 's').exec(text)?.[1]

const mailIn = (text: string, isMidTurn: boolean) =>
  readMail(text).map((mail, index): Meaning => ({
    kind: 'prompt',
    text: mail.text,
    isMidTurn: isMidTurn || index > 0,
    mail,
  }))

/** What an editor, or Claude Code itself, adds to a person's words, ahead of them or in a block of its own. */
const ADDED_CONTEXT = /^(?:\s*<(ide_\w+|system-reminder)>.*?<\/\1>)+\s*/s

function typedIn(content: unknown): string {
  const texts = typeof content === 'string' ? [content] : objectsIn(content).map((block) => textOf([block]))
  return texts.flatMap((text) => text.replace(ADDED_CONTEXT, '') || []).join('\n')
}

export function commandOutput(text: string, uuid?: string): Meaning[] {
  const inner = text.replace(/<\/?(local-command|bash)-std(out|err)>/g, '').trim()
  return inner === '' ? [] : [{ kind: 'command-output', text: inner, uuid }]
}

function readTyped(content: unknown, isMidTurn: boolean): Meaning[] {
  const { ran, rest } = splitRan(content)
  const text = typedIn(rest)
  if (ran) return [{ kind: 'prompt', text, isMidTurn, ran }]
  const mail = mailIn(text, isMidTurn)
  if (mail.length > 0) return mail
  if (text.startsWith('[Request interrupted by user')) return [turnEnd('interrupted')]
  if (text.startsWith('<task-notification>')) {
    const [callId = '', status = '', summary] = ['tool-use-id', 'status', 'summary'].map((tag) => tagged(text, tag))
    return [{ kind: 'work-end', callId, status, summary }]
  }
  if (/^<(local-command-|agent-notification)/.test(text) || text.trim() === '') return []
  if (text.startsWith('<bash-std')) return commandOutput(text)
  if (text.startsWith('<bash-input>')) return [{ kind: 'prompt', text: `! ${tagged(text, 'bash-input')}`, isMidTurn }]
  const command = text.startsWith('<command-') ? tagged(text, 'command-name') : undefined
  return [
    { kind: 'prompt', text: command ? `${command} ${tagged(text, 'command-args') ?? ''}`.trim() : text, isMidTurn },
  ]
}

function beforeResult(record: JsonObject, callId: string): Meaning[] {
  const { status, team_name, name, runId, taskId } = asObject(record.toolUseResult)
  if (status === 'async_launched' && runId !== undefined) {
    return [{ kind: 'job-start', callId, workId: asText(taskId) ?? callId, isWorkflow: true, isBackground: true }]
  }
  if (status === 'teammate_spawned' && typeof team_name === 'string') {
    return [{ kind: 'in-team', name: team_name, spawned: asText(name) }]
  }
  // Version 2.0 records no end for a background agent, so it cannot be followed.
  const isFollowable = status === 'async_launched' && !isVersion20(record.version)
  return isFollowable ? [{ kind: 'subagent-start', callId, isBackground: true }] : []
}

/** What a stream has under other names. */
function readSystem({ subtype, content, uuid, error, retryAttempt, maxRetries, retryInMs }: JsonObject): Meaning[] {
  if (subtype === 'local_command') {
    const text = textOf(content)
    return text.startsWith('<command-') ? readTyped(text, true) : commandOutput(text, asText(uuid))
  }
  const [attempt, maxAttempts, delayMs, status] = [retryAttempt, maxRetries, retryInMs, asObject(error).status].map(
    asNumber,
  )
  return subtype === 'api_error' && attempt ? [{ kind: 'retry', attempt, maxAttempts, delayMs, status }] : []
}

function readContext(record: JsonObject): Meaning[] {
  // A cloud provider's answer names the model differently from how it must be asked for.
  const model = asText(record.requestedModel ?? asObject(record.message).model)
  const context: Meaning = {
    kind: 'context',
    folder: asText(record.cwd),
    version: asText(record.version),
    model: model?.startsWith('<') ? undefined : model,
    mode: asText(record.permissionMode),
    costUsd: asNumber(record.totalCostUSD),
  }
  const [name, member] = [asText(record.teamName), asText(record.agentName)]
  return name && member && !record.isSidechain ? [context, { kind: 'in-team', name, member }] : [context]
}

/** At a resume, the CLI closes the turn that its last process left open. Those records bear the time of the resume. */
function patchesDeadTurn({ toolUseResult, message, isApiErrorMessage }: JsonObject): boolean {
  if (asText(toolUseResult)?.startsWith('[Tool call interrupted')) return true
  const { model, content } = asObject(message)
  return model === '<synthetic>' && !isApiErrorMessage && textOf(content) === 'No response requested.'
}

/** Adds what a transcript's record means beyond what the same record would in a stream. */
export function withTranscriptMeanings(record: JsonObject, meanings: Meaning[]): Meaning[] {
  if (record.type === LINK || patchesDeadTurn(record)) return []
  if (isMarked(record.uuid) || (record.type === 'system' && isMarked(record.parentUuid))) return []
  const title = TITLE_TYPES.includes(record.type) ? asText(record.customTitle ?? record.aiTitle) : undefined
  if (title !== undefined) return [{ kind: 'title', title, isChosen: record.type === 'custom-title' }]
  const { content, stop_reason } = asObject(record.message)
  const result = objectsIn(content).find(({ type }) => type === 'tool_result')
  const before = result ? beforeResult(record, asText(result.tool_use_id) ?? '') : []

  const after: Meaning[] = []
  const { type: attached, prompt } = asObject(record.attachment)
  after.push(...(HOOK_ATTACHMENTS.get(attached)?.(asObject(record.attachment)) ?? []))
  if (attached === 'queued_command') after.push(...readTyped(prompt, true))
  if (record.type === 'user' && !result && !record.isMeta && !record.isCompactSummary) {
    after.push(...readTyped(content, false))
  }
  if (record.type === 'system') after.push(...readSystem(record))
  if (record.isApiErrorMessage) after.push(turnEnd('failed'))
  else if (stop_reason === 'end_turn' && objectsIn(content).at(-1)?.type === 'text') after.push(turnEnd('done'))
  return [...readContext(record), ...before, ...meanings, ...(record.isSidechain ? asMembers(record, after) : after)]
}

/** Keeps a teammate's prompts and turn ends, but not a sub-agent's: its parent's records tell of its one turn. */
function asMembers(record: JsonObject, meanings: Meaning[]): Meaning[] {
  const isTeammate = teammateName(asText(record.parent_tool_use_id)) !== undefined
  return meanings.flatMap((meaning): Meaning[] => {
    if (meaning.kind === 'work-end') return [meaning]
    if (!isTeammate) return []
    return [meaning.kind === 'turn-end' ? { kind: 'rest' } : meaning]
  })
}

const KEPT_TYPES = new Set<unknown>([
  'user',
  'assistant',
  'system',
  'permission-mode',
  'cost-state',
  'last-prompt',
  ...TITLE_TYPES,
])

/** What of a record is worth keeping. Most of a transcript's bytes are not, and some of those repeat tool calls. */
export function essenceOf(record: JsonObject): JsonObject | undefined {
  const { type, attachment, uuid, parentUuid, sessionId, isSidechain } = record
  const attached = asObject(attachment).type
  if (KEPT_TYPES.has(type) || attached === 'queued_command' || HOOK_ATTACHMENTS.has(attached)) return record
  return parentUuid === undefined ? undefined : { type: LINK, uuid, parentUuid, sessionId, isSidechain }
}

/** The id that we sent a message with, if this is its record. */
export const sentIdOf = ({ attachment, uuid }: JsonObject) => asText(asObject(attachment).source_uuid ?? uuid)
