// The host's named pipe on Windows. Any user can list the pipes, open one to read, and take a name that is free.
// So each host makes up a new name, and both ends prove that they can read its secret before either says anything.
import { createHmac, randomBytes, timingSafeEqual } from 'node:crypto'
import { once } from 'node:events'
import { mkdir } from 'node:fs/promises'
import { createServer, type Server, type Socket } from 'node:net'
import { join } from 'node:path'
import { errorCode } from '../system/file-errors'
import { objectIn } from '../system/files'
import { withLock } from '../system/locks'
import { takesSignals } from '../system/processes'
import { socketTo } from '../system/sockets'
import { replaceFile } from './replace-file'

const PIPES = '\\\\.\\pipe\\'
const KEY_VERSION = 1
/** The size of a challenge, and of a proof. */
const BYTES = 32
const PROOF_LIMIT_MS = 30_000

const keyPath = (dataFolder: string) => join(dataFolder, 'host.json')

const proof = (secret: string, role: 'host' | 'client', challenge: Buffer) =>
  createHmac('sha256', secret).update(role).update(challenge).digest()

/** Leaves all later bytes unread. Undefined if the socket closes first. */
function nextBytes(socket: Socket, count: number): Promise<Buffer | undefined> {
  return new Promise((resolve) => {
    const look = () => {
      const bytes = socket.read(count) as Buffer | null
      if (!bytes && !socket.destroyed) return
      socket.off('readable', look).off('close', look)
      resolve(bytes?.length === count ? bytes : undefined)
    }
    socket.on('readable', look).on('close', look)
    look()
  })
}

/** Each end sends a challenge, and then answers the other's. */
async function shakeHands(
  socket: Socket,
  secret: string,
  role: 'host' | 'client',
): Promise<'proven' | 'false' | 'silent'> {
  let isLate = false
  const timer = setTimeout(() => ((isLate = true), socket.destroy()), PROOF_LIMIT_MS)
  const ours = randomBytes(BYTES)
  socket.write(ours)
  const theirs = await nextBytes(socket, BYTES)
  if (theirs) socket.write(proof(secret, role, theirs))
  const answer = theirs && (await nextBytes(socket, BYTES))
  clearTimeout(timer)
  if (answer && timingSafeEqual(answer, proof(secret, role === 'host' ? 'client' : 'host', ours))) return 'proven'
  socket.destroy()
  return isLate ? 'silent' : 'false'
}

/** Undefined if no host of ours is there. `pipes` is what the name of every pipe begins with. */
export async function pipeToHost(dataFolder: string, pipes = PIPES): Promise<Socket | undefined> {
  const { pid, name, secret } = await objectIn(keyPath(dataFolder))
  if (typeof name !== 'string' || typeof secret !== 'string' || !takesSignals(Number(pid))) return undefined
  const socket = await socketTo(pipes + name).catch((error: unknown) => {
    if (errorCode(error) !== 'EPERM' && errorCode(error) !== 'EACCES') throw error
    throw new Error(
      `its pipe is closed to us. If it runs as administrator, stop it from there. If none runs, delete ${keyPath(dataFolder)}`,
    )
  })
  const outcome = socket && (await shakeHands(socket, secret, 'client'))
  // It may be our own host, and busy. A second one would write over its files.
  if (outcome === 'silent') throw new Error(`its pipe gives no answer. If none runs, delete ${keyPath(dataFolder)}`)
  return outcome === 'proven' ? socket : undefined
}

/** Undefined if another host runs. `welcome` gets only those who have proved themselves. */
export async function claimPipe(
  dataFolder: string,
  welcome: (socket: Socket) => void,
  pipes = PIPES,
): Promise<Server | undefined> {
  await mkdir(dataFolder, { recursive: true })
  return withLock(join(dataFolder, 'host'), async () => {
    const other = await pipeToHost(dataFolder, pipes)
    if (other) return void other.destroy()
    const [name, secret] = [`taskdeck-${randomBytes(12).toString('hex')}`, randomBytes(BYTES).toString('hex')]
    const server = createServer((socket) => {
      socket.on('error', () => {})
      void shakeHands(socket, secret, 'host').then((outcome) => outcome === 'proven' && welcome(socket))
    })
    await once(server.listen(pipes + name), 'listening')
    await replaceFile(keyPath(dataFolder), JSON.stringify({ version: KEY_VERSION, pid: process.pid, name, secret }))
    return server
  })
}
