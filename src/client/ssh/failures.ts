// Turns what ssh and our far script said into one or two sentences for the user.
import { clip, oneLine } from '../../core/text'
import { whyFileFailed } from '../../host/system/file-errors'
import type { Report } from './far-reports'
import { OLDEST_NODE } from './far-script'
import { SshError } from './ssh-error'
import { SSH_VARIABLE, type Ending } from './ssh-process'

/** ssh ends with this status for its own errors, and otherwise with that of the remote command. */
const SSH_FAILED = 255
const LONGEST_CAUSE = 300
const SUPPORTED = 'Taskdeck runs agents on Linux, macOS and other Unix systems.'

const CHANGED_KEY = /^@ +WARNING: REMOTE HOST IDENTIFICATION HAS CHANGED/

/** The most telling first: after a jump host's refusal, ssh's very last line is only "Connection closed". */
const CAUSES = [
  { line: /Permission denied \(.*\)\.$|Too many authentication failures/, isPassing: false },
  { line: /^Host key verification failed|^Unable to negotiate|: administratively prohibited/, isPassing: false },
  { line: /^ssh: (connect to host|Could not resolve)|^channel \d+: open failed/, isPassing: true },
  { line: /Connection (to .* )?(closed|reset|refused|timed out)|Broken pipe|not responding/, isPassing: true },
]

const sentence = (text: string) => clip(oneLine(text), LONGEST_CAUSE).replace(/(?<![.?!…])$/, '.')

export const cancelled = (machine: string) => new SshError(`The connection to ${machine} was cancelled.`)

export const notConnected = (machine: string, cause: string, isPassing = false) =>
  new SshError(`Could not connect to ${machine}. ${sentence(cause)}`, { isPassing })

/** The far script's own reason for giving up. */
export function reportedFailure(machine: string, { word, detail }: Report): SshError {
  if (word === 'no-node') {
    const older = detail && ` It has Node ${sentence(detail)}`
    return new SshError(`Node ${OLDEST_NODE} or later was not found on ${machine}.${older}`)
  }
  if (word === 'unsupported') return new SshError(`${machine} runs Windows, which is not supported. ${SUPPORTED}`)
  const [code, ...message] = detail.split(' ')
  const why = whyFileFailed(Object.assign(new Error(message.join(' ')), { code }))
  return new SshError(`Could not copy Taskdeck to ~/.taskdeck on ${machine}: ${sentence(why)}`)
}

/** Why ssh ended before the relay began. */
export function earlyEnding(machine: string, { status, stderr }: Ending, marker: string): SshError {
  const [beforeScript = '', sinceScript] = stderr.split(`${marker} started`)
  const lines = (sinceScript ?? beforeScript).split('\n').map(oneLine).filter(Boolean)
  const lastLine = lines.at(-1)
  const isLinkFault = status === SSH_FAILED || status === null

  if (sinceScript !== undefined) {
    if (isLinkFault) return notConnected(machine, lastLine ?? 'The connection was lost', true)
    const cause = lastLine ?? `Its shell ended with status ${status}`
    return new SshError(`Could not start Taskdeck on ${machine}. ${sentence(cause)}`)
  }
  if (!isLinkFault) {
    if (lastLine?.startsWith(`${SSH_VARIABLE}:`)) return notConnected(machine, lastLine)
    const cause = lastLine ?? `ssh ended with status ${status}`
    return new SshError(`Could not run sh on ${machine}, so its system may be unsupported. ${sentence(cause)}`)
  }
  if (lines.some((line) => CHANGED_KEY.test(line)))
    return notConnected(machine, 'Its host key has changed since ssh last saw it')
  for (const { line, isPassing } of CAUSES) {
    const cause = lines.findLast((some) => line.test(some))
    if (cause) return notConnected(machine, cause, isPassing)
  }
  return notConnected(machine, lastLine ?? 'The connection was lost', lastLine === undefined)
}
