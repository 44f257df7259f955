// What every source gives its tab, and what it is given.
import type { AgentFold } from '../../core/agent/fold'
import type { AgentInfo, RunnableKind } from '../../core/agent/info'
import type { Outgoing } from '../../core/conversation/input'
import type { Outbox } from '../../core/conversation/outbox'
import type { OwnCommand } from '../../core/launch/wiring'
import type { Answer } from '../../core/requests/requests'
import type { Neighbours } from '../changes/neighbours'
import type { Review } from '../changes/review'
import type { Session } from '../sessions/session'
import type { Diagnostics } from '../storage/diagnostics'
import type { RotatedLog } from '../storage/error-log'
import type { Recents } from '../storage/recents'
import type { SettingsStore } from '../storage/settings-store'
import type { ClaudeTab, StoredTab } from '../storage/tab-format'
import type { StoredUnsent } from '../storage/unsent-format'
import type { Troubles } from '../storage/versioned-file'
import type { Environment } from '../system/environment'
import type { Screen } from '../system/screen'
import type { TrustStore } from '../trust/trust-store'
import type { AgentCommands } from './claude/agent-commands'

export type SourceInfo = Omit<AgentInfo, 'id' | 'name'>

/** Where an agent's records come from. What a source cannot do is absent, and a request for it is refused. */
export interface Source {
  /** The fold of the source's events. A source that starts over has a new one. */
  readonly fold: AgentFold
  readonly info: SourceInfo
  readonly process?: ProcessControls
  readonly controls?: Controls
  readonly terminal?: Screen
  readonly claude?: ClaudeSession
  readonly review?: Review
  /** Begins to read its past. A source that we have just started has none to read. */
  load?(): void
  /** Whether `tab` would show the same as this source, and so need not be opened. */
  shows?(tab: StoredTab): boolean
  /** Undefined for an agent that is not to come back. */
  save(): StoredTab | undefined
  /** Resolves when all that it started has gone. */
  close(): Promise<void> | void
}

export interface ProcessControls {
  /** From the start of a launch until the process has ended. */
  readonly isRunning: boolean
  /** Starts the process, or starts it again. */
  resume(): Promise<void> | void
  /** Resolves when the process and all that it started have gone. The messages that were waiting stay, as not sent. */
  stop(): Promise<void>
  /** Gives back the messages that were waiting. They do not run. */
  interrupt(): Promise<Outgoing[]> | Outgoing[]
}

export type Choice = { model: string } | { mode: string } | { effort: string }

/** For an agent that takes messages and answers. */
export interface Controls {
  readonly outbox: Outbox
  /** Resolves once the launch that is under way has a process, or has failed. */
  readonly launched: Promise<unknown>
  /** Resumes an agent that has stopped. If this rejects, the message is still the caller's. */
  send(message: Outgoing, id?: string): Promise<void>
  sendAgain(messageId: string): Promise<void>
  takeBack(messageId: string): Promise<Outgoing>
  answer(requestId: string, answer: Answer): void
  /** Resolves once the change is in force. For an agent that has stopped, it holds from the next start. */
  choose(choice: Choice): Promise<void>
  readonly commands: AgentCommands
  reconnectServer(name: string): Promise<void>
  reviewTrust(): Promise<void>
  /** Goes on with the same session as that kind. As a Terminal, a background session is attached to. */
  reopen(kind: RunnableKind): Promise<void>
  askForList(): Promise<void>
  /** Stops the agent, so that its next process has the Task tools and this named list. Refused while it is at work. */
  moveToList(listName: string): void
  /** Stops the process, and starts no other until `work` has ended. Refused while the agent is at work. */
  whileStopped<Result>(work: () => Promise<Result>): Promise<Result>
  /** The paths that `@` offers in a prompt. */
  completePath(typed: string): Promise<string[]>
}

/** For an agent that shows a Claude Code session, and so can share a list and have members. */
export interface ClaudeSession {
  readonly session: Session
  /** Its tab as it is now, for making another like it. */
  tab(): ClaudeTab
  /** What the session's processes get, of a client's environment. */
  environment(env: Environment): Environment
  /** An empty name goes back to the transcript alone. */
  pickList(name: string): void
}

/** What all the agents of a host share. */
export interface Services {
  dataFolder: string
  own: OwnCommand
  settings: SettingsStore
  trust: TrustStore
  recents: Recents
  diagnostics: Diagnostics
  neighbours: Neighbours
  troubles: Troubles
  errors: RotatedLog
}

export interface SourceContext extends Services {
  /** That of the client which last started or resumed the agent. It is never stored. */
  env: () => Environment
  /** Marks this agent's processes, apart from those of any other agent or data folder. */
  mark: string
  /** What an earlier run left unsent. */
  unsent?: StoredUnsent
  /** The name of the agent's tab, which the user can change. */
  name: () => string
  /** That name and its earlier ones: the owners of tasks that stand for the agent. */
  names: () => string[]
  changed: () => void
  /** Saves the tab at once, for what exists nowhere else, such as a message that has just left the prompt. */
  saveNow: () => void
}
