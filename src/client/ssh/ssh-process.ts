import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process'
import { once } from 'node:events'
import { splitWords } from '../../core/words'
import type { Environment } from '../../host/system/environment'

export const SSH_VARIABLE = 'TASKDECK_SSH'

/** A proxy command or a shared connection can hold ssh's standard error open after ssh has ended. */
const LAST_WORDS_MS = 250
const KEPT_STDERR = 65_536
/** A command line that sets a variable first, is more than one command, or has its own `exec`. */
const NEEDS_ITS_SHELL = /^\w+=|^exec\s|[;&|(\n]/

const OPTIONS = [
  'ClearAllForwardings=yes',
  'RemoteCommand=none',
  'Compression=yes',
  // A link that has gone silent ends after 15 to 20 seconds.
  'ServerAliveInterval=5',
  'ServerAliveCountMax=3',
  // At this level ssh leaves out the server's banner, and gives its errors even if the user has made it quiet.
  'LogLevel=ERROR',
]

export interface Ending {
  status: number | null
  stderr: string
}

interface Launch {
  env: Environment
  /** More of ssh's `-o` options. */
  options: string[]
  /** With no terminal to ask on, ssh gets a process group of its own, which can be ended whole. */
  isDetached: boolean
}

export function sshCommandOf(env: Environment, platform = process.platform): string[] {
  const line = env[SSH_VARIABLE]?.trim()
  if (!line) return ['ssh']
  if (platform === 'win32') return splitWords(line, platform)
  // Without `exec`, dash stays as ssh's parent and takes our signal, so ssh ends only by its closed pipes or a time limit.
  const exec = NEEDS_ITS_SHELL.test(line) ? '' : 'exec '
  return ['/bin/sh', '-c', `${exec}${line} "$@"`, SSH_VARIABLE]
}

/** The user's own ssh, running `sh` on a machine. Every login shell, fish and csh too, understands that command. */
export class SshProcess {
  readonly child: ChildProcessWithoutNullStreams
  readonly ended: Promise<Ending>
  readonly #isDetached: boolean

  /** Rejects if the program cannot be started. */
  static async start(machine: string, launch: Launch): Promise<SshProcess> {
    const ssh = new SshProcess(machine, launch)
    await once(ssh.child, 'spawn')
    return ssh
  }

  private constructor(machine: string, { env, options, isDetached }: Launch) {
    const [program = 'ssh', ...ownArguments] = sshCommandOf(env)
    const flags = ['-T', '-a', '-x', ...[...OPTIONS, ...options].flatMap((option) => ['-o', option])]
    const args = [...ownArguments, ...flags, '--', machine, 'sh']
    const child = spawn(program, args, { env, detached: isDetached, windowsHide: true })
    this.child = child
    this.#isDetached = isDetached

    // A write to a dying ssh fails; its ending is what gets reported.
    for (const emitter of [child, child.stdin, child.stdout, child.stderr]) emitter.on('error', () => {})
    let stderr = ''
    child.stderr.setEncoding('utf8').on('data', (text: string) => (stderr = (stderr + text).slice(-KEPT_STDERR)))
    child.on('exit', () => setTimeout(() => child.stderr.destroy(), LAST_WORDS_MS).unref())
    this.ended = new Promise((resolve) => child.on('close', (status) => resolve({ status, stderr })))
  }

  /** Ends ssh alone. Its jump host's ssh follows by itself, unless a shared connection (ControlPersist) still uses it. */
  end(): void {
    this.child.kill()
    this.child.stdin.destroy()
    this.child.stdout.destroy()
  }

  /** Ends a jump host's ssh and a waiting askpass in the same instant: an ssh that outlived its askpass would try an empty password. */
  abandonLogin(): void {
    try {
      if (this.#isDetached && this.child.pid) process.kill(-this.child.pid, 'SIGKILL')
    } catch {
      // The whole group has ended already.
    }
    this.end()
  }
}
