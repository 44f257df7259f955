import type { Outgoing } from '../../core/claude/input'
import type { TrackedSession } from '../sessions/tracked-session'
import type { Launch } from './launch'

/** Runs Claude Code for an agent, one process after another. */
export interface Driver {
  readonly isRunning: boolean
  /** Starts a process first, if there is none. */
  send(message: Outgoing): void
  /** Starts a process, if there is none. */
  resume(): void
  /** Resolves when the process and all that it started have gone. */
  stop(): Promise<void>
}

export interface DriverOwner {
  session: TrackedSession
  /** For the next process. */
  launch(): Launch
  changed(): void
}
