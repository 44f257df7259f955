import type { AgentInfo } from '../../core/agent/info'
import { FAR_RESULTS, fieldsIn } from '../../core/protocol/check'
import { THIS_MACHINE } from '../../core/protocol/links'
import type { Reply } from '../../core/protocol/messages'
import { REQUESTS, type Request } from '../../core/protocol/requests'
import { EMPTY_STATE, type AgentState, type Change, type HostState } from '../../core/protocol/state'
import { defined } from '../../core/json'
import type { HostClient } from '../host-client'
import type { HeldDraft, StoredMachine } from '../machine-store'
import { HeldMessages } from './held-messages'
import { Link, type LinkOwner } from './link'

const DONE: Reply = {}
/** With the link down, these are made up for when it is back, or no longer matter. */
const CAN_WAIT: Request['type'][] = ['select', 'attach-terminal', 'resize-terminal', 'acknowledge-output']
/** These are checked here, since they may be kept here. */
const KEPT_HERE: Request['type'][] = ['send', 'save-draft']

export interface MachineOwner extends Pick<LinkOwner, 'greeting' | 'open' | 'changed' | 'told' | 'broke'> {
  selectedId(): string | undefined
  /** What the person has written has changed, and must be saved at once. */
  written(): void
  notify(text: string): void
}

function stateIn({ agents, selectedId }: StoredMachine): HostState {
  const stateOf = ({ place: _, lists, ...head }: StoredMachine['agents'][number]): AgentState => {
    const takesMessages = head.kind === 'conversation' || head.kind === 'terminal'
    const controls = takesMessages ? { requests: [], outbox: [], modes: [], omissions: [] } : undefined
    return { info: { ...head, facts: {}, controls }, lists, entries: [], draft: '', draftImages: [] }
  }
  const states = Object.fromEntries(agents.map((agent) => [agent.id, stateOf(agent)]))
  return { ...EMPTY_STATE, agents: states, order: Object.keys(states), selectedId }
}

/** One host as a window has it: its link, and all that must outlast a break in that. */
export class Machine {
  readonly name: string
  readonly link: Link
  readonly messages: HeldMessages
  /** The drafts that the host may not have, by agent. */
  readonly #unsavedDrafts: Map<string, HeldDraft>
  /** The requests that set our terminals up, to be made again over a new link. */
  readonly #terminalRequests = new Map<string, Request>()

  constructor(
    stored: StoredMachine,
    private readonly owner: MachineOwner,
  ) {
    this.name = stored.name
    this.#unsavedDrafts = new Map(stored.drafts.map((draft) => [draft.agentId, draft]))
    this.messages = new HeldMessages(stored.messages, {
      changed: () => {
        owner.written()
        owner.changed([])
      },
      refused: (why) => owner.notify(why),
    })
    this.link = new Link(stored.name, stateIn(stored), stored.heardAt, {
      ...owner,
      opened: (client) => this.#catchUp(client),
      changed: (changes, isAfresh) => this.#changed(changes, isAfresh),
    })
    this.#unsavedDrafts.forEach((draft) => this.#showDraft(draft))
  }

  get isFar(): boolean {
    return this.name !== THIS_MACHINE
  }

  get agents(): AgentState[] {
    const { order, agents } = this.link.state
    return order.flatMap((id) => (Object.hasOwn(agents, id) && agents[id]) || [])
  }

  get drafts(): HeldDraft[] {
    return [...this.#unsavedDrafts.values()]
  }

  /** The agent as the window shows it. */
  shown(info: AgentInfo): AgentInfo {
    const { client, heardAt } = this.link
    const { controls } = info
    const held = this.messages.shownFor(info.id, client !== undefined)
    const unknownThere = held.filter(({ id }) => !controls?.outbox.some((message) => message.id === id))
    return {
      ...info,
      machine: this.name || undefined,
      lastHeardAt: client ? undefined : heardAt,
      controls: controls && held.length > 0 ? { ...controls, outbox: [...controls.outbox, ...unknownThere] } : controls,
    }
  }

  async forward(request: Request): Promise<Reply> {
    if (KEPT_HERE.includes(request.type)) fieldsIn(request, REQUESTS[request.type].fields)
    const { client } = this.link
    if (request.type === 'save-draft') return this.#saveDraft(request)
    if (request.type === 'send' && this.isFar) return this.messages.send(request.agentId, request, client)
    if ((request.type === 'send-again' || request.type === 'take-back') && this.messages.has(request.messageId)) {
      const { type, messageId } = request
      return type === 'take-back' ? this.messages.takeBack(messageId) : this.messages.sendAgain(messageId, client)
    }
    if (request.type === 'attach-terminal' || request.type === 'resize-terminal')
      this.#terminalRequests.set(`${request.type} ${request.agentId} ${request.isShell}`, request)
    // `shell` holds this machine's environment.
    const reply = (await client?.forward(this.isFar ? { ...request, shell: undefined } : request)) ?? this.link.refusal
    if (this.isFar && !('error' in reply) && FAR_RESULTS[request.type]?.safeParse(reply.result).success === false)
      return { error: `${this.name} sent a result that makes no sense.` }
    return CAN_WAIT.includes(request.type) && !this.link.client ? DONE : reply
  }

  /** For a page that has been loaded afresh. */
  forgetTerminals(): void {
    if (this.#terminalRequests.size === 0) return
    this.#terminalRequests.clear()
    this.link.resync().catch(() => {})
  }

  #saveDraft({ agentId, text, images }: HeldDraft): Reply {
    const change = defined({ agentId, text, images })
    const draft = { ...this.#unsavedDrafts.get(agentId), ...change }
    this.#unsavedDrafts.set(agentId, draft)
    this.#showDraft(change)
    if (this.link.client) this.#sendDraft(this.link.client, draft, change)
    else this.owner.written()
    return DONE
  }

  #sendDraft(client: HostClient, draft: HeldDraft, change = draft): void {
    void client.forward({ type: 'save-draft', ...change }).then((reply) => {
      if ('error' in reply && reply.cause === 'link-lost') this.owner.written()
      else if (this.#unsavedDrafts.get(draft.agentId) === draft) this.#unsavedDrafts.delete(draft.agentId)
    })
  }

  /** A host sends no change for a draft, so our copy of its state is kept true here. */
  #showDraft({ agentId, text, images }: HeldDraft): void {
    const { state } = this.link
    const agent = state.agents[agentId]
    if (agent)
      state.agents[agentId] = { ...agent, draft: text ?? agent.draft, draftImages: images ?? agent.draftImages }
  }

  #catchUp(client: HostClient): void {
    const agentId = this.owner.selectedId() ?? ''
    if (this.link.state.agents[agentId]) void client.forward({ type: 'select', agentId })
    this.#unsavedDrafts.forEach((draft) => this.#sendDraft(client, draft))
    this.messages.flush(client)
  }

  #changed(changes: Change[], isAfresh = false): void {
    const { client } = this.link
    if (isAfresh && client) {
      for (const request of this.#terminalRequests.values()) void client.forward(request)
      // These were written while the snapshot was on its way.
      this.#unsavedDrafts.forEach((draft) => {
        this.#showDraft(draft)
        this.#sendDraft(client, draft)
      })
      this.messages.flush(client, ['held'])
    }
    this.owner.changed(changes, isAfresh)
  }
}
