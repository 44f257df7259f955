import { notice } from '../../core/formats/claude/read-notices'
import { hasWorkToLose } from '../../core/agent/status'
import { LEAD } from '../../core/team/mail'
import { plural } from '../../core/text'
import type { Tab } from './tab'
import type { Tabs } from './tabs'

const MINUTE_MS = 60_000
/** What these tools set up lives in the process, and wakes it while it seems idle. */
const SCHEDULING_TOOLS = ['CronCreate', 'ScheduleWakeup']

/** Whether the process holds anything that a resume would not bring back. */
function holdsSomething({ info, log, source }: Tab): boolean {
  const hasTeam = info.team?.members.some(({ name, state }) => name !== LEAD && state !== 'left' && state !== 'ended')
  const hasSchedule = () => log.entries.some((entry) => entry.kind === 'tool' && SCHEDULING_TOOLS.includes(entry.name))
  const hasTypedText = info.kind === 'terminal' && source.terminal?.hasTypedText
  return info.status === 'needs-you' || hasWorkToLose(info) || hasTeam || hasTypedText || hasSchedule()
}

/** Stops kept agents that have long been idle, to free their memory. A message resumes them. */
export class IdleStop {
  /** A turn between two looks shows in the length of the log. */
  readonly #idle = new WeakMap<Tab, { since: number; logLength: number }>()
  #timer?: NodeJS.Timeout

  constructor(
    private readonly tabs: Tabs,
    private readonly record: (text: string) => void,
  ) {}

  /** Looks now, and from then on often enough for the limit in the settings. */
  look(): void {
    this.close()
    const minutes = this.tabs.services.settings.current.idleMinutes
    if (minutes === 0) return
    for (const tab of this.tabs.all) if (this.#idleMs(tab) >= minutes * MINUTE_MS) this.#stop(tab, minutes)
    this.#timer = setTimeout(() => this.look(), Math.min(1, minutes / 4) * MINUTE_MS).unref()
  }

  close(): void {
    clearTimeout(this.#timer)
  }

  #idleMs(tab: Tab): number {
    const logLength = tab.log.entries.length
    const known = this.#idle.get(tab)
    if (!tab.isKept || !tab.isRunning || holdsSomething(tab)) this.#idle.delete(tab)
    else if (known?.logLength === logLength) return Date.now() - known.since
    else this.#idle.set(tab, { since: Date.now(), logLength })
    return 0
  }

  #stop(tab: Tab, minutes: number): void {
    const idleFor = plural(minutes, 'idle minute')
    this.record(`Stopped agent ${tab.id} after ${idleFor}.`)
    tab.source.fold.take(notice(`Stopped after ${idleFor}, to free memory. A message resumes it.`))
    void tab.source.process?.stop()
  }
}
