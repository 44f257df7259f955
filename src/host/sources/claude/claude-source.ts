import type { AgentFold } from '../../../core/agent/fold'
import { asksForTrust } from '../../../core/agent/status'
import { Outbox } from '../../../core/conversation/outbox'
import { Changes } from '../../changes/changes'
import { LedgerFile } from '../../changes/ledger-file'
import type { ChangesOwner } from '../../changes/owner'
import { Review } from '../../changes/review'
import { BranchWatch } from '../../git/branch-watch'
import { PhaseWatch } from '../../logs/phase-watch'
import { Session, type SessionOwner } from '../../sessions/session'
import type { ClaudeTab, StoredTab } from '../../storage/tab-format'
import type { Environment } from '../../system/environment'
import type { Screen } from '../../system/screen'
import type { ClaudeSession, Source, SourceInfo } from '../source'
import type { ClaudeContext } from './context'
import { ClaudeControls } from './controls'
import { asMember, teamOf } from './member-info'
import { sessionInfo, statusOf, whyCannotResume } from './session-info'
import { TabSettings } from './tab-settings'

/** A session of Claude Code, and whatever runs it for now. */
export class ClaudeSource implements Source, ClaudeSession {
  readonly claude: ClaudeSession = this
  readonly session: Session
  /** Absent for a log and for a member's own tab, which can only be read. */
  readonly controls?: ClaudeControls
  readonly process?: ClaudeControls
  readonly review?: Review
  readonly #settings: TabSettings
  readonly #phase?: PhaseWatch
  readonly #branch?: BranchWatch

  constructor(
    private readonly opened: ClaudeTab,
    private readonly context: ClaudeContext,
  ) {
    const { claudeFolder, options, worktreeFolder, logPath, member } = opened
    const { demo, changed } = context
    const settings = (this.#settings = new TabSettings(opened))
    const owner: SessionOwner = {
      ...{ claudeFolder, worktreeFolder, logPath },
      folder: options.folder,
      memberId: member?.callId,
      wants: 'agent',
      evidence: () => (demo?.replay && !demo.run ? undefined : settings.evidence(this.session, this.#isRunning)),
      isOutside: () => settings.kind === 'watched',
      onNews: (...news) => this.review?.changes.read(...news),
      changed: () => this.#changed(),
    }
    const outbox = new Outbox(context.unsent?.messages, context.saveNow, context.unsent?.ran)
    // A log has no folder to correct what we remember, so it is always read afresh.
    this.session = new Session(owner, opened.sessionId, {
      ...opened,
      outbox,
      tasks: logPath ? undefined : opened.tasks,
    })
    if (member || logPath) return
    const review = (this.review = demo && !demo.project ? undefined : new Review(this.#newChanges()))
    const agent = { session: this.session, settings, review, info: () => this.info, changed: () => this.#changed() }
    this.controls = this.process = new ClaudeControls(agent, context)
    if (demo) return
    this.#phase = new PhaseWatch(this.#workFolder, changed)
    this.#branch = new BranchWatch(changed, context.env)
    this.#branch.follow(this.#workFolder)
  }

  #newChanges(): Changes {
    const { session, context } = this
    const { dataFolder, troubles, errors, changed, demo } = context
    const whyNoCheckpoints = () => {
      if (this.#settings.kind === 'watched') return 'This session was started elsewhere.'
      return this.#settings.options.checkpoints === false ? 'Checkpoints are switched off for this agent.' : undefined
    }
    const owner: ChangesOwner = {
      ...context,
      ...{ session, whyNoCheckpoints, changed },
      folders: demo?.project ?? this.#settings.folders,
      workFolder: () => demo?.project?.folder ?? this.#workFolder,
      env: () => this.environment(context.env()),
      isRunning: () => this.#isRunning,
      isAsking: () => statusOf(session, this.#isRunning) === 'needs-you',
      logError: (text) => errors.add(text),
    }
    return new Changes(owner, new LedgerFile(demo?.project?.home ?? dataFolder, this.opened.id, troubles))
  }

  /** Whether the session's process is ours. That of a background session is not, even while we are attached. */
  get #isRunning(): boolean {
    return this.controls !== undefined && this.controls.isRunning && !this.controls.isAttached
  }

  get #workFolder(): string {
    return this.fold.facts.workFolder ?? this.session.startFolder
  }

  get fold(): AgentFold {
    return this.session.fold
  }

  get terminal(): Screen | undefined {
    return this.controls?.screen
  }

  get info(): SourceInfo {
    const { session, fold, opened } = this
    const isDemo = this.context.demo !== undefined
    const isConnected = this.#isRunning
    const controls = this.controls?.info
    const isAsking = asksForTrust({ controls })
    const cannotResume = isConnected ? undefined : whyCannotResume(session, opened, isDemo)
    // Of a process that is not ours, only its transcript tells the model and the mode.
    const inForce = !cannotResume && this.#settings.inForce(fold.facts, isConnected && !isAsking)
    const info: SourceInfo = {
      ...{ isDemo, isConnected, cannotResume, controls },
      kind: this.#settings.kind,
      folder: opened.options.folder,
      status: isAsking ? 'needs-you' : statusOf(session, isConnected),
      facts: { ...fold.facts, workFolder: this.#workFolder, ...inForce },
      isLoading: session.isLoading,
      problem: fold.problem,
      phase: this.#phase?.phase,
      session: { ...sessionInfo(session), branch: this.#branch?.branch, worktree: opened.options.worktree },
      team: teamOf(session, isConnected),
      review: this.review?.info,
      // Only the info says Terminal. The stored kind stays, so that a detach or a restart leaves the tab as it was.
      ...(this.controls?.isAttached && { kind: 'terminal', isConnected: true, isAttached: true }),
    }
    return opened.member ? asMember(info, opened.member.callId, session) : info
  }

  load(): void {
    const { session, opened } = this
    if (this.#settings.kind !== 'watched') this.controls?.endLeftovers()
    session.follow()
    this.review?.changes.load()
    void session.loaded.then(() => {
      if (!opened.problem || this.fold.problem) return
      this.fold.take({ kind: 'problem', problem: opened.problem })
      this.#changed()
    })
  }

  shows(tab: StoredTab): boolean {
    const { session, opened } = this
    if (!('sessionId' in tab) || tab.logPath !== opened.logPath || tab.member?.callId !== opened.member?.callId)
      return false
    return (
      tab.logPath !== undefined ||
      [session.id, ...(opened.member ? session.earlierSessions : [])].includes(tab.sessionId)
    )
  }

  tab(): ClaudeTab {
    const { id: sessionId, tasks, team, earlierSessions, isLoading } = this.session
    return {
      ...this.#settings.stored,
      ...{ sessionId, earlierSessions },
      tasks: tasks.memory(Date.now(), this.#settings.kind === 'watched'),
      knownTeam: team.knownTeam,
      problem: isLoading ? this.opened.problem : this.#isRunning ? undefined : this.fold.problem,
    }
  }

  environment(env: Environment): Environment {
    return this.#settings.environment(env)
  }

  pickList(name: string): void {
    if (this.session.linked.link?.isCertain !== false)
      throw new Error(`The list of ${this.context.name()} is known already.`)
    this.#settings.pickedList = name
    this.session.startOver()
  }

  save(): ClaudeTab | undefined {
    return this.context.demo ? undefined : this.tab()
  }

  async close(): Promise<void> {
    this.session.close()
    this.#phase?.close()
    this.#branch?.close()
    await this.controls?.close()
    await this.review?.changes.close()
    await this.context.demo?.cleanUp?.()
  }

  #changed(): void {
    const { session, context } = this
    const { link } = session.linked
    this.#settings.learnFrom(session, this.#isRunning)
    session.team.learn(this.fold.members.teammates)
    if (link?.isCertain && !context.demo) context.recents.addLink(session.linked.sessionId, link.namespaceId)
    this.#branch?.follow(this.#workFolder)
    this.review?.changes.follow()
    context.changed()
  }
}
