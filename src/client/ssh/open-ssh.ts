// One ssh connection that finds Node on a machine, copies our bundle there if need be, and runs its relay.
import { randomUUID } from 'node:crypto'
import type { Duplex } from 'node:stream'
import { messageOf, oneLine } from '../../core/text'
import type { Environment } from '../../host/system/environment'
import { errorCode } from '../../host/system/file-errors'
import { serveAskpass, type Ask, type Askpass } from './askpass'
import { readBundle } from './bundle'
import { cancelled, earlyEnding, notConnected, reportedFailure } from './failures'
import { reportsIn } from './far-reports'
import { farScript } from './far-script'
import { LOGIN_LIMIT_SECONDS, LoginClock } from './login-clock'
import { relayStream } from './relay-stream'
import { SshError } from './ssh-error'
import { SshProcess } from './ssh-process'

export { SshError }

/** As long as a server waits for a login by default. Where we see the questions, `LoginClock` sets the real limit. */
const QUESTIONS_LIMIT_SECONDS = 120

interface Options {
  env: Environment
  /** Holds `out/`, and may be inside an asar. */
  appFolder: string
  /** Without it, ssh asks on the terminal. */
  ask?: Ask
  /** Cancels the opening. It has no hold on the stream. */
  signal?: AbortSignal
  onStage?: (stage: 'connecting' | 'installing') => void
}

function checkName(machine: string): void {
  if (/^[^-]/.test(machine) && !/[\s\p{Cc}]/u.test(machine)) return
  const rule = 'A name does not begin with "-", and holds no spaces or control characters.'
  throw new SshError(`"${oneLine(machine)}" is not the name of a machine. ${rule}`)
}

function startSsh(machine: string, { env, ask }: Options, askpass: Askpass | undefined): Promise<SshProcess> {
  const options = [`ConnectTimeout=${askpass ? QUESTIONS_LIMIT_SECONDS : LOGIN_LIMIT_SECONDS}`]
  if (ask && !askpass) options.push('BatchMode=yes')
  const launch = { env: { ...env, ...askpass?.env }, options, isDetached: askpass !== undefined }
  return SshProcess.start(machine, launch).catch((error: unknown) => {
    if (errorCode(error) !== 'ENOENT') throw error
    throw notConnected(machine, 'ssh was not found on this machine, so install OpenSSH or set TASKDECK_SSH')
  })
}

/** Follows the far script until the relay runs, and gives those of the relay's bytes that came with the last report. */
async function reachRelay(machine: string, ssh: SshProcess, options: Options, onLogin: () => void): Promise<Buffer> {
  const { stdin, stdout } = ssh.child
  const marker = `taskdeck-${randomUUID()}`
  const bundle = await readBundle(options.appFolder)
  stdin.write(farScript(marker, bundle.hash))
  for await (const report of reportsIn(stdout, marker)) {
    if (report.word === 'ready') return report.following
    if (report.word === 'started') onLogin()
    else if (report.word === 'send') {
      options.onStage?.('installing')
      stdin.write(await bundle.pack(report.detail))
    } else throw reportedFailure(machine, report)
  }
  throw earlyEnding(machine, await ssh.ended, marker)
}

/** A stream to `out/main/relay.cjs` on `machine`. Destroying it ends ssh, and it closes when ssh ends. Rejects with an `SshError`. */
export async function openSsh(machine: string, options: Options): Promise<Duplex> {
  checkName(machine)
  const { ask, signal } = options
  if (signal?.aborted) throw cancelled(machine)

  let ssh: SshProcess | undefined
  let askpass: Askpass | undefined
  let interruption: SshError | undefined
  let isLoggedIn = false
  const endSsh = () => (isLoggedIn ? ssh?.end() : ssh?.abandonLogin())
  const interrupt = (error: SshError) => {
    interruption ??= error
    endSsh()
  }
  const cancel = () => interrupt(cancelled(machine))
  const late = () => interrupt(notConnected(machine, `It did not answer within ${LOGIN_LIMIT_SECONDS} seconds`, true))
  const clock = ask && new LoginClock(late)
  signal?.addEventListener('abort', cancel)

  try {
    options.onStage?.('connecting')
    // On Windows the askpass script would be a batch file, which runs whatever a server puts in its question.
    if (ask && clock && process.platform !== 'win32')
      askpass = await serveAskpass(clock.around(ask), { ...options, cancel })
    ssh = await startSsh(machine, options, askpass)
    if (interruption) throw interruption
    const firstBytes = await reachRelay(machine, ssh, options, () => {
      isLoggedIn = true
      clock?.stop()
    })
    return relayStream(ssh, firstBytes)
  } catch (error) {
    endSsh()
    throw interruption ?? (error instanceof SshError ? error : notConnected(machine, messageOf(error)))
  } finally {
    clock?.stop()
    signal?.removeEventListener('abort', cancel)
    await askpass?.close()
  }
}
