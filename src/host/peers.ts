import { basename } from 'node:path'
import { isBusy } from '../core/conversation/status'
import { sameJson } from '../core/json'
import type { Agent } from './agents/agent'
import { resolveLink, type Link } from './claude/link'
import { SessionMonitor, type RunningSession } from './claude/running-sessions'
import { coalesce } from './watch/coalesce'

interface Outsider {
  running: RunningSession
  link: Link
}

/** The running sessions of one Claude folder, each with its list. */
class Outsiders {
  all: Outsider[] = []
  readonly stop: () => void

  constructor(claudeFolder: string, changed: () => void) {
    const monitor = SessionMonitor.of(claudeFolder)
    const withLink = async (running: RunningSession) => ({
      running,
      link: await resolveLink(claudeFolder, { ...running, running }),
    })
    const refresh = coalesce(async () => {
      this.all = await Promise.all(monitor.sessions.map(withLink))
      changed()
    })
    this.stop = monitor.listen(() => void refresh())
    void refresh()
  }
}

/** Tells each agent on a shared list who else is on it, and whether any of them is at work. */
export class Peers {
  readonly #outsiders = new Map<string, Outsiders>()

  constructor(private readonly changed: (agentId?: string) => void) {}

  update(agents: Agent[]): void {
    const sharing = agents.filter(({ session }) => session.linked.link && session.linked.link.scope !== 'session')
    this.#watch(new Set(sharing.map(({ claudeFolder }) => claudeFolder)))

    for (const agent of agents) {
      const { tasks } = agent.session
      const { names, isAnyWorking } = sharing.includes(agent)
        ? this.#around(agent, agents)
        : { names: [], isAnyWorking: false }
      const { lists } = tasks
      tasks.setPeersWorking(isAnyWorking, Date.now())
      if (lists === tasks.lists && sameJson(agent.peers, names)) continue
      agent.peers = names
      this.changed(agent.id)
    }
  }

  #around(agent: Agent, agents: Agent[]): { names: string[]; isAnyWorking: boolean } {
    const key = agent.session.linked.link?.key
    const neighbours = agents.filter(({ claudeFolder }) => claudeFolder === agent.claudeFolder)
    const tabs = neighbours.filter((other) => other !== agent && other.session.linked.link?.key === key)
    const outsiders = (this.#outsiders.get(agent.claudeFolder)?.all ?? []).filter(
      ({ running }) => !neighbours.some(({ session }) => session.id === running.sessionId),
    )
    const named = outsiders.filter(({ link }) => link.key === key)
    // A session whose list we cannot tell could be on this one.
    const possible = outsiders.filter(({ link }) => link.key === key || !link.isCertain)
    return {
      names: [
        ...tabs.map(({ name }) => name),
        ...named.map(({ running }) => `${basename(running.folder)} (started elsewhere)`),
      ],
      isAnyWorking:
        tabs.some(({ info }) => isBusy(info.status)) || possible.some(({ running }) => running.status !== 'idle'),
    }
  }

  #watch(claudeFolders: Set<string>): void {
    for (const folder of claudeFolders) {
      if (!this.#outsiders.has(folder)) this.#outsiders.set(folder, new Outsiders(folder, () => this.changed()))
    }
    for (const [folder, outsiders] of this.#outsiders) {
      if (claudeFolders.has(folder)) continue
      outsiders.stop()
      this.#outsiders.delete(folder)
    }
  }
}
