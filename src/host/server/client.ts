import type { HostMessage, TerminalName } from '../../core/protocol/messages'
import { patchBetween } from '../../core/protocol/patch'
import type { Change, HostInfo, Snapshot } from '../../core/protocol/state'
import type { Environment } from '../system/environment'
import type { Screen, Viewer } from '../system/screen'
import type { Tab, View } from '../tabs/tab'
import type { Tabs } from '../tabs/tabs'
import { stateOf } from './change-feed'
import type { ClientLogs, WantedLogs } from './client-logs'

/** A window or a command, as the host knows it: what it has in view, what it has been sent and what it has attached. */
export class Client implements View {
  /** `greeted`: it gets the host's own info. `following`: since its snapshot, it gets the agents' changes too. */
  stage: 'new' | 'greeted' | 'following' = 'new'
  env: Environment = {}
  /** Present for as long as `env` lacks the login shell's variables. Resolves once it has them. */
  askShell?: () => Promise<void>
  /** Whether its snapshot, too, waits for that. */
  isHeldForShell = false
  /** Whether it is a window on this machine. */
  isWindow = false
  /** Aborted once the client has gone, which ends whatever it waits for. */
  readonly presence = new AbortController()
  /** Aborts the client's latest search, which a newer one makes needless. */
  search?: AbortController
  #selectedId?: string
  #wentTo?: string
  #batches = 0
  #sentInfo: Partial<HostInfo> = {}
  readonly #terminals = new Map<Screen, { agentId: string; viewer: Viewer }>()

  constructor(
    private readonly tabs: Tabs,
    readonly logs: ClientLogs,
    readonly send: (message: HostMessage) => void,
  ) {
    this.#selectedId = tabs.lastSelectedId
  }

  get selectedId(): string | undefined {
    return (this.tabs.find(this.#selectedId) ?? this.tabs.all[0])?.id
  }

  /** Takes the client to a tab. */
  select(tab: Tab): void {
    this.#wentTo = tab.id
    this.look(tab)
  }

  /** The client has gone to a tab by itself. */
  look({ id }: Tab): void {
    this.#selectedId = this.tabs.lastSelectedId = id
    this.tabs.touch(id, true)
  }

  /** Lets go of a tab that has been closed. */
  forget({ id }: Tab, next: Tab | undefined): void {
    if (this.#selectedId === id && next) this.look(next)
    this.detachTerminals(id)
  }

  sendChanges(ofAgents: Change[], hostInfo: HostInfo): void {
    if (this.stage === 'new') return
    // A client that has chosen nothing keeps the first tab that it was shown, wherever that moves.
    const info = { ...hostInfo, selectedId: (this.#selectedId = this.selectedId) }
    const patch = patchBetween(this.#sentInfo, info)
    this.#sentInfo = info
    const changes = this.stage === 'following' ? this.logs.tailor(ofAgents, info.selectedId) : []
    if (patch) changes.push({ type: 'host-changed', patch })
    if (this.#wentTo) changes.push({ type: 'went-to', agentId: this.#wentTo })
    this.#wentTo = undefined
    if (changes.length > 0) this.send({ type: 'changes', batch: { number: ++this.#batches, changes } })
  }

  /** Flush the feed just before this, since later changes build on what it last sent. */
  snapshot(hostInfo: HostInfo, logs: WantedLogs = {}): Snapshot {
    this.stage = 'following'
    const agents = this.logs.snapshot(this.tabs.all.map(stateOf), logs, this.selectedId)
    return { number: this.#batches, state: { ...hostInfo, selectedId: this.selectedId, agents } }
  }

  /** This client's terminal for that screen. */
  viewerOf(screen: Screen, { agentId, isShell }: TerminalName): Viewer {
    const viewer: Viewer =
      this.#terminals.get(screen)?.viewer ??
      ((output) => this.send({ type: 'terminal', output: { ...output, agentId, isShell } }))
    this.#terminals.set(screen, { agentId, viewer })
    return viewer
  }

  /** Those of one agent, or all. */
  detachTerminals(ofAgentId?: string): void {
    for (const [screen, { agentId, viewer }] of this.#terminals) {
      if (ofAgentId !== undefined && agentId !== ofAgentId) continue
      screen.detach(viewer)
      this.#terminals.delete(screen)
    }
  }
}
