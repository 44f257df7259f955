import type { Unsent } from '../../../core/conversation/outbox'
import type { Session } from '../../sessions/session'
import type { LaunchPlanner } from './launch-planner'

/** Runs Claude Code for an agent, one process after another. */
export interface Driver {
  readonly isRunning: boolean
  /** Sees to a message that is held in the outbox. Starts a process first, if there is none. */
  send(message: Unsent): void
  /** Starts a process, if there is none. If the last one never started, its messages are tried again. */
  resume(): void
  /** Resolves when the process and all that it started have gone. */
  stop(): Promise<void>
}

export interface DriverOwner {
  session: Session
  planner: LaunchPlanner
  printedUnknown: (type: string) => void
  changed(): void
}
