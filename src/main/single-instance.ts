import { setTimeout as delay } from 'node:timers/promises'
import { app } from 'electron'
import type { WindowInvocation } from '../cli/arguments'
import { requestFor } from '../cli/window-request'
import { HostClient } from '../client/host-client'
import { socketToRunningHost } from '../client/local-host'
import { DEFAULT_SETTINGS } from '../core/settings/defaults'

/** Chromium sends the command line to the first instance. From 32 KB on, that never answers and is killed for hanging. */
export const MAX_COMMAND_LINE_BYTES = 12_000
const HAND_OVER_LIMIT_MS = 30_000
const PAUSE_MS = 100

/** Resolves to false if the host has no window just now. */
async function handOver(invocation: WindowInvocation): Promise<boolean> {
  const socket = await socketToRunningHost(process.env)
  if (!socket) return false
  const host = new HostClient(socket)
  await host.greet({})
  const request = requestFor(invocation, host.info.settings ?? DEFAULT_SETTINGS)
  return host.ask({ type: 'hand-over', request: request ?? { type: 'ping' } }).finally(() => host.close())
}

/** For an instance that did not get the lock. Resolves to whether it has got it after all, since the other window was closing. */
export async function handOverOrClaim(invocation: WindowInvocation): Promise<boolean> {
  const deadline = Date.now() + HAND_OVER_LIMIT_MS
  const unlessLost = (error: Error) => (error.cause === 'link-lost' ? false : Promise.reject(error))
  while (!(await handOver(invocation).catch(unlessLost))) {
    if (Date.now() > deadline) throw new Error('A window of Taskdeck is open, but does not answer. Quit it first.')
    await delay(PAUSE_MS)
    if (app.requestSingleInstanceLock()) return true
  }
  return false
}
