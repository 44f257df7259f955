import { applyChange } from '../../core/protocol/apply-changes'
import { farStateSchema } from '../../core/protocol/check'
import { THIS_MACHINE, type MachineInfo, type Reach } from '../../core/protocol/links'
import { causeOf, resultIn, type HostMessage } from '../../core/protocol/messages'
import type { Change, HostState } from '../../core/protocol/state'
import { messageOf } from '../../core/text'
import { greeted } from '../greet'
import type { Greeting, HostClient } from '../host-client'
import { keepAlive } from '../keep-alive'

const FIRST_PAUSE_MS = 250
const LONGEST_PAUSE_MS = 15_000
/** A link that breaks sooner than this does not start the pauses afresh, so a host that keeps dying is not hammered. */
const STEADY_MS = 10_000
/** After this, the window no longer waits for this machine's host, and says why it has no tabs. */
export const SLOW_HOST_MS = 10_000
const SLOW_HOST = 'The host does not answer. host.log, in the data folder, names its process.'

export interface Attempt {
  /** Whether the person asked for it, and so expects ssh's questions. */
  isAttended: boolean
  signal: AbortSignal
  installing: () => void
}

export interface LinkOwner {
  greeting: Greeting
  /** Rejects with an error whose `isPassing` is false if trying again is of no use. */
  open(attempt: Attempt): Promise<HostClient>
  /** Sends what has waited for the link. The snapshot is asked for after it, so that it shows the effect. */
  opened(client: HostClient): void
  /** `isAfresh`: the whole state has been replaced. */
  changed(changes: Change[], isAfresh?: boolean): void
  told(message: HostMessage): void
  /** `isFault`: the host did not say that it would end. */
  broke(isFault: boolean): void
}

/** A window's link to one host, mended whenever it breaks, and the host's state as last heard. */
export class Link {
  reach: Reach = { state: 'connecting' }
  /** Resolves when the try that is under way has ended, well or not. */
  attempt?: Promise<void>
  #client?: HostClient
  #clockLead = 0
  #failures = 0
  #retry?: NodeJS.Timeout
  readonly #life = new AbortController()

  /** `heardAt` is when `state` was last known to be true. */
  constructor(
    readonly machine: string,
    public state: HostState,
    public heardAt: number,
    private readonly owner: LinkOwner,
  ) {}

  get client(): HostClient | undefined {
    return this.reach.state === 'connected' ? this.#client : undefined
  }

  get info(): MachineInfo {
    const { homeFolder, recentFolders } = this.state
    return { reach: this.reach, homeFolder, recentFolders, clockLead: this.#clockLead }
  }

  /** Why nothing can be asked of the host just now. */
  get refusal(): { error: string } {
    const who = this.machine === THIS_MACHINE ? 'The host' : this.machine
    return { error: ('why' in this.reach && this.reach.why) || `${who} is not connected yet.` }
  }

  connect(isAttended: boolean): Promise<void> {
    if (this.client || this.#life.signal.aborted) return Promise.resolve()
    clearTimeout(this.#retry)
    return (this.attempt ??= this.#try(isAttended).finally(() => (this.attempt = undefined)))
  }

  /** Takes the host's state afresh. The host then has none of our terminals attached. */
  async resync(client = this.#client): Promise<void> {
    const reply = await client?.forward({ type: 'snapshot' }, (reply) => {
      if ('error' in reply) return
      if (!this.#accept(client, () => resultIn<{ type: 'snapshot' }>(reply).state)) return
      this.reach = { state: 'connected' }
      this.owner.changed([], true)
    })
    if (reply) resultIn(reply)
  }

  /** Has a host of another version shut down once its agents are idle, and then starts ours. */
  async replaceHost(): Promise<void> {
    const { reach } = this
    if (reach.state !== 'other-version' || reach.isRestarting) return
    clearTimeout(this.#retry)
    this.#show({ ...reach, isRestarting: true })
    await this.attempt
    const retire = async () => {
      const client = (this.#client = await this.#open(true))
      await client.forward({ type: 'retire' })
      client.close()
    }
    await (this.attempt = retire().catch(() => {}))
    this.attempt = undefined
    this.#show(reach)
    await this.connect(true)
  }

  stopMending(): void {
    this.#life.abort()
    clearTimeout(this.#retry)
  }

  close(): void {
    this.stopMending()
    this.#client?.close()
  }

  #open(isAttended: boolean): Promise<HostClient> {
    const installing = () => this.reach.state === 'connecting' && this.#show({ ...this.reach, isInstalling: true })
    return this.owner.open({ isAttended, installing, signal: this.#life.signal })
  }

  async #try(isAttended: boolean): Promise<void> {
    if (this.reach.state === 'given-up') this.#show({ state: 'connecting', why: this.reach.why })
    const noteSlowness = () => this.machine === THIS_MACHINE && this.#show({ state: 'connecting', why: SLOW_HOST })
    const timer = setTimeout(noteSlowness, SLOW_HOST_MS).unref()
    try {
      const client = (this.#client = await greeted(() => this.#open(isAttended), this.owner.greeting))
      if (this.#life.signal.aborted) return client.close()
      client.listeners.add((message) => this.#take(client, message))
      if (this.machine !== THIS_MACHINE) keepAlive(client, (lead) => (this.#clockLead = lead))
      this.owner.opened(client)
      await this.resync(client)
      if (!this.client) throw new Error(`${this.machine} sent what is no state of a host.`)
      const since = Date.now()
      void client.closed.then(() => this.#broke(client, since))
    } catch (error) {
      this.#client?.close()
      this.#failed(error)
    } finally {
      clearTimeout(timer)
    }
  }

  #take(client: HostClient, message: HostMessage): void {
    if (message.type !== 'changes') return this.owner.told(message)
    const { changes } = message.batch
    if (this.client && this.#accept(client, () => changes.reduce(applyChange, this.state))) this.owner.changed(changes)
  }

  /** What another machine sends is data. If it does not add up to a state, the link is cut and the last good one stays. */
  #accept(client: HostClient, next: () => HostState): boolean {
    try {
      const state = next()
      if (this.machine !== THIS_MACHINE) farStateSchema.parse(state)
      this.state = state
      return true
    } catch {
      client.close()
      return false
    }
  }

  #broke(client: HostClient, connectedAt: number): void {
    if (this.#life.signal.aborted) return
    if (Date.now() - connectedAt > STEADY_MS) this.#failures = 0
    this.heardAt = client.heard.at
    this.owner.broke(!client.isClosing)
    this.#failed(
      new Error(this.machine === THIS_MACHINE ? 'The host has ended.' : `The link to ${this.machine} broke.`),
    )
  }

  #failed(error: unknown): void {
    const why = messageOf(error)
    if (this.#life.signal.aborted || (this.reach.state === 'other-version' && this.reach.isRestarting)) return
    if ((error as { isPassing?: boolean }).isPassing === false) return this.#show({ state: 'given-up', why })
    // A host of another version exits by itself once its agents have ended, so that is tried again too.
    const pause = Math.min(LONGEST_PAUSE_MS, FIRST_PAUSE_MS * 2 ** this.#failures++)
    this.#retry = setTimeout(() => void this.connect(false), pause)
    this.#show({ state: causeOf(error) === 'other-version' ? 'other-version' : 'connecting', why })
  }

  #show(reach: Reach): void {
    this.reach = reach
    this.owner.changed([])
  }
}
