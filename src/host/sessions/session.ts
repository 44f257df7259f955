import { setTimeout as delay } from 'node:timers/promises'
import type { Facts } from '../../core/agent/facts'
import { AgentFold } from '../../core/agent/fold'
import { Conversation } from '../../core/conversation/conversation'
import { Outbox } from '../../core/conversation/outbox'
import { warning } from '../../core/formats/claude/read-notices'
import { boardIn, SessionTasks, type TaskMemory } from '../../core/formats/claude/session-tasks'
import { keepsNoSessionFile } from '../../core/formats/claude/versions'
import type { Board } from '../../core/tasks/reducer'
import { teammateName } from '../../core/team/mail'
import type { KnownTeam } from '../../core/team/team'
import { findTranscript } from '../claude/projects'
import { SessionMonitor, type RunningSession } from '../claude/running-sessions'
import { readSessionTodos } from '../claude/todo-files'
import { lastIn } from '../claude/transcript-ends'
import type { Evidence } from '../lists/link'
import { LinkedList } from '../lists/linked-list'
import { SILENCE_MS } from '../system/liveness'
import { Spool } from '../system/spool'
import { FollowedTeam } from './followed-team'
import { FollowedTranscript } from './followed-transcript'
import { followedIn, nextLife, terminalIn, type Life } from './life'
import { recall } from './recall'

/** `unknown`: it may be running, and only its records can say what it is doing. */
export type Presence = RunningSession['status'] | 'stopped' | 'unknown'

/** A transcript trails its process by about a tenth of this. */
export const TRANSCRIPT_LAG_MS = 700

/** Each is read again at every start. */
const MAX_EARLIER_SESSIONS = 10

const TRANSCRIPT_GONE = warning(
  'This conversation is gone: Claude Code no longer has its transcript. It cleans them up after 30 days, or as its cleanupPeriodDays setting says. The task lists are kept here, and a message starts the agent afresh.',
)

export interface SessionOwner {
  claudeFolder: string
  folder: string
  /** The session's worktree, if it has one. It begins work there, so its transcript is filed under that folder. */
  worktreeFolder?: string
  /** Spares the search for its transcript. */
  transcriptPath?: string
  /** A log that is followed on its own, with no session and no folders. */
  logPath?: string
  /** The sub-agent or teammate to show, in place of the main agent. */
  memberId?: string
  /**
   * - `agent`: all that a tab shows. It goes with its process from session to session.
   * - `effort`: this one session's lists, with what each task cost.
   * - `lists`: those alone, for which most records need no parsing.
   */
  wants: 'agent' | 'effort' | 'lists'
  /** What the owner knows of the session's list. Undefined if it has no Task list. */
  evidence(): Partial<Evidence> | undefined
  /** Whether someone else started the session. */
  isOutside(): boolean
  onNews?: SessionTasks['onNews']
  /** Without this, nothing is watched, and the owner asks for each read. */
  changed?: () => void
}

/** What was stored of a session. */
export interface SessionMemory {
  outbox?: Outbox
  tasks?: TaskMemory
  knownTeam?: KnownTeam
  earlierSessions?: string[]
}

/** One reading of a Claude Code session, for a tab or for a command: its conversation, its lists and its process. */
export class Session {
  life: Life = { state: 'piped' }
  conversation: Conversation
  linked: LinkedList
  readonly outbox: Outbox
  readonly team: FollowedTeam
  /** Resolves once the transcript has been read as far as it went. */
  loaded: Promise<void> = Promise.resolve()
  /** The sessions that hold the log so far. After `/clear`, a Conversation's log, and a member's, go on under the new one. */
  earlierSessions: string[]
  isClosed = false
  readonly #isWatched: boolean
  /** Absent for a log, which has no process to look for. */
  readonly #monitor?: SessionMonitor
  #stopListening?: () => void

  constructor(
    readonly owner: SessionOwner,
    sessionId: string,
    { outbox = new Outbox([], () => {}), tasks, knownTeam, earlierSessions = [] }: SessionMemory = {},
  ) {
    this.#isWatched = owner.changed !== undefined
    this.#monitor = owner.logPath ? undefined : SessionMonitor.of(owner.claudeFolder)
    this.outbox = outbox
    this.earlierSessions = earlierSessions
    this.conversation = this.#newConversation(tasks)
    this.linked = this.#newLink()
    this.team = new FollowedTeam(owner.claudeFolder, knownTeam, this.#isWatched, () => this.#settle(Date.now()))
    this.enter(sessionId)
  }

  get id(): string {
    return this.tasks.sessionId
  }

  get fold(): AgentFold {
    return this.conversation.fold
  }

  get tasks(): SessionTasks {
    return this.conversation.tasks
  }

  /** Where each of its processes begins to work. */
  get startFolder(): string {
    return this.owner.worktreeFolder ?? this.owner.folder
  }

  get isLoading(): boolean {
    return this.life.state !== 'piped' && this.life.followed.stage !== 'live'
  }

  /** The process that holds the session, while we follow it. */
  get running(): RunningSession | undefined {
    return this.life.state === 'running' ? this.life.process : undefined
  }

  /** Undefined unless the session is being followed. */
  get presence(): Presence | undefined {
    const { life, owner, tasks } = this
    switch (life.state) {
      case 'piped':
        return undefined
      case 'unannounced':
        return 'unknown'
      case 'running':
        // A lead calls itself busy for as long as any teammate has a process, at work or not.
        if (life.process.status === 'busy' && this.team.hasOwnProcesses && !tasks.activity.isBusy) return 'idle'
        return life.process.status
      case 'stopped': {
        const isUntraceable = owner.logPath !== undefined || keepsNoSessionFile(this.fold.facts.version)
        const lastSign = tasks.lastAt ?? life.followed.transcript?.changedAt ?? 0
        return owner.isOutside() && isUntraceable && Date.now() - lastSign < SILENCE_MS ? 'unknown' : 'stopped'
      }
    }
  }

  enter(sessionId: string): void {
    this.tasks.enter(sessionId, Date.now())
    this.conversation.learn({ sessionId })
  }

  /** Builds the conversation anew from the session's files, and keeps it up to date. */
  follow(sessionId = this.id, knownFacts: Facts = {}): void {
    const { claudeFolder, logPath, transcriptPath, wants } = this.owner
    const { life, tasks, fold } = this
    followedIn(life)?.close()
    this.conversation = this.#converse((tasks.fold = this.#newFold(fold.board)), tasks)
    if (sessionId !== this.id) this.fold.members.inherit(fold.members)
    this.conversation.learn(knownFacts)
    this.enter(sessionId)

    const followed: FollowedTranscript = new FollowedTranscript(this.conversation, {
      claudeFolder,
      ...(logPath ? { path: logPath } : { sessionId, path: transcriptPath }),
      folder: this.startFolder,
      isWatched: this.#isWatched,
      skims: wants === 'lists',
      teammates: () => this.team.ownProcesses,
      caughtUp: () => this.#catchUp(followed),
      replaced: () => (logPath ? this.startOver() : this.follow()),
    })
    this.life = life.state === 'piped' ? { state: 'stopped', followed } : { ...life, followed }
    if (this.#isWatched) this.#stopListening ??= this.#monitor?.listen(() => this.#findProcess())
    this.loaded = this.#load(this.conversation, followed)
  }

  /** Forgets all that was read of the session, and reads it again. With `memory`, it does so as a restart would. */
  startOver(memory?: TaskMemory): void {
    const { id } = this
    this.linked.close()
    this.conversation = this.#newConversation(memory)
    this.linked = this.#newLink()
    this.follow(id)
  }

  /** Stops reading the session's files, since a process of ours now reports everything over its pipes. */
  stopFollowing(): void {
    followedIn(this.life)?.close()
    this.#stopListening?.()
    this.#stopListening = undefined
    this.life = { state: 'piped' }
  }

  /** Our own terminal has started, or has ended. */
  setTerminal(pid: number | undefined): void {
    this.life = nextLife(this.life, this.running, pid)
    if (pid === undefined) this.#findProcess()
  }

  /** Brings the process and the conversation up to this moment, for a decision that must not rest on old news. */
  async checkProcess(): Promise<void> {
    if (this.life.state === 'piped' || !this.#monitor) return
    await this.#monitor.refresh()
    this.#findProcess()
    await followedIn(this.life)?.read()
  }

  /** Resolves once the log and the list hold all that the process has done so far. */
  async settled(): Promise<void> {
    if (this.running) await delay(TRANSCRIPT_LAG_MS)
    await this.checkProcess()
    await this.linked.refresh()
  }

  /** Where its process works now. A stream says so only as a turn begins, but a `cd` may have come since. */
  async currentFolder(): Promise<string> {
    const transcript = await findTranscript(this.owner.claudeFolder, this.id)
    return (transcript && (await lastIn(transcript, 'cwd'))) || (this.fold.facts.workFolder ?? this.startFolder)
  }

  close(): void {
    this.isClosed = true
    this.stopFollowing()
    this.linked.close()
    this.team.close()
  }

  async #load(conversation: Conversation, followed: FollowedTranscript): Promise<void> {
    const { claudeFolder, logPath, memberId, changed } = this.owner
    const earlier = this.earlierSessions.filter((id) => id !== this.id)
    for (const id of earlier) await recall(conversation, claudeFolder, id, { folder: this.startFolder, memberId })
    await this.#monitor?.refresh()
    this.#findProcess()
    if (!followed.isClosed) await this.linked.afterReplay(() => followed.read())
    followed.stage = 'live'
    const isGone = !logPath && !followed.transcript && !this.running && this.tasks.hasHistory
    if (isGone && !followed.isClosed) conversation.fold.take(TRANSCRIPT_GONE)
    changed?.()
  }

  /** Once found, a process is followed by its pid, wherever `/clear`, `/resume` or a fork takes it. */
  #findProcess(): void {
    const { life: before, running: was, owner } = this
    if (before.state === 'piped' || !this.#monitor) return
    const { sessions } = this.#monitor
    const { memberId } = owner
    const terminalPid = terminalIn(before)
    // A stopped agent of ours keeps its session, even if another process visits that and moves on.
    // So does a sub-agent that has finished.
    const isOver = memberId && teammateName(memberId) === undefined && !this.tasks.activity.subagents.has(memberId)
    const movesOn = terminalPid || (owner.wants === 'agent' && owner.isOutside() && !isOver)
    const pid = movesOn ? (was?.pid ?? terminalPid) : undefined
    // A wrapper script may stand between our terminal and the CLI, so the session id is tried too.
    const running = sessions.find((some) => some.pid === pid) ?? sessions.find(({ sessionId }) => sessionId === this.id)
    const life = (this.life = nextLife(before, running, terminalPid))
    const hasNewStatus = this.#isWatched && running?.status !== was?.status
    if (hasNewStatus && life.state === 'running' && life.wait) void this.#awaitRecordOf(life.wait)
    if (running && running.sessionId !== this.id) {
      const { model, mode, taskTools } = this.fold.facts
      this.earlierSessions = memberId ? [...new Set([...this.earlierSessions, this.id])] : []
      return this.follow(running.sessionId, { model, mode, taskTools })
    }
    if (this.isLoading) return
    this.#settle(Date.now())
    if (!hasNewStatus) return
    before.followed.searchesEverywhere = true
    void before.followed.read().then(() => this.linked.refresh())
  }

  async #awaitRecordOf(wait: { isRecorded: boolean }): Promise<void> {
    await delay(TRANSCRIPT_LAG_MS, undefined, { ref: false })
    await followedIn(this.life)?.read()
    wait.isRecorded = true
    this.owner.changed?.()
  }

  async #catchUp(followed: FollowedTranscript): Promise<void> {
    const { claudeFolder, logPath } = this.owner
    const todos = logPath ? undefined : await readSessionTodos(claudeFolder, this.id, this.fold.facts.version)
    if (followed.isClosed) return
    if (todos) this.tasks.readTodoFile(todos, Date.now())
    if (followed.stage === 'reading') followed.stage = 'replayed'
    this.#settle(this.tasks.lastAt)
  }

  /** What the process says of itself outranks what its records imply. */
  #settle(stoppedAt: number | undefined): void {
    const { life, tasks } = this
    if (life.state !== 'piped' && life.followed.stage !== 'reading') {
      const turns = life.state === 'running' ? this.team.turns((name) => tasks.activity.hasHeardFrom(name)) : []
      for (const [name, inTurn] of turns) tasks.setTeammate(name, inTurn, Date.now())
      const { presence } = this
      if (presence === 'busy' || presence === 'waiting') tasks.proceed(Date.now())
      if (presence === 'idle' || presence === 'stopped') this.conversation.halt(stoppedAt)
    }
    this.owner.changed?.()
  }

  #newConversation(memory?: TaskMemory): Conversation {
    const fold = this.#newFold(memory && boardIn(memory))
    return this.#converse(fold, new SessionTasks(fold, memory))
  }

  #converse(fold: AgentFold, tasks: SessionTasks): Conversation {
    tasks.onNews = this.owner.onNews
    const conversation = new Conversation(fold, tasks, this.outbox)
    conversation.onCleared = (id) => {
      if (this.life.state === 'piped') this.earlierSessions = [...this.earlierSessions, id].slice(-MAX_EARLIER_SESSIONS)
    }
    return conversation
  }

  #newFold(board: Board | undefined): AgentFold {
    return new AgentFold({
      board,
      folder: this.startFolder,
      memberId: this.owner.memberId,
      details: new Spool(),
      onlyLists: this.owner.wants !== 'agent',
      isRunning: (callId) => this.tasks.activity.subagents.has(callId),
    })
  }

  #newLink(): LinkedList {
    const { owner, tasks } = this
    const { claudeFolder, folder, logPath } = owner
    return new LinkedList({
      claudeFolder,
      tasks,
      isWatched: this.#isWatched,
      evidence: () => {
        const known = logPath ? undefined : owner.evidence()
        return known && { sessionId: this.id, folder, running: this.running, team: tasks.team, ...known }
      },
      changed: () => {
        this.team.follow(this.linked.link?.team ?? (logPath && tasks.team), !logPath)
        owner.changed?.()
      },
    })
  }
}
