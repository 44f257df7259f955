import { MAIN_AGENTS, type Attendance } from '../../tasks/model'
import { LEAD, teammateId, teammateName } from '../../team/mail'
import { startsSubagent, type ConversationEvent, type ToolResult } from '../events'

interface RunningSubagent {
  isBackground: boolean
  /** Whether the CLI announced its start, and so will announce its end. Version 2.0 does neither. */
  isAnnounced: boolean
}

/** A shell command, a monitor or a workflow. */
interface Job {
  workId: string
  isWorkflow: boolean
  isBackground: boolean
}

/** Follows what is running in one Claude Code process. The end of a turn alone does not mean idle. */
export class Activity {
  inTurn = false
  /** By the call that started each. */
  readonly subagents = new Map<string, RunningSubagent>()

  /** By the call that started each. */
  readonly jobs = new Map<string, Job>()
  /** Background agents whose end this version will never announce. */
  untracked = 0
  /** Background commands whose end this version will never announce. */
  untrackedCommands = 0
  /** Whether each teammate is in a turn, by name. One that cannot be named goes by the empty string. */
  readonly teammates = new Map<string, boolean>()
  #announcesJobs = false
  readonly #heardAt = new Map<string, number>()
  readonly #firstCalls = new Map<string, string>()
  /** The teammate that a sub-agent or a job works for, by the call that started it. The main agent's are not listed. */
  readonly #startedFor = new Map<string, string>()
  /** Whether the main agent's own records show its turn. Otherwise `inTurn` only presumes it, from a busy process. */
  #isTurnRecorded = false

  /** Whether anything is, or may be, running. */
  get mayBeWorking(): boolean {
    return this.isBusy || this.jobs.size > 0 || this.untracked > 0
  }

  /** A sub-agent that is woken again goes on writing under the call that first started it. */
  byFirstCall(event: ConversationEvent): ConversationEvent {
    if ((event.kind !== 'subagent-start' && event.kind !== 'work-end') || !event.workId) return event
    const callId = this.#firstCalls.get(event.workId) ?? event.callId
    this.#firstCalls.set(event.workId, callId)
    return { ...event, callId }
  }

  get isBusy(): boolean {
    return this.inTurn || this.subagents.size > 0 || this.busyTeammates.length > 0
  }

  hasHeardFrom(teammate: string): boolean {
    return this.#heardAt.has(teammate)
  }

  get busyTeammates(): string[] {
    return [...this.teammates].flatMap(([name, inTurn]) => (inTurn ? [name] : []))
  }

  /** Whether the main agent, or anything that it started, may be at work. Its teammates do not count. */
  get mayMainBeWorking(): boolean {
    if (this.teammates.size === 0) return this.mayBeWorking
    return this.inTurn || this.untracked > 0 || this.#hasBackgroundWork()
  }

  /** By member id. While a teammate that cannot be named is at work, it could be any of them. */
  get teammatesAtWork(): Attendance {
    const couldBeAny = this.teammates.get('') === true
    return [...this.teammates].map(([name, inTurn]) => [
      teammateId(name),
      inTurn || couldBeAny || this.#hasBackgroundWork(name),
    ])
  }

  /** Empty with no team. */
  get attendance(): Attendance {
    if (this.teammates.size === 0) return []
    return [...this.teammatesAtWork, [LEAD, this.mayMainBeWorking], [MAIN_AGENTS, this.mayMainBeWorking]]
  }

  get backgroundCount(): number {
    return [...this.subagents.values()].filter(({ isBackground }) => isBackground).length
  }

  get backgroundJobs(): Job[] {
    return [...this.jobs.values()].filter(({ isBackground }) => isBackground)
  }

  read(event: ConversationEvent): void {
    this.#readTeam(event)
    this.#noteWhoActs(event)
    switch (event.kind) {
      case 'turn-start':
        this.inTurn = true
        break
      // Older versions begin `/compact` with no other sign of a turn.
      case 'compacting':
        this.inTurn ||= !event.parentCallId
        break
      case 'prompt':
        this.inTurn ||= !event.parentCallId && !event.text.startsWith('/')
        break
      case 'call':
        if (!event.parentCallId) this.inTurn = true
        if (startsSubagent(event.name)) this.subagents.set(event.id, { isBackground: false, isAnnounced: false })
        break
      case 'subagent-start':
        this.subagents.set(event.callId, { isBackground: event.isBackground, isAnnounced: true })
        break
      case 'call-result':
        this.#readResult(event)
        break
      case 'job-start': {
        const { callId, workId, isWorkflow, isBackground } = event
        this.#announcesJobs = true
        this.jobs.set(callId, { workId, isWorkflow, isBackground })
        break
      }
      case 'background-work':
        // A job can end with no sign but its absence from this list.
        for (const [callId, { workId, isBackground }] of this.jobs) {
          if (isBackground && !event.workIds.includes(workId)) this.jobs.delete(callId)
        }
        break
      case 'work-end':
        this.jobs.delete(event.callId)
        this.subagents.delete(event.callId)
        break
      case 'turn-end':
        this.inTurn = false
        this.#dropForeground()
        break
    }
  }

  /** The main agent has left its session. Its background agents and teammates go on in the next. */
  leaveSession(): void {
    this.inTurn = this.#isTurnRecorded = false
    this.#dropForeground()
  }

  stop(): void {
    this.inTurn = this.#isTurnRecorded = false
    this.subagents.clear()
    this.jobs.clear()
    this.untracked = this.untrackedCommands = 0
    for (const name of this.teammates.keys()) this.teammates.set(name, false)
  }

  #noteWhoActs(event: ConversationEvent): void {
    const { kind, parentCallId } = event
    if (!parentCallId) {
      if (kind === 'turn-end') this.#isTurnRecorded = false
      if (['turn-start', 'prompt', 'block', 'call'].includes(kind)) this.#isTurnRecorded = true
      return
    }
    const teammate = teammateName(parentCallId) ?? this.#startedFor.get(parentCallId)
    if (teammate === undefined) return
    if (kind === 'call' && startsSubagent(event.name)) this.#startedFor.set(event.id, teammate)
    if (kind === 'job-start') this.#startedFor.set(event.callId, teammate)
  }

  /** Whether something runs on, beside the turn, for this teammate or else for the main agent. */
  #hasBackgroundWork(teammate?: string): boolean {
    return [...this.subagents, ...this.jobs].some(
      ([callId, { isBackground }]) => isBackground && this.#startedFor.get(callId) === teammate,
    )
  }

  #readTeam(event: ConversationEvent): void {
    const name = teammateName(event.parentCallId)
    if (name !== undefined && ['prompt', 'block', 'call', 'rest'].includes(event.kind)) {
      this.teammates.set(name, event.kind !== 'rest')
      this.#heardAt.set(name, event.writtenAt ?? 0)
      // A lead's process is busy whenever a teammate is, and says so before the teammate's records do.
      this.inTurn &&= this.#isTurnRecorded
    }
    if (event.kind === 'in-team' && event.spawned && !this.teammates.has(event.spawned)) {
      this.teammates.set(event.spawned, true)
    }
    // Word that a teammate has stopped can arrive after it has started again.
    const { from = '', stoppedAt = -1 } = (event.kind === 'prompt' && event.mail) || {}
    if (this.teammates.has(from) && stoppedAt >= (this.#heardAt.get(from) ?? 0)) this.teammates.set(from, false)
  }

  #readResult({ id, isError, data }: ToolResult): void {
    const job = this.jobs.get(id)
    if (data?.backgroundTaskId && job) job.isBackground = true
    if (data?.backgroundTaskId && !this.#announcesJobs) this.untrackedCommands++
    if (!job?.isBackground) this.jobs.delete(id)
    const subagent = this.subagents.get(id)
    if (!subagent) return
    subagent.isBackground ||= data?.status === 'async_launched'
    if (subagent.isBackground && !subagent.isAnnounced) this.untracked++
    if (isError || !subagent.isBackground || !subagent.isAnnounced) this.subagents.delete(id)
  }

  #dropForeground(): void {
    // A foreground agent outlives the turn only inside a background one, or a teammate.
    if (this.backgroundCount === 0 && this.busyTeammates.length === 0) this.subagents.clear()
  }
}
