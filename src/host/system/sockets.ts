import { once } from 'node:events'
import { createConnection, type Socket } from 'node:net'
import { errorCode } from './file-errors'

/** Undefined if nothing listens there. */
export async function socketTo(address: string): Promise<Socket | undefined> {
  const socket = createConnection(address)
  try {
    await once(socket, 'connect')
    // Its `close` tells all that a client needs to know.
    return socket.on('error', () => {})
  } catch (error) {
    if (['ENOENT', 'ECONNREFUSED', 'ECONNRESET', 'ENOTSOCK'].includes(errorCode(error) ?? '')) return undefined
    throw error
  }
}
