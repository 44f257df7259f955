import { setTimeout as delay } from 'node:timers/promises'
import { warning } from '../../core/formats/claude/read-notices'
import { keepsNoSessionFile } from '../../core/formats/claude/versions'
import { SessionTasks, type TaskMemory } from '../../core/formats/claude/session-tasks'
import { Conversation } from '../../core/conversation/conversation'
import type { Facts } from '../../core/agent/facts'
import type { Outbox } from '../../core/conversation/outbox'
import type { KnownTeam } from '../../core/team/team'
import { teammateName } from '../../core/team/mail'
import type { Evidence } from '../lists/link'
import { SessionMonitor, type RunningSession } from '../claude/running-sessions'
import { readSessionTodos } from '../claude/todo-files'
import { SILENCE_MS } from '../system/liveness'
import { Spool } from '../system/spool'
import { FollowedTeam } from './followed-team'
import { Follower, recallMember } from './follower'
import { LinkedList } from '../lists/linked-list'

/** `unknown`: it may be running, and only its records can say what it is doing. */
export type Presence = RunningSession['status'] | 'stopped' | 'unknown'

/** A transcript trails its process by about a tenth of this. */
const TRANSCRIPT_LAG_MS = 700

const TRANSCRIPT_GONE = warning(
  'This conversation is gone: Claude Code no longer has its transcript. It cleans them up after 30 days, or as its cleanupPeriodDays setting says. The task lists are kept here, and a message starts the agent afresh.',
)

export interface SessionOwner {
  claudeFolder: string
  folder: string
  /** Where it begins its work, and so where its transcript is filed: its worktree, if it has one. */
  workFolder: string
  /** A log that is followed on its own, with no session and no folders. */
  logPath?: string
  /** The sub-agent or teammate to show, in place of the main agent. */
  memberId?: string
  /** What the owner knows of the session's list. Undefined if it has no Task list. */
  evidence(): Partial<Evidence> | undefined
  /** Whether someone else started the session. */
  isOutside(): boolean
  changed(): void
}

/** The session that a tab shows: its conversation, its lists and, where these come from files, its process. */
export class Session {
  tasks: SessionTasks
  linked: LinkedList
  conversation: Conversation
  readonly team: FollowedTeam
  /** Resolves once the transcript has been read as far as it went. */
  loaded: Promise<void> = Promise.resolve()
  isLoading = false
  /** After `/clear`, a member goes on writing under the new session. Its log so far lies in these. */
  earlierSessions: string[] = []
  /** The process that holds the session, while we follow it. */
  running?: RunningSession
  /** Our own terminal's process, while it lives. */
  terminalPid?: number
  /** Our terminal shows a question, such as "Trust this folder?", that comes before it writes its session file. */
  isHeldAtStart = false

  /** The process has been waiting for so long that the transcripts must hold the call it waits for. */
  isWaitRecorded = false

  #follower?: Follower
  #stopListening?: () => void
  #wait?: symbol
  #hasCaughtUp = false

  constructor(
    private readonly owner: SessionOwner,
    sessionId: string,
    readonly outbox: Outbox,
    memory?: TaskMemory,
    knownTeam?: KnownTeam,
  ) {
    this.tasks = new SessionTasks(memory)
    this.linked = this.#newLink()
    this.conversation = this.#newConversation()
    this.team = new FollowedTeam(owner.claudeFolder, knownTeam, () => this.#settle(Date.now()))
    this.enter(sessionId)
  }

  get id(): string {
    return this.tasks.sessionId
  }

  /** Undefined unless the session is being followed. */
  get presence(): Presence | undefined {
    if (!this.#follower) return undefined
    // A lead calls itself busy for as long as any teammate has a process, at work or not.
    if (this.running?.status === 'busy' && this.team.hasOwnProcesses && !this.tasks.activity.isBusy) return 'idle'
    if (this.running) return this.running.status
    if (this.terminalPid) return 'unknown'
    const isUntraceable = this.owner.logPath !== undefined || keepsNoSessionFile(this.conversation.facts.version)
    const lastSign = this.tasks.lastAt ?? this.#follower.transcript?.changedAt ?? 0
    return this.owner.isOutside() && isUntraceable && Date.now() - lastSign < SILENCE_MS ? 'unknown' : 'stopped'
  }

  enter(sessionId: string): void {
    this.tasks.enter(sessionId, Date.now())
    this.conversation.learn({ sessionId })
  }

  /** Builds the conversation anew from the session's files, and keeps it up to date. */
  follow(sessionId = this.id, knownFacts: Partial<Facts> = {}, after?: Promise<unknown>): void {
    const { claudeFolder, workFolder: folder, logPath } = this.owner
    const { tasks } = this
    this.#follower?.close()
    const { members } = this.conversation
    const conversation = (this.conversation = this.#newConversation())
    if (sessionId !== this.id) conversation.members.inherit(members)
    conversation.learn(knownFacts)
    this.enter(sessionId)

    const follower = new Follower(logPath ? { path: logPath } : { claudeFolder, sessionId, folder }, conversation, {
      caughtUp: () => this.#catchUp(),
      finished: () => tasks.finish(),
      teammates: () => this.team.ownProcesses,
      replaced: () => (logPath ? this.startOver() : this.follow()),
    })
    this.#follower = follower
    this.#hasCaughtUp = false
    const monitor = logPath ? undefined : SessionMonitor.of(claudeFolder)
    this.#stopListening ??= monitor?.listen(() => this.findProcess())
    this.isLoading = true
    const load = async () => {
      await after
      await recallMember(
        conversation,
        claudeFolder,
        this.earlierSessions.filter((id) => id !== sessionId),
      )
      await monitor?.refresh()
      this.findProcess()
      if (this.#follower === follower) await this.linked.afterReplay(() => follower.read())
      if (this.#follower === follower) this.isLoading = false
      if (this.#follower === follower && !logPath && !follower.transcript && !this.running && tasks.hasHistory)
        conversation.log.tell(TRANSCRIPT_GONE)
      this.owner.changed()
    }
    this.loaded = load()
  }

  /** Forgets all that was read of the session, and reads it again. */
  startOver(): void {
    const { id } = this
    this.linked.close()
    this.tasks = new SessionTasks()
    this.linked = this.#newLink()
    this.follow(id)
  }

  /** From here on, a process of ours tells us all over its pipes. */
  stopFollowing(): void {
    this.#follower?.close()
    this.#stopListening?.()
    this.#follower = this.#stopListening = this.running = undefined
    this.isLoading = false
  }

  close(): void {
    this.stopFollowing()
    this.linked.close()
    this.team.close()
  }

  /** Brings `running` and the conversation up to this moment, for a decision that must not rest on old news. */
  async checkProcess(): Promise<void> {
    if (!this.#follower || this.owner.logPath) return
    await SessionMonitor.of(this.owner.claudeFolder).refresh()
    this.findProcess()
    await this.#follower?.read()
  }

  /** Once found, a process is followed by its pid, wherever `/clear`, `/resume` or a fork takes it. */
  findProcess(): void {
    if (!this.#follower || this.owner.logPath) return
    const { sessions } = SessionMonitor.of(this.owner.claudeFolder)
    const before = this.running
    // A stopped agent of ours keeps its session, even if another process visits that and moves on.
    // So does a sub-agent that has finished.
    const { memberId } = this.owner
    const isOver = memberId && teammateName(memberId) === undefined && !this.tasks.activity.subagents.has(memberId)
    const movesOn = this.terminalPid || (this.owner.isOutside() && !isOver)
    const pid = movesOn ? (before?.pid ?? this.terminalPid) : undefined
    // A wrapper script may stand between our terminal and the CLI, so the session id is tried too.
    this.running =
      sessions.find((running) => running.pid === pid) ?? sessions.find(({ sessionId }) => sessionId === this.id)
    if (this.running) this.isHeldAtStart = false
    if (this.running && this.running.sessionId !== this.id) {
      const { model, mode, taskTools } = this.conversation.facts
      if (memberId) this.earlierSessions = [...new Set([...this.earlierSessions, this.id])]
      return this.follow(this.running.sessionId, { model, mode, taskTools })
    }
    if (this.running?.status !== before?.status) void this.#awaitRecordOfWait()
    if (this.isLoading) return
    this.#settle(Date.now())
    if (this.running?.status !== before?.status) {
      this.#follower.searchesEverywhere = true
      void this.#follower.read().then(() => this.linked.refresh())
    }
  }

  async #awaitRecordOfWait(): Promise<void> {
    const wait = (this.#wait = Symbol())
    this.isWaitRecorded = false
    if (this.running?.status !== 'waiting') return
    await delay(TRANSCRIPT_LAG_MS, undefined, { ref: false })
    await this.#follower?.read()
    if (this.#wait === wait) this.isWaitRecorded = true
    this.owner.changed()
  }

  async #catchUp(): Promise<void> {
    const { claudeFolder, logPath } = this.owner
    const { id } = this
    const todos = logPath
      ? undefined
      : await readSessionTodos(claudeFolder, id, this.conversation.facts.version ?? undefined)
    if (todos && id === this.id) this.tasks.readTodoFile(todos, Date.now())
    this.#hasCaughtUp = true
    this.#settle(this.tasks.lastAt)
  }

  /** What the process says of itself outranks what its records imply. */
  #settle(stoppedAt: number | undefined): void {
    if (this.running && this.#hasCaughtUp) {
      const turns = this.team.turns((name) => this.tasks.activity.hasHeardFrom(name))
      for (const [name, inTurn] of turns) this.tasks.setTeammate(name, inTurn, Date.now())
    }
    const presence = this.#hasCaughtUp ? this.presence : undefined
    if (presence === 'busy' || presence === 'waiting') this.tasks.proceed(Date.now())
    if (presence === 'idle' || presence === 'stopped') this.conversation.halt(stoppedAt)
    this.owner.changed()
  }

  #newConversation(): Conversation {
    const { workFolder: folder, memberId } = this.owner
    return new Conversation({
      folder,
      memberId,
      tasks: this.tasks,
      outbox: this.outbox,
      details: new Spool(),
      now: Date.now,
    })
  }

  #newLink(): LinkedList {
    const { owner, tasks } = this
    return new LinkedList({
      claudeFolder: owner.claudeFolder,
      tasks,
      evidence: () => this.#evidence(),
      changed: () => {
        this.team.follow(this.linked.link?.team ?? (owner.logPath && tasks.team), !owner.logPath)
        owner.changed()
      },
    })
  }

  #evidence(): Evidence | undefined {
    const { folder, logPath } = this.owner
    const known = logPath ? undefined : this.owner.evidence()
    return known && { sessionId: this.id, folder, running: this.running, team: this.tasks.team, ...known }
  }
}
