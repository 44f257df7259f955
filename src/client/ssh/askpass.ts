// Carries ssh's questions to the user. An answer passes only through a private socket and a pipe.
import { once } from 'node:events'
import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { createServer, type Socket } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { asObject, asText, parseJson } from '../../core/json'
import { oneLine, shellWord } from '../../core/text'
import type { Environment } from '../../host/system/environment'

/**
 * Resolves to the secret, to `yes` or `no`, or to undefined to cancel the connection. A notice ("touch your key")
 * needs no answer. `withdrawn` aborts once ssh no longer waits, and an answer after that is ignored.
 */
export type Ask = (
  question: { text: string; kind: 'secret' | 'yes-no' | 'notice' },
  withdrawn: AbortSignal,
) => Promise<string | undefined>

export interface Askpass {
  /** The variables that send ssh's questions here. */
  env: Environment
  close(): Promise<void>
}

/** A socket's whole path may have 103 bytes on macOS. */
const LONGEST_TEMPORARY_FOLDER = 70
/** ssh gives no hint with its questions about a host key. */
const HOST_KEY_QUESTION = /\(yes\/no[^)]*\)\??:?\s*$|^Please type 'yes'/

function questionIn(line: string): Parameters<Ask>[0] {
  const { prompt, hint } = asObject(parseJson(line))
  // A server writes the text of its own questions.
  const text = (asText(prompt) ?? '').split('\n').map(oneLine).join('\n').trim()
  if (hint === 'none') return { text, kind: 'notice' }
  return { text, kind: hint === 'confirm' || HOST_KEY_QUESTION.test(text) ? 'yes-no' : 'secret' }
}

/** At a cancel the question is left waiting, and `cancel` must end ssh: it takes a failed askpass for an empty password. */
export async function serveAskpass(
  ask: Ask,
  { env, appFolder, cancel }: { env: Environment; appFolder: string; cancel: () => void },
): Promise<Askpass> {
  const sockets = new Set<Socket>()

  async function answer(socket: Socket, line: string, withdrawn: AbortSignal) {
    const question = questionIn(line)
    const reply = await ask(question, withdrawn)
    if (withdrawn.aborted) return
    if (reply === undefined) cancel()
    else if (question.kind !== 'notice') socket.end(`${reply}\n`)
  }

  const server = createServer((socket) => {
    const waiting = new AbortController()
    sockets.add(socket)
    socket.on('error', () => {}).on('close', () => waiting.abort())
    createInterface(socket)
      .on('error', () => {})
      .once('line', (line) => void answer(socket, line, waiting.signal).catch(() => waiting.signal.aborted || cancel()))
  })

  const temporary = env.TMPDIR || tmpdir()
  const parent = Buffer.byteLength(temporary) > LONGEST_TEMPORARY_FOLDER ? '/tmp' : temporary
  const folder = await mkdtemp(join(parent, 'taskdeck-ssh-'))
  const [script, socketPath] = [join(folder, 'askpass'), join(folder, 'socket')]
  const close = () => {
    server.close()
    for (const socket of sockets) socket.destroy()
    return rm(folder, { recursive: true, force: true })
  }

  try {
    const command = [process.execPath, join(appFolder, 'out', 'main', 'askpass.cjs'), socketPath].map(shellWord)
    await writeFile(script, `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec ${command.join(' ')} "$@"\n`, { mode: 0o700 })
    await once(server.listen(socketPath), 'listening')
  } catch (error) {
    await close()
    throw error
  }
  return { env: { SSH_ASKPASS: script, SSH_ASKPASS_REQUIRE: 'force' }, close }
}
