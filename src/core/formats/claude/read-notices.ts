// What Claude Code tells its user beside the conversation: of hooks, limits, logins and other models.
import { asNumber, asObject, asText, objectsIn, parseJson, textsIn, type JsonObject } from '../../json'
import { clip, oneLine, withoutEscapeCodes } from '../../text'
import { textOf } from '../content'
import type { McpServer, Meaning, Notice } from '../events'

const MAX_DETAIL = 2_000
/** With this status, a hook refuses what it was asked about. Any other but 0 is a failure. */
const HOOK_BLOCKS = 2

const LIMIT_NAMES: Record<string, string> = {
  five_hour: 'five-hour',
  seven_day: 'weekly',
  seven_day_opus: 'weekly Opus',
  seven_day_sonnet: 'weekly Sonnet',
}

const shown = (text: unknown) => clip(withoutEscapeCodes(asText(text) ?? '').trim(), MAX_DETAIL)

export function notice(text: string, detail?: unknown): Notice {
  return { kind: 'notice', text, detail: shown(detail) || undefined }
}

export const warning = (text: string, detail?: unknown): Notice => ({ ...notice(text, detail), isWarning: true })

const hookNamed = (name: unknown) => `The hook ${oneLine(asText(name) ?? '')}`
const hookFailed = (name: unknown, status: unknown, said: unknown) =>
  warning(`${hookNamed(name)} failed${typeof status === 'number' ? ` with status ${status}` : ''}.`, said)
const hookBlocked = (name: unknown, said: unknown) => warning(`${hookNamed(name)} objected.`, said)
const hookStopped = (name: unknown, said: unknown): Meaning[] => [
  { kind: 'hook-stop' },
  warning(`${hookNamed(name)} stopped the turn.`, said),
]

export function readHookResponse(record: JsonObject): Meaning[] {
  const { hook_name: name, hook_event: event, outcome, exit_code: status, stdout, stderr, output } = record
  // A refused prompt is told of once more, as `informational`.
  if (status === HOOK_BLOCKS) return event === 'UserPromptSubmit' ? [] : [hookBlocked(name, stderr)]
  // Older versions give no outcome.
  if (outcome === 'error' || (!outcome && status)) return [hookFailed(name, status, stderr || output)]
  const answer = asObject(parseJson(asText(stdout) ?? ''))
  return [
    ...(answer.decision === 'block' && event !== 'UserPromptSubmit' ? [hookBlocked(name, answer.reason)] : []),
    ...(answer.continue === false ? hookStopped(name, answer.stopReason) : []),
  ]
}

/** Readers of hooks' results in a transcript, which has them as attachments. By the attachment's type. */
export const HOOK_ATTACHMENTS = new Map<unknown, (attachment: JsonObject) => Meaning[]>([
  [
    'hook_non_blocking_error',
    ({ hookName, exitCode, stderr }) => [
      hookFailed(hookName, exitCode, asText(stderr)?.replace(/^Failed with non-blocking status code: /, '')),
    ],
  ],
  ['hook_error_during_execution', ({ hookName, content }) => [hookFailed(hookName, undefined, content)]],
  [
    'hook_blocking_error',
    ({ hookName, blockingError }) => [hookBlocked(hookName, asObject(blockingError).blockingError)],
  ],
  [
    'hook_system_message',
    ({ hookName, content }) => [notice(`${oneLine(asText(hookName) ?? '')} says: ${shown(content)}`)],
  ],
  ['hook_stopped_continuation', ({ hookName, message }) => hookStopped(hookName, message)],
])

export function readRateLimit(record: JsonObject): Meaning[] {
  const { status, resetsAt: seconds, rateLimitType, utilization, isUsingOverage } = asObject(record.rate_limit_info)
  const resetsAt = typeof seconds === 'number' ? seconds * 1000 : undefined
  const limit = `your ${LIMIT_NAMES[asText(rateLimitType) ?? ''] ?? 'usage'} limit`
  const standing = (text: string) => [{ ...warning(text), resetsAt, isStanding: true }]
  if (status === 'rejected' && !isUsingOverage) return [{ kind: 'limit-reached', resetsAt }]
  if (status === 'rejected') return standing(`You have reached ${limit}, and now pay for extra usage.`)
  if (status !== 'allowed_warning') return []
  const share = asNumber(utilization)
  const text =
    share === undefined ? `You are close to ${limit}.` : `You have used ${Math.floor(share * 100)}% of ${limit}.`
  return standing(text)
}

export function readFallback({ fallback_model, content, scope }: JsonObject): Meaning[] {
  const model = asText(fallback_model)
  const told = warning(shown(content) || `Claude Code has fallen back to ${oneLine(model ?? 'another model')}.`)
  // A `local` fallback is a sub-agent's, or a side request's.
  return model && scope !== 'local' ? [{ kind: 'fallback', model }, told] : [told]
}

export function readInformational({ content, level, prevent_continuation }: JsonObject): Meaning[] {
  const text = shown(textOf(content))
  if (text === '' || (level === 'info' && !prevent_continuation)) return []
  const told = level === 'warning' ? warning(text) : notice(text)
  return prevent_continuation ? [{ kind: 'hook-stop' }, told] : [told]
}

export function readNotification({ key, text, priority }: JsonObject): Meaning[] {
  // `stop-hook-error` only names a key to press in the terminal. The hook's own response reports the error.
  return key === 'stop-hook-error' || priority === 'low' || !shown(text) ? [] : [notice(shown(text))]
}

/** A cloud provider's login command is running, and what it prints may hold a link to follow. */
export function readAuthStatus({ output, error }: JsonObject): Meaning[] {
  const printed = textsIn(output).join('\n')
  if (error) return [warning('Claude Code could not log in.', `${printed}\n${asText(error) ?? ''}`)]
  // Each record repeats all the earlier lines, so only the last line is shown.
  return printed
    ? [{ ...warning('Claude Code is waiting for a login.', textsIn(output).at(-1)), isStanding: true }]
    : []
}

export function serversIn(list: unknown): McpServer[] {
  return objectsIn(list).map(({ name, status, error }) => ({
    name: asText(name) ?? '',
    status: asText(status) ?? '',
    error: asText(error),
  }))
}
