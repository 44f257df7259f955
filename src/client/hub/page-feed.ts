import type { AgentInfo } from '../../core/agent/info'
import { patchBetween } from '../../core/protocol/patch'
import type { AgentState, Change, ChangeBatch, HostState, Snapshot } from '../../core/protocol/state'

type WindowInfo = Omit<HostState, 'agents'>

/** An agent as the window shows it, and a token for the state that it is part of. With a new token, it is sent whole. */
export interface ShownAgent {
  agent: AgentState
  origin: object
}

/** Turns the changes of several hosts into the one numbered feed that a page follows. */
export class PageFeed {
  #number = 0
  #sentInfo: Partial<WindowInfo> = {}
  readonly #sent = new Map<string, { info: AgentInfo; origin: object }>()

  constructor(private readonly send: (batch: ChangeBatch) => void) {}

  /** These agents will be sent whole. */
  forget(agentIds: string[]): void {
    for (const id of agentIds) {
      const sent = this.#sent.get(id)
      if (sent) sent.origin = {}
    }
  }

  /** `passedOn` are a host's own changes. Those to logs and lists go on as they are, and the rest are found anew. */
  publish(info: WindowInfo, agents: ShownAgent[], passedOn: Change[], origin?: object): void {
    const gone = new Set(this.#sent.keys())
    const changes = agents.flatMap((shown): Change[] => {
      const { agent } = shown
      const agentId = agent.info.id
      const sent = this.#sent.get(agentId)
      gone.delete(agentId)
      this.#sent.set(agentId, { info: agent.info, origin: shown.origin })
      if (sent?.origin !== shown.origin) return [{ type: 'agent-set', agent }]
      const own = (shown.origin === origin ? passedOn : [])
        .flatMap((change) => (change.type === 'agent-changed' && change.agentId === agentId ? change.changes : []))
        .filter(({ type }) => type !== 'info-changed')
      const patch = patchBetween(sent.info, agent.info)
      if (patch) own.push({ type: 'info-changed', patch })
      return own.length > 0 ? [{ type: 'agent-changed', agentId, changes: own }] : []
    })
    for (const agentId of gone) {
      this.#sent.delete(agentId)
      changes.push({ type: 'agent-removed', agentId })
    }
    const patch = patchBetween(this.#sentInfo, info)
    this.#sentInfo = info
    if (patch) changes.push({ type: 'host-changed', patch })
    if (changes.length > 0) this.send({ number: ++this.#number, changes })
  }

  /** Publish just before this, since later changes build on what was last sent. */
  snapshot(info: WindowInfo, agents: ShownAgent[]): Snapshot {
    const byId = Object.fromEntries(agents.map(({ agent }) => [agent.info.id, agent]))
    return { number: this.#number, state: { ...info, agents: byId } }
  }
}
