// The host as a process: it starts for a client, and exits when it has neither a client nor a running agent.
import { rmSync, statSync } from 'node:fs'
import type { Socket } from 'node:net'
import { getPriority, setPriority } from 'node:os'
import { basename, dirname } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { version } from '../../../package.json'
import { FAULT, traceOf } from '../../core/error-trace'
import { hostAddressOf } from '../storage/host-address'
import { whyFileFailed } from '../system/file-errors'
import { FolderWatch } from '../system/folder-watch'
import { Host } from './host'
import { claim, makePrivate, serve } from './listen'

/** The client that started the host may have been killed before it connected. */
const FIRST_CLIENT_MS = 10_000
/** A client that does not read must not keep the host from exiting. */
const LAST_WORDS_MS = 1_000

function outliveFaults(host: Host): void {
  const onFault = (error: unknown) => {
    host.errors.add(`In the host of Taskdeck ${version}: ${traceOf(error)}`)
    host.notices.add(FAULT)
  }
  process.on('uncaughtException', onFault).on('unhandledRejection', onFault)
}

/** With the socket gone, nobody could see or stop the agents, so they are ended. Returns a function that removes it. */
function keepSocket(host: Host, dataFolder: string): () => void {
  if (process.platform === 'win32') return () => {}
  const address = hostAddressOf(dataFolder)
  void makePrivate(address)
  const identity = () => {
    const stats = statSync(address, { throwIfNoEntry: false })
    return stats && `${stats.ino} ${stats.mtimeMs}`
  }
  const own = identity()
  const isOurs = () => identity() === own
  const check = () => isOurs() || void host.shutDown('its socket was removed')
  new FolderWatch(dirname(address), check, (name) => name === basename(address))
  return () => isOurs() && rmSync(address)
}

async function run(dataFolder: string): Promise<void> {
  const early: Socket[] = []
  let welcome = (socket: Socket): void => void early.push(socket.on('error', () => {}))
  if (!(await claim(dataFolder, (socket) => welcome(socket)))) return
  const own = { program: process.execPath, script: fileURLToPath(new URL('cli.cjs', import.meta.url)) }
  const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env
  const host = new Host({ dataFolder, env, own })
  const sockets = new Set<Socket>()
  let isExpectingClient = true
  const expectNoMore = () => {
    isExpectingClient = false
    host.conditions.touch()
  }
  welcome = (socket) => {
    // The address stays taken until all is saved, so that no second host reads stale files. The client tries again.
    if (host.ending) return void socket.destroy()
    sockets.add(socket.on('close', () => sockets.delete(socket)))
    serve(host, socket)
    expectNoMore()
  }
  for (const socket of early.splice(0)) if (!socket.destroyed) welcome(socket)
  setTimeout(expectNoMore, FIRST_CLIENT_MS)
  const removeSocket = keepSocket(host, dataFolder)
  outliveFaults(host)
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
    process.on(signal, () => void host.shutDown(`it got ${signal}`))
  host.log.add(`The host of Taskdeck ${version} runs as process ${process.pid}.`)

  const isNeeded = () =>
    isExpectingClient || host.clients.size > 0 || host.runs.goOn || host.tabs.all.some((tab) => tab.isRunning)
  await host.conditions.until(() => host.ending ?? !isNeeded())
  await host.shutDown('it has no client and no running agent')
  removeSocket()
  // The reply to a request for this shutdown has yet to be written.
  await delay(0)
  const written = [...sockets].map((socket) => new Promise((resolve) => socket.write('', resolve)))
  await Promise.race([Promise.all(written), delay(LAST_WORDS_MS)])
}

// Where it may, as for root, Chromium raises its own priority. The host and its agents must not inherit that.
if (getPriority() < 0) setPriority(0)
// The client that started the host reads this only until it has connected.
process.stderr.on('error', () => {})
run(process.argv[2] ?? '').then(
  () => process.exit(),
  (error: unknown) => process.stderr.write(whyFileFailed(error), () => process.exit(1)),
)
