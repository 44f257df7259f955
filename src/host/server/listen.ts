// The host's socket: one for each data folder, however many hosts start at once.
import { once } from 'node:events'
import { chmod, rm } from 'node:fs/promises'
import { createServer, type Server, type Socket } from 'node:net'
import { join } from 'node:path'
import type { Duplex } from 'node:stream'
import { hostAddressOf } from '../storage/host-address'
import { claimPipe } from '../storage/host-pipe'
import { errorCode } from '../system/file-errors'
import { readJsonLines, writeJsonLine } from '../system/json-lines'
import { withLock } from '../system/locks'
import { socketTo } from '../system/sockets'
import { connect } from './connect'
import type { Host } from './host'

type Welcome = (socket: Socket) => void

async function listenIfFree(address: string, welcome: Welcome): Promise<Server | undefined> {
  const server = createServer(welcome).listen(address)
  try {
    await once(server, 'listening')
    return server
  } catch (error) {
    if (errorCode(error) === 'EADDRINUSE') return undefined
    throw error
  }
}

/** Undefined if another host has the address. A socket that a dead host left is cleared. A client can come before this resolves. */
export async function claim(dataFolder: string, welcome: Welcome): Promise<Server | undefined> {
  if (process.platform === 'win32') return claimPipe(dataFolder, welcome)
  const address = hostAddressOf(dataFolder)
  // Without the lock, two hosts could both find the socket stale, and the slower would remove the other's new one.
  const takeOver = async () => {
    const other = await socketTo(address)
    if (other) return void other.destroy()
    await rm(address, { force: true })
    return listenIfFree(address, welcome)
  }
  return (await listenIfFree(address, welcome)) ?? withLock(join(dataFolder, 'host'), takeOver)
}

/** Its folder keeps others out already. This is for whoever looks at the socket alone. */
export const makePrivate = (address: string) => chmod(address, 0o600).catch(() => {})

/** Makes whoever is at the other end a client. A request with an id gets a reply with that id. */
export function serve(host: Host, stream: Duplex): void {
  const connection = connect(host, (message) => writeJsonLine(stream, message))
  readJsonLines(stream, ({ id, request }) => {
    void connection.request(request).then((reply) => id !== undefined && writeJsonLine(stream, { id, reply }))
  })
  stream.on('error', () => {}).on('close', () => connection.close())
}
