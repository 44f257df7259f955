// A command's link to the host that it is about.
import { setTimeout as delay } from 'node:timers/promises'
import { greeted } from '../../client/greet'
import { HostClient } from '../../client/host-client'
import { keepAlive } from '../../client/keep-alive'
import { socketToHost, socketToRunningHost, type Installation } from '../../client/local-host'
import { causeOf } from '../../core/protocol/messages'
import { commandLine, messageOf, oneLine } from '../../core/text'

const FIRST_PAUSE_MS = 250
const LONGEST_PAUSE_MS = 15_000

export const warn = (text: string) => console.error(`taskdeck: ${oneLine(text)}`)

export class Target {
  #client?: HostClient

  constructor(
    readonly installation: Installation,
    readonly machine: string | undefined,
  ) {}

  /** Whether the host said that it was shutting down. */
  get hasShutDown(): boolean {
    return this.#client?.isClosing ?? false
  }

  async connect(): Promise<HostClient> {
    const { machine, installation } = this
    const client = await greeted(() => this.#open(), machine ? {} : { env: installation.env }).catch((error) => {
      if (causeOf(error) !== 'other-version') throw error
      const restart = commandLine(['taskdeck', 'agent', 'restart-host', ...(machine ? ['--host', machine] : [])])
      throw new Error(`${messageOf(error)} Its agents run on. To restart it once they are idle, run: ${restart}`)
    })
    if (machine) keepAlive(client)
    return client
  }

  /** With no greeting, for the requests that every version takes. Undefined if no host runs here. */
  async connectToAnyVersion(): Promise<HostClient | undefined> {
    if (this.machine) return this.#open()
    const socket = await socketToRunningHost(this.installation.env)
    return socket && (this.#client = new HostClient(socket))
  }

  /** Runs `work` again over a new link whenever the last one breaks under it, so `work` must do no harm twice. */
  async persist<Result>(work: (client: HostClient) => Promise<Result>): Promise<Result> {
    for (let client = await this.connect(); ; client = await this.#reconnect()) {
      try {
        return await work(client)
      } catch (error) {
        if (causeOf(error) !== 'link-lost' || client.isClosing) throw error
        warn(
          this.machine ? `The link to ${this.machine} broke. Reconnecting.` : 'The host died, and its agents with it.',
        )
      }
    }
  }

  close(): void {
    this.#client?.close()
  }

  async #open(): Promise<HostClient> {
    const { machine, installation } = this
    // Loaded late: a command about this machine must be quick.
    return (this.#client = machine
      ? await (await import('../../client/far-host')).clientOfFarHost(machine, installation)
      : new HostClient(await socketToHost(installation)))
  }

  async #reconnect(pause = FIRST_PAUSE_MS): Promise<HostClient> {
    await delay(pause)
    return this.connect().catch((error: { isPassing?: boolean }) => {
      if (!error.isPassing) throw error as Error
      return this.#reconnect(Math.min(LONGEST_PAUSE_MS, pause * 2))
    })
  }
}
