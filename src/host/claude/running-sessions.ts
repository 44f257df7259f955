import { join } from 'node:path'
import { asNumber, asText, sameJson } from '../../core/json'
import { oneLine } from '../../core/text'
import { namesIn, objectIn } from '../system/files'
import { isAlive } from '../system/processes'
import { ExitWatch } from '../system/exit-watch'
import { Follower } from '../system/follower'
import { isReused } from '../system/start-times'

export interface RunningSession {
  pid: number
  sessionId: string
  folder: string
  status: 'idle' | 'busy' | 'waiting'
  waitingFor?: string
  /** The session is busy only with a command that it runs in the background. */
  isInShell: boolean
  isTerminal: boolean
  startTicks?: string
  startedAt?: number
  /** Set if Claude Code's supervisor runs it, with no window. `jobId` stays the same through `/clear`. */
  background?: { jobId: string; name?: string }
}

/** The id becomes an argument and part of a path. */
const JOB_ID = /^\w[\w-]*$/

function backgroundIn({ kind, jobId, name }: Record<string, unknown>): RunningSession['background'] {
  if (kind !== 'bg' || typeof jobId !== 'string' || !JOB_ID.test(jobId)) return undefined
  // Until Claude Code has named a session, it gives the id as its name.
  return { jobId, name: name === jobId ? undefined : oneLine(asText(name) ?? '') || undefined }
}

async function readSession(path: string): Promise<RunningSession | undefined> {
  const file = await objectIn(path)
  const { pid, sessionId, cwd, status, waitingFor, entrypoint, procStart, startedAt, spare } = file
  // A spare is a process that Claude Code keeps ready for the next background session.
  if (typeof sessionId !== 'string' || spare === true) return undefined
  return {
    pid: asNumber(pid) ?? 0,
    sessionId,
    folder: asText(cwd) ?? '',
    status: status === 'waiting' ? status : status === 'busy' || status === 'shell' ? 'busy' : 'idle',
    isInShell: status === 'shell',
    waitingFor: asText(waitingFor),
    isTerminal: entrypoint === 'cli',
    startTicks: asText(procStart),
    startedAt: asNumber(startedAt),
    background: backgroundIn(file),
  }
}

/** Each running CLI keeps a file in `sessions/`, which outlives a kill. `before` stands in for one that is half written. */
export async function readRunningSessions(
  claudeFolder: string,
  before: RunningSession[] = [],
): Promise<RunningSession[]> {
  const folder = join(claudeFolder, 'sessions')
  const sessions = []
  for (const name of (await namesIn(folder)).filter((name) => name.endsWith('.json'))) {
    const session = (await readSession(join(folder, name))) ?? before.find(({ pid }) => `${pid}.json` === name)
    if (!session || !(await isAlive(session.pid, session.startTicks))) continue
    if (!(await isReused(session.pid, session.startedAt))) sessions.push(session)
  }
  return sessions
}

/** The process that holds a session, if any does. */
export async function findRunningSession(claudeFolder: string, sessionId: string): Promise<RunningSession | undefined> {
  return (await readRunningSessions(claudeFolder)).find((running) => running.sessionId === sessionId)
}

const monitors = new Map<string, SessionMonitor>()

/** Follows the running sessions of one Claude folder, once for everyone who listens. */
export class SessionMonitor {
  sessions: RunningSession[] = []
  readonly #listeners = new Set<() => void>()
  readonly #exits: ExitWatch = new ExitWatch(() => void this.refresh())
  readonly #follower = new Follower(() => this.#update())

  static of(claudeFolder: string): SessionMonitor {
    const monitor = monitors.get(claudeFolder) ?? new SessionMonitor(claudeFolder)
    monitors.set(claudeFolder, monitor)
    return monitor
  }

  private constructor(private readonly claudeFolder: string) {}

  refresh(): Promise<void> {
    return this.#follower.read()
  }

  /** Returns a function that stops listening. */
  listen(listener: () => void): () => void {
    this.#listeners.add(listener)
    this.#follower.watch([join(this.claudeFolder, 'sessions')])
    void this.refresh()
    return () => {
      this.#listeners.delete(listener)
      if (this.#listeners.size > 0) return
      this.#follower.watch([])
      this.#exits.follow([])
    }
  }

  async #update(): Promise<void> {
    const sessions = await readRunningSessions(this.claudeFolder, this.sessions)
    this.#exits.follow(this.#listeners.size > 0 ? sessions.map(({ pid }) => pid) : [])
    if (sameJson(sessions, this.sessions)) return
    this.sessions = sessions
    for (const listener of [...this.#listeners]) listener()
  }
}
