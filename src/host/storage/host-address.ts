// Where the host of a data folder listens. Only its user can open that. Windows has a pipe instead: see `host-pipe.ts`.
import type * as nodeCrypto from 'node:crypto'
import { chmodSync, lstatSync, mkdirSync, realpathSync } from 'node:fs'
import { createRequire } from 'node:module'
import type { Socket } from 'node:net'
import { join } from 'node:path'
import { socketTo } from '../system/sockets'

/** macOS takes 103 bytes for a socket's path, and Linux 107. */
const MAX_SOCKET_PATH = 100

/** Loaded late, since `taskdeck agent list` seldom needs it and must be quick. */
const crypto = () => createRequire(process.execPath)('node:crypto') as typeof nodeCrypto
const digest = (text: string) => crypto().createHash('sha256').update(text).digest('hex').slice(0, 32)

/** A client sends its environment to whatever listens in this folder, so it must be nobody else's. */
function privateFolder(path: string): string {
  mkdirSync(path, { recursive: true, mode: 0o700 })
  const stats = lstatSync(path)
  if (!stats.isDirectory() || stats.uid !== process.getuid?.()) throw new Error(`${path} is not a folder of yours`)
  if (stats.mode & 0o077) chmodSync(path, 0o700)
  return path
}

/** Every client must arrive at the same address, so no variable such as TMPDIR has a say in it. */
export function hostAddressOf(dataFolder: string): string {
  mkdirSync(dataFolder, { recursive: true, mode: 0o700 })
  const real = realpathSync.native(dataFolder)
  const fits = Buffer.byteLength(join(real, 'host', 'socket')) <= MAX_SOCKET_PATH
  return fits
    ? join(privateFolder(join(real, 'host')), 'socket')
    : join(privateFolder(`/tmp/taskdeck-${process.getuid?.()}`), digest(real))
}

/** Undefined if no host runs. */
export async function socketToHostOf(dataFolder: string, platform = process.platform): Promise<Socket | undefined> {
  if (platform === 'win32') return (await import('./host-pipe')).pipeToHost(dataFolder)
  return socketTo(hostAddressOf(dataFolder))
}
