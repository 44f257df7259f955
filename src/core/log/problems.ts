// Every way an agent can fail, each with its cause and the next step.
import type { ApiError, Notice, Retry } from '../formats/events'
import { clip, withoutEscapeCodes } from '../text'

export const PROBLEM_KINDS = [
  'missing-program',
  'bad-folder',
  'logged-out',
  'usage-limit',
  'api',
  'turn-failed',
  'crash',
  'held',
  'unreadable',
] as const

export interface Problem {
  kind: (typeof PROBLEM_KINDS)[number]
  cause: string
  /** In the words of whatever failed. */
  detail?: string
  nextStep: string
  /** When a usage limit lifts. */
  resetsAt?: number
}

export interface Exit {
  code: number | null
  signal: string | null
  stderr: string
}

const MAX_DETAIL = 2_000
const detailFrom = (text: string) => clip(withoutEscapeCodes(text).trim(), MAX_DETAIL) || undefined

export function apiProblem({ code, status, text, usageLimit }: ApiError): Problem {
  const detail = detailFrom(text)
  if (usageLimit) {
    return {
      kind: 'usage-limit',
      cause: 'You have reached your Claude usage limit.',
      detail,
      nextStep: 'Send a message once it resets, and the agent goes on from here.',
      resetsAt: usageLimit.resetsAt,
    }
  }
  if (code === 'authentication_failed' || status === 401) {
    return {
      kind: 'logged-out',
      cause: 'Claude Code is not logged in, or its key was refused.',
      detail,
      nextStep: 'Open this agent as a Terminal and type /login. Then send your message again.',
    }
  }
  const isOurFault = status !== undefined && status >= 400 && status < 500 && status !== 429
  return {
    kind: 'api',
    cause: `The request to Claude failed${status ? ` with HTTP ${status}` : ''}.`,
    detail,
    nextStep: isOurFault
      ? 'Check the model and the message above, then send again. /compact shortens a conversation that is too long.'
      : 'Send a message to try again. If it keeps failing, check your network and status.claude.com.',
  }
}

export function failedTurn(text: string): Problem {
  return {
    kind: 'turn-failed',
    cause: 'Claude Code could not finish this turn.',
    detail: detailFrom(text),
    nextStep: 'Send a message to try again.',
  }
}

export function crash(exit: Exit): Problem {
  return {
    kind: 'crash',
    cause: `Claude Code ${exitText(exit)}.`,
    detail: detailFrom(exit.stderr),
    nextStep: 'Resume to go on with the same conversation.',
  }
}

export function missingProgram(cause: string, detail = ''): Problem {
  return {
    kind: 'missing-program',
    cause,
    detail: detailFrom(detail),
    nextStep:
      'Install Claude Code (npm install -g @anthropic-ai/claude-code), or give its path in Settings or TASKDECK_CLAUDE.',
  }
}

export const exitText = ({ code, signal }: Omit<Exit, 'stderr'>) =>
  signal ? `was ended by ${signal}` : `exited with status ${code}`

export function failedCommand(cause: string): Problem {
  return { kind: 'crash', cause, nextStep: 'Mend the cause, and run it again.' }
}

export function badFolder(cause: string): Problem {
  return { kind: 'bad-folder', cause, nextStep: 'Create the folder, or start an agent in another one.' }
}

export function heldElsewhere(pid: number): Problem {
  return {
    kind: 'held',
    cause: `Another Claude Code (process ${pid}) has this session open.`,
    nextStep: 'End that one first: two processes in one session would garble it.',
  }
}

export function unreadableLog(path: string, why: string): Problem {
  return { kind: 'unreadable', cause: `${path} cannot be read: ${why}.`, nextStep: 'It is shown as soon as it can be.' }
}

export function retryNotice({ attempt, maxAttempts, delayMs, status, limitResetsAt: resetsAt }: Retry): Notice {
  if (resetsAt)
    return { kind: 'notice', isWarning: true, resetsAt, text: 'Claude Code is waiting for your usage limit.' }
  const cause = status ? `Claude answered HTTP ${status}` : 'Claude could not be reached'
  const when = delayMs === undefined ? '' : `, after ${Math.ceil(delayMs / 1000)} s`
  return { kind: 'notice', text: `${cause}. Retry ${attempt}${maxAttempts ? ` of ${maxAttempts}` : ''}${when}.` }
}
