// Reaches the host of this machine's data folder.
import { existsSync } from 'node:fs'
import type { Socket } from 'node:net'
import { setTimeout as delay } from 'node:timers/promises'
import { dataFolderOf } from '../host/storage/data-folder'
import { hostAddressOf, socketToHostOf } from '../host/storage/host-address'
import type { Environment } from '../host/system/environment'
import { whyFileFailed } from '../host/system/file-errors'
import { startHost, type StartedHost } from './start-host'

const START_LIMIT_MS = 30_000
const POLL_MS = 10

export interface Installation {
  /** The folder that holds `out`. */
  appFolder: string
  env: Environment
}

/** Undefined if no host runs. */
export async function socketToRunningHost(env: Environment): Promise<Socket | undefined> {
  const dataFolder = dataFolderOf(env)
  try {
    return await socketToHostOf(dataFolder)
  } catch (cause) {
    throw new Error(`The host of ${dataFolder} cannot be reached: ${whyFileFailed(cause)}.`, { cause })
  }
}

/** A socket that is there may be a dead host's, and a look at a named pipe would count as a client. */
function isSurelyAbsent(env: Environment): boolean {
  try {
    return process.platform !== 'win32' && !existsSync(hostAddressOf(dataFolderOf(env)))
  } catch {
    // The try to connect names the cause.
    return false
  }
}

/** Starts the host if none runs. */
export async function socketToHost({ appFolder, env }: Installation): Promise<Socket> {
  const deadline = Date.now() + START_LIMIT_MS
  const start = () => startHost(appFolder, dataFolderOf(env), env)
  // Electron runs nothing that is awaited until it is ready, and by then the host could have started beside it.
  let started: StartedHost | undefined = isSurelyAbsent(env) ? start() : undefined
  try {
    for (;;) {
      const socket = await socketToRunningHost(env)
      if (socket) return socket
      if (Date.now() > deadline) throw new Error(`The host did not start within ${START_LIMIT_MS / 1000} s.`)
      started ??= start()
      const lastWords = await Promise.race([started.exited, delay(POLL_MS)])
      if (lastWords) throw new Error(`The host of ${dataFolderOf(env)} cannot start: ${lastWords.trim()}.`)
      if (lastWords === '') started = undefined
    }
  } finally {
    started?.letGo()
  }
}
