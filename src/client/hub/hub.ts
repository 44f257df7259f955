import { setTimeout as delay } from 'node:timers/promises'
import type { AgentInfo } from '../../core/agent/info'
import { asObject, asText } from '../../core/json'
import { fieldsIn } from '../../core/protocol/check'
import { resultIn, type HostMessage, type Reply } from '../../core/protocol/messages'
import {
  WINDOW_REQUESTS,
  type FieldsOf,
  type PageRequest,
  type Request,
  type ResultOf,
  type WindowRequestType,
} from '../../core/protocol/requests'
import type { Change, HostState, Snapshot } from '../../core/protocol/state'
import { messageOf, oneLine } from '../../core/text'
import type { Installation } from '../local-host'
import { Layout } from './layout'
import { SLOW_HOST_MS } from './link'
import type { Machine } from './machine'
import { Machines } from './machines'
import { PageFeed, type ShownAgent } from './page-feed'
import { SshQuestions } from './ssh-questions'

type WindowHandlers = {
  [Type in WindowRequestType]: (fields: FieldsOf<Type>) => ResultOf<Type> | Promise<ResultOf<Type>>
}

/** Makes the hosts of several machines look like one to a window: one state, one feed, and each request to its host. */
export class Hub {
  readonly listeners = new Set<(message: HostMessage) => void>()
  /** Resolves once this machine's host has been tried. No other machine holds that up. */
  readonly ready: Promise<void>
  /** The window's own trouble, which no host may be there to hold. */
  readonly notices = {
    add: (text: string) => {
      if (!this.#notices.includes(text)) void this.forward({ type: 'log-error', text })
      this.#showNotices([...new Set([...this.#notices, text])])
    },
    withdraw: (text: string) => this.#showNotices(this.#notices.filter((other) => other !== text)),
  }
  #notices: string[] = []
  /** What a host was last told to have in view. */
  #inView: { agentId?: string; machine?: Machine } = {}
  /** Where to go when a worker in view is cleared away. */
  #leadOfSelected?: string
  readonly #layout = new Layout()
  readonly #questions = new SshQuestions(() => this.#publish())
  readonly #feed = new PageFeed((batch) => this.#tell({ type: 'changes', batch }))
  readonly #machines: Machines
  readonly #handlers: WindowHandlers = {
    // Loaded late, with its parser.
    'list-machines': async () => (await import('../ssh/known-machines')).machinesInSshConfig(this.installation.env),
    connect: async ({ machine }) => void (await this.#machines.reach(machine)),
    'forget-machine': ({ machine }) => this.#machines.forget(machine),
    'restart-host': ({ machine }) => this.#machines.find(machine)?.link.replaceHost(),
    'answer-ssh': ({ questionId, answer }) => this.#questions.answer(questionId, answer),
  }

  constructor(private readonly installation: Installation) {
    const layout = this.#layout
    this.#machines = new Machines(installation, {
      questions: this.#questions,
      notices: this.notices,
      layout: () => layout,
      changed: (machine, changes, isAfresh) => this.#take(machine, changes, isAfresh),
      told: (machine, message) => this.#passOn(machine, message),
      restored: (stored) => {
        layout.restore(stored.flatMap(({ agents }) => agents))
        layout.selectedId = stored.find(({ selectedId }) => selectedId)?.selectedId ?? layout.selectedId
        this.#publish()
      },
    })
    this.ready = this.#machines.start()
  }

  /** Settings and answers about folders are this machine's. The history is that of the machine in view. */
  get info(): Omit<HostState, 'agents'> {
    const { all, here } = this.#machines
    const { agents: _, ...own } = here.link.state
    const { order, selectedId } = this.#layout
    const noticesOf = ({ name, link }: Machine) => link.state.notices.map((text) => (name ? `${name}: ${text}` : text))
    return {
      ...{ ...own, order, selectedId },
      history: (this.#machineOf(selectedId) ?? here).link.state.history,
      notices: [...this.#notices, ...all.flatMap(noticesOf)],
      machines: Object.fromEntries(all.map(({ name, link }) => [name, link.info])),
      sshQuestions: this.#questions.all,
    }
  }

  get agents(): AgentInfo[] {
    return this.#shownAgents().map(({ agent }) => agent.info)
  }

  /** Rejects with the reason if the request is refused. */
  async ask<Asked extends PageRequest>(request: Asked): Promise<ResultOf<Asked['type']>> {
    return resultIn<Asked>(await this.forward(request))
  }

  /** For a page's requests, which are checked by whoever carries them out. */
  async forward(received: unknown): Promise<Reply> {
    const { machine, ...request } = asObject(received)
    // A page draws nothing until it has a snapshot.
    await (request.type === 'snapshot'
      ? Promise.race([this.ready, delay(SLOW_HOST_MS, 0, { ref: false })])
      : this.ready)
    try {
      if (!Object.hasOwn(WINDOW_REQUESTS, String(request.type)))
        return await this.#route(request as Request, asText(machine))
      const type = request.type as WindowRequestType
      // The table pairs each handler with its schema, which a lookup by a union of types cannot show.
      return { result: await this.#handlers[type](fieldsIn(received, WINDOW_REQUESTS[type].fields) as never) }
    } catch (error) {
      return { error: messageOf(error) }
    }
  }

  /** Resolves once the agents that end with the window have gone, and all is saved. */
  async leave(): Promise<void> {
    await this.ready
    const { client } = this.#machines.here.link
    const left = client?.forward({ type: 'leave' })
    // The host closes the link as it exits, which must not look like a break.
    this.#machines.here.link.stopMending()
    await left
    if (client?.isClosing) await client.closed
    await this.#machines.close()
  }

  async #route(request: Request, name: string | undefined): Promise<Reply> {
    if (request.type === 'snapshot') return { result: this.#snapshot() }
    if (request.type === 'dismiss-notices') {
      this.#showNotices([])
      await Promise.all(this.#machines.all.map((machine) => machine.forward(request)))
      return {}
    }
    const named = name && !('agentId' in request) ? await this.#machines.reach(name) : this.#machines.here
    const machine = ('agentId' in request && this.#machineOf(request.agentId)) || named
    if (request.type === 'move') return this.#move(machine, request.agentId, request.index)
    // A tab is shown at once, however far away its host is.
    if (request.type === 'select' && this.#machineOf(request.agentId)) {
      this.#layout.selectedId = request.agentId
      this.#inView = { agentId: request.agentId, machine }
      this.#publish()
      this.#machines.saveSoon()
    }
    return machine.forward(request)
  }

  async #move(machine: Machine, agentId: string, index: number): Promise<Reply> {
    const order = this.#layout.moved(agentId, index)
    const own = order.filter((id) => this.#machineOf(id) === machine).indexOf(agentId)
    const staysAmongOwn = machine.agents[own]?.info.id === agentId
    const reply = staysAmongOwn ? {} : await machine.forward({ type: 'move', agentId, index: own })
    if (!('error' in reply)) this.#layout.order = order
    this.#publish()
    this.#machines.saveSoon()
    return reply
  }

  #snapshot(): Snapshot {
    for (const machine of this.#machines.all) machine.forgetTerminals()
    this.#publish()
    return this.#feed.snapshot(this.info, this.#shownAgents())
  }

  /** One host may be reached under two names. Its agents then show once, and no other machine can stand in for ours. */
  #machineOf(agentId: string | undefined): Machine | undefined {
    return this.#machines.all.find(({ link }) => Object.hasOwn(link.state.agents, agentId ?? ''))
  }

  #agentsOf(machine: Machine) {
    return machine.agents.filter(({ info }) => this.#machineOf(info.id) === machine)
  }

  #shownAgents(): ShownAgent[] {
    return this.#machines.all.flatMap((origin) =>
      this.#agentsOf(origin).map((agent) => ({ origin, agent: { ...agent, info: origin.shown(agent.info) } })),
    )
  }

  #take(machine: Machine, changes: Change[], isAfresh = false): void {
    const replaced = isAfresh ? machine.agents : changes.flatMap((one) => (one.type === 'agent-set' ? one.agent : []))
    this.#feed.forget(replaced.map(({ info }) => info.id))
    if (isAfresh) this.#layout.selectedId ??= machine.link.state.selectedId
    for (const change of changes)
      if (change.type === 'went-to' && machine.link.state.order.includes(change.agentId))
        this.#layout.selectedId = change.agentId
    this.#publish(changes, machine)
  }

  #passOn(machine: Machine, message: HostMessage): void {
    const about = message.type === 'terminal' ? message.output : message.type === 'attention' && message.attention
    if (about && this.#machineOf(about.agentId) !== machine) return
    if (message.type !== 'attention' || !machine.isFar) return this.#tell(message)
    const { kind, agentId, title, body } = message.attention
    const attention = { kind, agentId, title: `${oneLine(title)} on ${machine.name}`, body: oneLine(body) }
    if (this.info.settings.notifications[kind]) this.#tell({ type: 'attention', attention })
  }

  #publish(changes: Change[] = [], from?: Machine): void {
    const layout = this.#layout
    layout.follow(
      this.#machines.all.map((machine) => this.#agentsOf(machine).map(({ info }) => info.id)),
      this.#leadOfSelected,
    )
    const shown = this.#shownAgents()
    this.#leadOfSelected = shown.find(({ agent }) => agent.info.id === layout.selectedId)?.agent.info.worker?.leadId
    this.#feed.publish(this.info, shown, changes, from)
    // A host sends a log only once its tab is in view. That may come about by itself, or under the host's other name.
    const agentId = layout.selectedId
    const machine = this.#machineOf(agentId)
    if (agentId === this.#inView.agentId && machine === this.#inView.machine) return
    this.#inView = { agentId, machine }
    if (agentId) void machine?.forward({ type: 'select', agentId })
  }

  #showNotices(notices: string[]): void {
    this.#notices = notices
    this.#publish()
  }

  #tell(message: HostMessage): void {
    for (const listener of this.listeners) listener(message)
  }
}
