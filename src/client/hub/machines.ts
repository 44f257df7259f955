import { THIS_MACHINE } from '../../core/protocol/links'
import type { HostMessage } from '../../core/protocol/messages'
import type { Change } from '../../core/protocol/state'
import { clip, oneLine } from '../../core/text'
import { dataFolderOf } from '../../host/storage/data-folder'
import type { Troubles, VersionedFile } from '../../host/storage/versioned-file'
import type { Environment } from '../../host/system/environment'
import { LAZY_BACKSTOP_MS } from '../../host/system/folder-watch'
import { Follower } from '../../host/system/follower'
import { usersEnvironment } from '../../host/system/login-shell'
import { HostClient } from '../host-client'
import { socketToHost, type Installation } from '../local-host'
import { MachineStore, newMachine, type StoredMachine } from '../machine-store'
import type { Ask } from '../ssh/askpass'
import type { Attempt } from './link'
import { Machine } from './machine'
import type { SshQuestions } from './ssh-questions'

/** What a machine last said is only a fallback, so it need not be saved at each change. */
const SAVE_DELAY_MS = 2_000
const MAX_QUESTION = 200
const HOST_DIED =
  'The host ended unexpectedly, and its agents with it. Their tabs, lists and messages are restored, and each can be resumed.'

export interface MachinesOwner {
  questions: SshQuestions
  notices: Troubles
  /** The window's tabs, in order, and the one in view. */
  layout(): { order: string[]; selectedId?: string }
  changed(machine: Machine, changes: Change[], isAfresh?: boolean): void
  told(machine: Machine, message: HostMessage): void
  /** These machines from an earlier run have their tabs back. */
  restored(stored: StoredMachine[]): void
}

/** This machine, and the others that the window shows. Those with agents are remembered from run to run. */
export class Machines {
  readonly here: Machine
  readonly #far = new Map<string, { machine: Machine; file: VersionedFile<StoredMachine>; isStored: boolean }>()
  readonly #store: MachineStore
  readonly #follower = new Follower(() => this.#readStored(), { backstopMs: LAZY_BACKSTOP_MS })
  #timer?: NodeJS.Timeout
  /** A profile may name the key agent, or put a proxy command on the PATH. */
  #sshEnv?: Promise<Environment>

  constructor(
    private readonly installation: Installation,
    private readonly owner: MachinesOwner,
  ) {
    this.#store = new MachineStore(dataFolderOf(installation.env), owner.notices)
    this.here = this.#make(newMachine(THIS_MACHINE))
  }

  get all(): Machine[] {
    return [this.here, ...[...this.#far.values()].map(({ machine }) => machine)]
  }

  /** Resolves once this machine's host has been tried, and the others' tabs are there as last heard. */
  async start(): Promise<void> {
    await this.here.link.connect(true)
    this.#follower.watch([this.#store.folder])
    await this.#follower.read()
  }

  find(name: string): Machine | undefined {
    return this.all.find((machine) => machine.name === name)
  }

  /** Connects if need be. Rejects with the cause if that fails. */
  async reach(name: string): Promise<Machine> {
    const machine = this.find(name) ?? this.#add(newMachine(name), false)
    const { link } = machine
    // A try that is under way by itself would not let ssh ask.
    const wasTrying = link.attempt !== undefined && 'why' in link.reach
    if (link.reach.state !== 'other-version') await link.connect(true)
    if (wasTrying && link.reach.state === 'given-up') await link.connect(true)
    if (!link.client) throw new Error(link.refusal.error)
    return machine
  }

  forget(name: string): void {
    const far = this.#far.get(name)
    if (!far) return
    this.#far.delete(name)
    far.machine.link.close()
    if (far.isStored) far.file.remove()
    this.owner.changed(far.machine, [])
  }

  saveSoon(): void {
    if (this.#far.size > 0) this.#timer ??= setTimeout(() => this.#save(), SAVE_DELAY_MS)
  }

  /** Agents on the other machines go on. */
  async close(): Promise<void> {
    this.#follower.close()
    this.#save()
    for (const { link } of this.all) link.close()
    await Promise.all([...this.#far.values()].map(({ file }) => file.settled()))
  }

  async #readStored(): Promise<void> {
    const found = (await this.#store.read([...this.#far.keys()])).filter(({ name }) => !this.find(name))
    for (const stored of found) void this.#add(stored, true).link.connect(true)
    if (found.length > 0) this.owner.restored(found)
  }

  #add(stored: StoredMachine, isStored: boolean): Machine {
    const machine = this.#make(stored)
    this.#far.set(stored.name, { machine, isStored, file: this.#store.fileOf(stored.name) })
    this.owner.changed(machine, [])
    return machine
  }

  #make(stored: StoredMachine): Machine {
    const { owner, installation } = this
    const isHere = stored.name === THIS_MACHINE
    const machine: Machine = new Machine(stored, {
      greeting: isHere ? { env: installation.env, isWindow: true } : {},
      open: async (attempt) =>
        isHere ? new HostClient(await socketToHost(installation)) : this.#openFar(stored.name, attempt),
      selectedId: () => owner.layout().selectedId,
      changed: (changes, isAfresh) => this.#changed(machine, changes, isAfresh),
      told: (message) => owner.told(machine, message),
      written: () => this.#save(),
      notify: (text) => owner.notices.add(text),
      broke: (isFault) =>
        isHere && isFault && machine.agents.some(({ info }) => info.isConnected) && owner.notices.add(HOST_DIED),
    })
    return machine
  }

  /** A question that came by itself would take the keys from under the person's hands, so it waits to be asked for. */
  async #openFar(machine: string, { isAttended, signal, installing }: Attempt): Promise<HostClient> {
    let unasked: string | undefined
    const ask: Ask = (question, withdrawn) =>
      isAttended
        ? this.owner.questions.ask({ ...question, machine }, withdrawn)
        : Promise.resolve(void (unasked = question.text))
    const onStage = (stage: string) => stage === 'installing' && installing()
    const env = await (this.#sshEnv ??= usersEnvironment(this.installation.env))
    // Loaded late, so that it adds nothing to the window's start.
    const { clientOfFarHost } = await import('../far-host')
    return clientOfFarHost(machine, { ...this.installation, env, ask, signal, onStage }).catch((error: unknown) => {
      if (unasked === undefined) throw error
      const why = `To reach ${machine}, ssh has a question: ${clip(oneLine(unasked), MAX_QUESTION)}`
      throw Object.assign(new Error(why), { isPassing: false })
    })
  }

  #changed(machine: Machine, changes: Change[], isAfresh?: boolean): void {
    const { link, name, messages, agents } = machine
    const strays = link.client ? messages.takeStrays((id) => agents.some(({ info }) => info.id === id)) : []
    for (const { text } of strays) this.owner.notices.add(`Not sent, since its agent on ${name} is closed: ${text}`)
    const hasFailed = 'why' in link.reach && link.reach.state !== 'other-version'
    // Nothing is left to wait for, as after a mistyped name.
    if (hasFailed && agents.length === 0 && this.#far.get(name)?.isStored === false) return this.forget(name)
    this.owner.changed(machine, changes, isAfresh)
    if (machine.isFar) this.saveSoon()
  }

  #save(): void {
    clearTimeout(this.#timer)
    this.#timer = undefined
    const { order, selectedId } = this.owner.layout()
    for (const far of this.#far.values()) {
      const { name, link, agents, messages, drafts } = far.machine
      const heads = agents.map(({ info: { id, name, kind, folder, status }, lists }) => ({
        ...{ id, name, kind, folder, status, lists },
        place: order.indexOf(id),
      }))
      const stored = {
        ...{ name, drafts, agents: heads, messages: messages.all },
        heardAt: link.client?.heard.at ?? link.heardAt,
        selectedId: heads.find(({ id }) => id === selectedId)?.id,
      }
      if (heads.length > 0) far.file.write(stored)
      else if (link.client && far.isStored) far.file.remove()
      if (heads.length > 0 || link.client) far.isStored = heads.length > 0
    }
  }
}
