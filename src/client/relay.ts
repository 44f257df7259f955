// Runs on another machine, at the far end of ssh: joins standard input and output to that machine's host.
import { once } from 'node:events'
import { setTimeout as delay } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { PROTOCOL_VERSION } from '../core/protocol/messages'
import { messageOf } from '../core/text'
import { writeJsonLine } from '../host/system/json-lines'
import { socketToHost } from './local-host'

const PAUSE_MS = 50

async function relay(): Promise<void> {
  const { env } = process
  const socket = await socketToHost({ appFolder: fileURLToPath(new URL('../..', import.meta.url)), env })
  // Agents here get this machine's environment. The client never sends its own.
  writeJsonLine(socket, { id: 'relay', request: { type: 'hello', version: PROTOCOL_VERSION, env } })
  await once(socket, 'readable').catch(() => {})
  // A host that is shutting down turns clients away. To try again here spares a second login.
  if (socket.readableLength === 0) return delay(PAUSE_MS).then(relay)
  process.stdout.on('error', () => process.exit())
  process.stdin.pipe(socket).pipe(process.stdout)
  socket.on('close', () => process.stdin.destroy())
}

relay().catch((error: unknown) => {
  writeJsonLine(process.stdout, { id: 1, reply: { error: messageOf(error) } })
})
