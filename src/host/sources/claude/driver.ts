import type { Exchange, Pipes } from '../../../core/conversation/exchange'
import type { Unsent } from '../../../core/conversation/outbox'
import type { Session } from '../../sessions/session'
import type { ProcessSlot } from '../../system/process-slot'
import type { LaunchPlanner } from './launch-planner'

/** Runs Claude Code for an agent, over pipes or in a terminal. Only pipes have the optional parts. */
export interface Driver {
  /** Present while there is a process. */
  readonly exchange?: Exchange
  /** The permission modes that its last process knew. */
  readonly modes?: string[]
  /** Sees to a message that is held in the outbox. Starts a process first, if there is none. */
  send(message: Unsent): void
  /** Starts a process, if there is none. If the last one never started, its messages are tried again. */
  resume(): void
  interrupt?(): Promise<void>
  /** Stops the process, and marks the messages that it had not taken `not-sent`. */
  stop(): void
}

export interface DriverOwner {
  session: Session
  slot: ProcessSlot
  planner: LaunchPlanner
  printedUnknown: (type: string) => void
  hold: Pipes['hold']
  changed: () => void
}
