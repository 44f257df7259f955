import { existsSync } from 'node:fs'
import { rmdir } from 'node:fs/promises'
import { sameJson } from '../../core/json'
import type { Outcome, RunAct, RunInfo, TaskAct } from '../../core/runs/info'
import { afterJob } from '../../core/runs/jobs'
import { isUnderWay, withTask, type RunState, type RunTask } from '../../core/runs/model'
import type { RunOptions } from '../../core/runs/options'
import { advance, interrupted, taskOn, type World } from '../../core/runs/scheduler'
import { steerRun, steerTask } from '../../core/runs/steering'
import type { Attendance, TaskList } from '../../core/tasks/model'
import { taskFolderPath } from '../claude/task-folder'
import type { Repository } from '../git/repository'
import type { RunFile, RunSetting } from '../storage/run-store'
import { coalesce } from '../system/coalesce'
import type { Environment } from '../system/environment'
import { inTurns } from '../system/in-turn'
import type { OutputTail } from '../system/output-tail'
import type { LedRun, Tab } from '../tabs/tab'
import type { Tabs } from '../tabs/tabs'
import type { Finishable } from './finishable'
import type { JobContext } from './job-context'
import { JobRunner } from './job-runner'
import { LeadView } from './lead-view'
import { RunList } from './run-list'
import { Workers } from './workers'

/** A timer stands still while the machine sleeps, so a long wait is made of short ones. */
const MAX_TIMER_MS = 60_000

/** One run of a lead's list: it shows the scheduler how things stand, saves what that decides, and has the jobs done. */
export class Run implements LedRun, JobContext {
  readonly list: RunList
  readonly workers: Workers
  /** That of the client which started or resumed the run. It is never stored. */
  env: Environment = {}
  /** `asleep`: it has been read from its file, and waits for a client's environment. */
  #phase: 'asleep' | 'awake' | 'closed' = 'asleep'
  #world: World = { tasks: [], isListBeingWritten: false, sightings: new Map(), now: 0 }
  #stored?: RunState
  #isUpdateDue = false
  #timer?: NodeJS.Timeout
  readonly #view: LeadView
  readonly #inTurn = inTurns()
  readonly #jobs = new JobRunner(this, (id, result) => {
    if (result) this.state = afterJob(this.state, id, result)
    this.update()
    this.#changed()
  })
  readonly saved = coalesce(async () => {
    const { state: run, setting } = this
    if (run === this.#stored) return
    await this.file.writeOnce({ setting, run })
    this.#stored = run
  })

  constructor(
    readonly tabs: Tabs,
    readonly lead: Tab,
    readonly setting: RunSetting,
    public state: RunState,
    private readonly file: RunFile,
  ) {
    this.workers = new Workers(tabs, lead, state.id, setting)
    this.#view = new LeadView(setting, this.workers)
    this.list = new RunList(taskFolderPath(setting.claudeFolder, setting.listKey), () => this.touch())
  }

  get info(): RunInfo {
    return this.#view.info(this.state, this.#world, this.lead.source.fold.lists)
  }

  get attendance(): Attendance {
    return this.#view.attendance(this.state, this.#world)
  }

  get listKey(): string {
    return this.setting.listKey
  }

  get repository(): Repository {
    return this.setting.repository
  }

  get folder(): string {
    return this.repository.folder
  }

  /** Whether it would do anything more if every client left. */
  get goesOn(): boolean {
    return this.#phase === 'awake' && (this.#jobs.isBusy || this.info.isAtWork || this.info.resumesAt !== undefined)
  }

  shownAmong(lists: TaskList[]): TaskList[] {
    return this.#view.lists(this.state, this.#world, lists)
  }

  /** Lets the run go on. Until then it is only shown. */
  async wake(env: Environment): Promise<void> {
    if (this.#phase !== 'asleep') return
    this.env = env
    await this.list.read()
    if (this.#phase === 'asleep') this.#phase = 'awake'
    this.update()
  }

  /** Something that the run looks at may have changed. */
  touch(): void {
    if (this.#isUpdateDue) return
    this.#isUpdateDue = true
    setImmediate(() => this.#isUpdateDue && this.#look())
  }

  update(): void {
    this.#look(true)
  }

  note(id: string, change: Partial<RunTask>): void {
    this.state = withTask(this.state, id, change)
    this.#changed()
  }

  show(id: string, output?: OutputTail): void {
    if (output) this.#view.outputs.set(id, output)
    else this.#view.outputs.delete(id)
    this.tabs.touch(this.lead.id)
  }

  /** A `stop` resolves once no process of the run is left. */
  steer(act: RunAct, env: Environment): Promise<void> {
    return this.#inTurn(async () => {
      if (act === 'resume') this.env = env
      this.#set(steerRun(this.state, act))
      if (act === 'stop') await this.#halt()
      await this.saved()
    })
  }

  async stopIfUnderWay(): Promise<void> {
    if (isUnderWay(this.state)) await this.steer('stop', this.env)
  }

  steerTask(id: string, act: TaskAct): Promise<void> {
    return this.#inTurn(async () => {
      const listed = taskOn(this.list.tasks, id)
      const isMidTurn = ['busy', 'asking'].includes(this.#world.sightings.get(id)?.kind ?? '')
      const before = this.state
      const next = steerTask(before, id, act, listed && { owner: listed.owner, status: listed.status })
      if (next === before) return
      if (act === 'merge' && isMidTurn) throw new Error('Its worker is at work. Wait for it, or interrupt it.')
      this.#set(next)
      const worker = this.workers.all.get(id)
      if (act === 'take-over' && isMidTurn && worker) await this.workers.interrupt(worker)
      await this.saved()
    })
  }

  async change(options: Partial<RunOptions>): Promise<void> {
    this.#set({ ...this.state, options: { ...this.state.options, ...options } })
    await this.saved()
  }

  finishable(): Finishable {
    const { setting, state, workers } = this
    const { repository, base, snapshot } = setting
    const begun = Object.keys(state.tasks).filter((id) => state.tasks[id]?.owner && existsSync(workers.worktreeOf(id)))
    const refusal =
      state.life.state === 'ended'
        ? 'That run has been finished already.'
        : this.info.isAtWork
          ? 'The run is at work. Wait for it, or stop it first.'
          : undefined
    return {
      ...{ repository, base, snapshot, refusal },
      branch: state.options.branch,
      worktrees: begun.map((id) => ({ folder: workers.worktreeOf(id), name: `task ${id}` })),
      halt: async () => {
        await this.stopIfUnderWay()
        await this.workers.stop()
        await Promise.all([...workers.all.values()].map((tab) => tab.endOwnPrograms()))
      },
      finished: (outcome) => this.#inTurn(() => this.#end(outcome)),
    }
  }

  /** Resolves once its jobs have ended and it is saved. It is left as it stands, so that the next host takes it up. */
  async close(): Promise<void> {
    this.#phase = 'closed'
    clearTimeout(this.#timer)
    await this.#jobs.abortAll()
    this.list.close()
    await this.saved().catch(() => {})
  }

  async #halt(): Promise<void> {
    // A job that is just sending a message may still start a worker.
    await Promise.all([this.#jobs.settled(), this.workers.stop()])
    await Promise.all([this.#jobs.settled(), this.workers.stop()])
    this.#set(interrupted(this.state))
  }

  /** Work that is thrown away, or was never merged, leaves its task open. */
  async #end(outcome: Outcome): Promise<void> {
    const { list, workers } = this
    const tasks = Object.entries(this.state.tasks)
    const isKept = ({ stage }: RunTask) => stage.kind === 'merged' && outcome !== 'discard'
    const kept = tasks.flatMap(([id, task]) =>
      isKept(task) ? [[id, { ...task, hasWorktree: undefined }] as const] : [],
    )
    this.#set({ ...this.state, tasks: Object.fromEntries(kept), life: { state: 'ended', outcome } })
    await Promise.all([this.saved(), ...[...workers.all.keys()].map((id) => workers.close(id))])
    await rmdir(this.setting.worktreesFolder).catch(() => {})
    for (const [id, { owner, stage }] of tasks.filter(([, task]) => !isKept(task)))
      await list.giveBack(id, owner, stage.kind === 'merged' ? 'completed' : 'in_progress')
  }

  #set(state: RunState): void {
    this.state = state
    this.update()
    this.#changed()
  }

  #changed(): void {
    const { troubles } = this.tabs.services
    if (this.#phase !== 'closed') this.saved().catch((error: Error) => troubles.add(error.message))
    this.tabs.touch(this.lead.id)
  }

  /** Most changes of a worker are only more output, so the scheduler is asked only if something new is seen. */
  #look(isForced = false): void {
    this.#isUpdateDue = false
    if (this.#phase === 'closed') return
    const before = this.#world
    const world = this.#worldNow()
    const isSame =
      world.tasks === before.tasks &&
      world.isListBeingWritten === before.isListBeingWritten &&
      sameJson([...world.sightings], [...before.sightings])
    if (isSame && !isForced) return
    this.#world = world
    if (this.#phase === 'awake') {
      this.state = advance(this.state, world)
      this.#jobs.follow(this.state)
      this.#awaitLimit()
    }
    this.#changed()
  }

  #worldNow(): World {
    const isWriting = ({ listKey, source }: Tab) =>
      listKey === this.listKey && source.claude?.session.tasks.activity.inTurn === true
    return {
      tasks: this.#phase === 'asleep' ? (this.list.tasks ?? this.#world.tasks) : this.list.tasks,
      isListBeingWritten: this.tabs.all.some(isWriting),
      sightings: this.workers.sightings,
      now: Date.now(),
    }
  }

  #awaitLimit(): void {
    const { life } = this.state
    clearTimeout(this.#timer)
    if (life.state !== 'paused' || life.resumesAt === undefined) return
    this.#timer = setTimeout(() => this.update(), Math.min(MAX_TIMER_MS, life.resumesAt - Date.now())).unref()
  }
}
