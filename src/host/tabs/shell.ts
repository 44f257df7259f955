import type { OwnCommand } from '../../core/launch/wiring'
import { environmentIn } from '../sources/command/command-process'
import type { Environment } from '../system/environment'
import { ProcessSlot } from '../system/process-slot'
import type { Root } from '../system/process-tree'
import { Screen } from '../system/screen'
import { loadTerminals } from '../system/spawn-terminal'
import { guard } from '../system/watchdog'

export interface ShellOwner {
  /** The agent's. A shell adds to it, so that stopping the agent spares what the user runs. */
  mark: string
  own: OwnCommand
  changed: () => void
}

export const shellIn = ({ SHELL, ComSpec, COMSPEC }: Environment, platform = process.platform) =>
  platform === 'win32' ? ComSpec || COMSPEC || 'cmd.exe' : SHELL || '/bin/sh'

/** Has the user's own shell run a line. On Windows, `spawn` finds that itself, and knows how to quote for it. */
export const throughShell = (line: string, env: Environment, platform = process.platform) =>
  platform === 'win32' ? line : [shellIn(env, platform), '-c', line]

/** An interactive shell ignores the usual signal to end, and saves its history on this one. */
function hangUp({ pid, isAlive }: Root): void {
  try {
    if (pid && isAlive() && process.platform !== 'win32') process.kill(pid, 'SIGHUP')
  } catch {
    // It has ended just now.
  }
}

/** The user's own shell, in a terminal beside an agent. */
export class Shell {
  readonly #slot = new ProcessSlot()
  #screen?: Screen

  constructor(private readonly owner: ShellOwner) {}

  get screen(): Screen {
    return (this.#screen ??= new Screen())
  }

  get isOpen(): boolean {
    return this.#screen?.pty !== undefined
  }

  /** Rejects with the cause if it cannot start. */
  async open(folder: string, clientEnv: Environment): Promise<void> {
    if (this.#slot.isTaken) return void (await this.#slot.launched)
    const { own } = this.owner
    const mark = `${this.owner.mark}/shell`
    let failure: Error | undefined
    await this.#slot.start(
      async ({ signal, whileCurrent }) => {
        const [env, spawnTerminal] = await Promise.all([
          environmentIn({ folder, env: clientEnv, mark }),
          loadTerminals(),
        ])
        if (signal.aborted) return undefined
        const ended = whileCurrent(() => void this.close())
        const root = spawnTerminal({ program: shellIn(env), args: [], folder, env }, this.screen, ended)
        const end = guard(own, mark, root)
        return {
          stop() {
            hangUp(root)
            return end()
          },
        }
      },
      (error) => (failure = error as Error),
    )
    if (!failure) return
    await this.close()
    throw failure
  }

  /** Resolves when the shell, and all that it started, have gone. */
  async close(): Promise<void> {
    if (this.#screen) this.#screen.pty = undefined
    const wasOpen = this.#slot.isTaken
    const gone = this.#slot.stop()
    if (wasOpen) this.owner.changed()
    await gone
  }
}
