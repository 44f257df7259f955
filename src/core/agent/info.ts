// How an agent stands, beside its log and its lists. A part that its source does not have is absent.
import type { ReviewInfo } from '../changes/review'
import type { Ran } from '../formats/events'
import type { ListName } from '../formats/claude/list-names'
import type { Problem } from '../log/problems'
import type { AgentRequest } from '../requests/requests'
import type { RunInfo, WorkerInfo } from '../runs/info'
import type { ListParent, Subagent } from '../tasks/model'
import type { Phase } from '../tasks/phase'
import type { Team } from '../team/team'
import type { Facts } from './facts'
import type { TeamMessage } from './members'

export type RunnableKind = 'conversation' | 'terminal'
export type AgentStatus = 'working' | 'needs-you' | 'idle' | 'failed' | 'ended'

export interface AgentInfo {
  id: string
  /** What scripts call it, and what it owns tasks under. No two tabs have the same. */
  name: string
  /** What it is shown as, until the user names it. */
  title?: string
  kind: RunnableKind | 'watched' | 'command'
  folder: string
  status: AgentStatus
  facts: Facts
  /** Its transcript or its log is still being read. */
  isLoading?: boolean
  /** A process of ours is behind the tab. */
  isConnected?: boolean
  /** That process is `claude attach`, so to end it only detaches. */
  isAttached?: boolean
  isDemo?: boolean
  /** It goes on when the window closes. */
  isKept?: boolean
  /** Set by a window: where the agent is, if on another machine. */
  machine?: string
  /** Set by a window that cannot reach the agent's host: all else is as it stood at this time. */
  lastHeardAt?: number
  /** Why we cannot start a process for this agent just now. */
  cannotResume?: string
  problem?: Problem
  /** What a progress file says, or why that cannot be read. */
  phase?: Phase | { trouble: string }
  /** Of a Command tab. `exit` is how its last run ended, in words. */
  command?: { line: string; exit?: string }
  /** How many of the person's edits to its list it has not been told of. */
  untold?: number
  /** The entries of its log that hold a message from which it can be rewound or forked, oldest first. */
  returnPoints?: number[]
  news?: News
  /** A shell is open beside it. */
  hasShell?: boolean
  /** The commands that the user has run with `!`, and that it has not been shown yet. */
  typedCommands?: TypedCommand[]
  session?: SessionInfo
  controls?: ControlsInfo
  review?: ReviewInfo
  /** The latest run of its list. `status` is the agent's own, whatever the run does. */
  run?: RunInfo
  worker?: WorkerInfo
  /** Absent while it has no teammate. */
  team?: Team & { messages: TeamMessage[] }
}

export interface News {
  /** When the user last had it in view. */
  seenAt: number
  /** When its turn began or, if it waits, when it began to. */
  since?: number
  /** The first entry since `seenAt`, unless that lies very far back. */
  firstNewId?: number
  /** How it has finished since `seenAt`. */
  unseen?: 'reply' | 'failure'
  /** The end of its reply, once it has finished. */
  lastWords?: string
}

export type TypedCommand = Ran & {
  id: string
  isRunning?: boolean
  /** Claude Code has it in its queue, with a message. */
  isOnItsWay?: boolean
}

/** Of an agent that shows a Claude Code session. */
export interface SessionInfo {
  /** Set on a tab that shows one sub-agent or teammate of the session. */
  memberId?: string
  link?: LinkInfo
  /** Of the git checkout that it works in. */
  branch?: string
  /** The name of the worktree that it was started in, whether or not that exists now. */
  worktree?: string
  subagents: RunningSubagent[]
  /** What the agent needs the user for, when that is not a request that we can answer. */
  waitingFor?: string
  /** Who is behind `waitingFor`, if the records leave no doubt. */
  asker?: { name: string; action: string }
  /** What runs beside its turn, in words. */
  backgroundWork?: string
  /** Its turn is over, and only commands run on, such as a server. */
  isBetweenTurns?: boolean
  /** The commands that run in the background, each by the call that started it. */
  commands?: { callId: string; command: string }[]
  /** The part of `backgroundWork` that an interrupt would end. */
  endedByInterrupt?: string
  background?: BackgroundInfo
}

/** Of a session that Claude Code's own supervisor runs, as after `claude --bg`. It outlives any tab. */
export interface BackgroundInfo {
  /** What `claude attach` and `claude stop` take. */
  jobId: string
  /** What Claude Code calls it, once it has a name. */
  name?: string
}

/** Of an agent that can be sent messages and answers. */
export interface ControlsInfo {
  /** The requests that wait for the user, oldest first. */
  requests: AgentRequest[]
  outbox: PendingMessage[]
  /** The permission modes that it can be switched to. */
  modes: string[]
  /** What it was started without. */
  omissions: Omission[]
}

/** Which Task list an agent is on, and how we know. */
export interface LinkInfo extends ListName {
  reason: string
  /** False if the list id could have come from an environment that we cannot see. */
  isCertain: boolean
  /** The other agents on the list. */
  others: string[]
  /** The sessions that began tasks on the list, and no longer run. */
  endedSessions: string[]
  /** Why some of its folder cannot be read. */
  trouble?: string
}

export interface RunningSubagent extends Subagent {
  /** The sub-agent that started it, if one did. */
  byCallId?: string
  parent?: ListParent
  action?: string
}

/** A message that no agent has taken yet. */
export interface PendingMessage {
  id: string
  text: string
  imageCount: number
  state: 'sending' | 'queued' | 'not-sent'
}

/** What a launch left out: the folder's settings, by the user's choice, or our MCP server, which managed settings forbid. */
export type Omission = 'folder-settings' | 'subagent-lists'

/** Always the same array, so that a view of nothing is not drawn again. */
const NONE: never[] = []

/** What the agent is called on screen. */
export const labelOf = ({ title, name }: Pick<AgentInfo, 'title' | 'name'>) => title ?? name
export const requestsOf = ({ controls }: AgentInfo) => controls?.requests ?? NONE
export const outboxOf = ({ controls }: AgentInfo) => controls?.outbox ?? NONE
export const subagentsOf = ({ session }: AgentInfo) => session?.subagents ?? NONE
export const knownPhase = ({ phase }: AgentInfo) => (phase && 'total' in phase ? phase : undefined)
