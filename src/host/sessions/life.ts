// Who holds a session, and so where we learn of it from.
import type { RunningSession } from '../claude/running-sessions'
import type { FollowedTranscript } from './followed-transcript'

export type Life =
  /** Our own process reports everything over its pipes, so no file is followed. */
  | { state: 'piped' }
  /** No process is known to hold it. */
  | { state: 'stopped'; followed: FollowedTranscript }
  /**
   * Our terminal is up, and has no session file: not yet or, in an older version, never.
   * `isHeld`: it shows a question, such as "Trust this folder?", that comes before that file.
   */
  | { state: 'unannounced'; followed: FollowedTranscript; terminalPid: number; isHeld: boolean }
  /**
   * A process has announced itself in `sessions/`. `terminalPid` is set if it is ours.
   * While it waits, `wait.isRecorded` says whether the transcripts must by now hold the call that it waits for.
   */
  | {
      state: 'running'
      followed: FollowedTranscript
      terminalPid?: number
      process: RunningSession
      wait?: { isRecorded: boolean }
    }

export const followedIn = (life: Life) => (life.state === 'piped' ? undefined : life.followed)
export const terminalIn = (life: Life) => ('terminalPid' in life ? life.terminalPid : undefined)

/** The life of a followed session, once we know which process and which terminal of ours it has. */
export function nextLife(life: Life, process: RunningSession | undefined, terminalPid: number | undefined): Life {
  if (life.state === 'piped') return life
  const { followed } = life
  if (process) {
    const earlier = life.state === 'running' ? life.wait : undefined
    const wait = process.status === 'waiting' ? (earlier ?? { isRecorded: false }) : undefined
    return { state: 'running', followed, terminalPid, process, wait }
  }
  if (terminalPid === undefined) return { state: 'stopped', followed }
  return { state: 'unannounced', followed, terminalPid, isHeld: life.state === 'unannounced' && life.isHeld }
}
