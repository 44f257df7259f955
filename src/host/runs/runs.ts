import type { RunState } from '../../core/runs/model'
import { interrupted } from '../../core/runs/scheduler'
import { RememberedOptions, runFileOf, type RunSetting } from '../storage/run-store'
import type { Environment } from '../system/environment'
import type { Tab } from '../tabs/tab'
import type { Tabs } from '../tabs/tabs'
import { followingDiffs } from './diffs'
import { Run } from './run'

/** The latest run of each lead. */
export class Runs {
  readonly remembered: RememberedOptions
  readonly #byLead = new Map<string, Run>()
  readonly #touchDiffs = followingDiffs(() => this.all)

  constructor(readonly tabs: Tabs) {
    this.remembered = new RememberedOptions(tabs.services.dataFolder, tabs.services.troubles)
  }

  get all(): Run[] {
    return [...this.#byLead.values()]
  }

  /** Whether any would do more if every client left. */
  get goOn(): boolean {
    return this.all.some((run) => run.goesOn && !run.lead.isDemo)
  }

  of(lead: Tab): Run | undefined {
    return this.#byLead.get(lead.id)
  }

  /** Throws a refusal for the user if the agent has no run. */
  get(lead: Tab): Run {
    const run = this.of(lead)
    if (!run) throw new Error(`${lead.name} has no run.`)
    return run
  }

  restore(): void {
    for (const lead of this.tabs.all) {
      const file = this.#fileOf(lead)
      const stored = file.read()
      if (stored) this.#keep(new Run(this.tabs, lead, stored.setting, interrupted(stored.run), file))
    }
  }

  /** Takes up the runs of an earlier host. They need an environment, and only a client has one. */
  wake(env: Environment): void {
    for (const run of this.all) void run.wake(env)
  }

  /** Takes the place of the lead's last run, which must have ended. */
  async start(lead: Tab, setting: RunSetting, state: RunState, env: Environment): Promise<Run> {
    await this.of(lead)?.close()
    const run = new Run(this.tabs, lead, setting, state, this.#fileOf(lead))
    await run.saved().catch(async (error: unknown) => {
      await run.close()
      throw error
    })
    this.#keep(run)
    await run.wake(env)
    return run
  }

  /** An agent may have changed. A worker's own list is shown by its lead. */
  touch(agentId: string | undefined): void {
    for (const run of this.#byLead.values()) run.touch()
    if (this.#byLead.size > 0) this.#touchDiffs()
    const leadId = this.#byLead.size > 0 ? this.tabs.find(agentId)?.worker?.leadId : undefined
    if (leadId) this.tabs.touch(leadId)
  }

  /** The lead's tab has been closed. */
  async forget(lead: Tab): Promise<void> {
    const run = this.of(lead)
    if (!run) return
    this.#byLead.delete(lead.id)
    await run.close()
    const file = this.#fileOf(lead)
    file.remove()
    await file.settled()
  }

  async stopAll(): Promise<void> {
    await Promise.allSettled(this.all.map((run) => run.stopIfUnderWay()))
  }

  async close(): Promise<void> {
    await Promise.all([...this.all.map((run) => run.close()), this.remembered.settled()])
  }

  #keep(run: Run): void {
    this.#byLead.set(run.lead.id, run)
    run.lead.run = run
    run.touch()
  }

  #fileOf({ id, dataFolder }: Tab) {
    return runFileOf(dataFolder, id, this.tabs.services.troubles)
  }
}
