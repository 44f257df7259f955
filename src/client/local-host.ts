// Reaches the host of this machine's data folder.
import type { Socket } from 'node:net'
import { setTimeout as delay } from 'node:timers/promises'
import { dataFolderOf } from '../host/storage/data-folder'
import { socketToHostOf } from '../host/storage/host-address'
import type { Environment } from '../host/system/environment'
import { whyFileFailed } from '../host/system/file-errors'
import type { StartedHost } from './start-host'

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

/** Starts the host if none runs. */
export async function socketToHost({ appFolder, env }: Installation): Promise<Socket> {
  const deadline = Date.now() + START_LIMIT_MS
  let started: StartedHost | undefined
  try {
    for (;;) {
      const socket = await socketToRunningHost(env)
      if (socket) return socket
      if (Date.now() > deadline) throw new Error(`The host did not start within ${START_LIMIT_MS / 1000} s.`)
      // Loaded late: a command that finds the host running must be quick.
      started ??= (await import('./start-host')).startHost(appFolder, dataFolderOf(env), env)
      const lastWords = await Promise.race([started.exited, delay(POLL_MS)])
      if (lastWords) throw new Error(`The host of ${dataFolderOf(env)} cannot start: ${lastWords.trim()}.`)
      if (lastWords === '') started = undefined
    }
  } finally {
    started?.letGo()
  }
}
