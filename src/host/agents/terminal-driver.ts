import { constants } from 'node:os'
import { setTimeout as delay } from 'node:timers/promises'
import { spawn } from '@lydell/node-pty'
import type { Outgoing } from '../../core/claude/input'
import { terminalArguments } from '../../core/claude/launch'
import { keepsNoSessionFile } from '../../core/claude/versions'
import { crash, type Problem } from '../../core/conversation/problems'
import { asPaste } from '../../core/text'
import { ptyCommand } from '../terminal/pty-command'
import type { Screen } from '../terminal/screen'
import type { Driver, DriverOwner } from './driver'
import { launchProblem, prepare } from './launch'
import type { Root } from './process-tree'
import { guard } from './watchdog'

const LINES_SHOWN_OF_A_CRASH = 8
/** A terminal that has drawn something, but has no session file after this long, is asking a question. */
const START_LIMIT_MS = 3_000
const START_POLL_MS = 250
const RESET = '\x1bc'
/** These describe the terminal that Taskdeck was started from, not ours. */
const OUTER_TERMINAL =
  /^(TERM_PROGRAM.*|TERM_SESSION_ID|TMUX.*|STY|COLUMNS|LINES|KITTY_.*|ITERM_.*|WT_SESSION|VTE_VERSION)$/

interface Run {
  /** What ends its processes, once there are any. */
  stopper: Promise<(() => Promise<void>) | undefined>
}

/** Claude Code's own interface in a pseudo-terminal. All that we know of it comes from its files. */
export class TerminalDriver implements Driver {
  #run?: Run
  #lastProcessGone: Promise<void> = Promise.resolve()
  /** The prompt of a launch that has not succeeded yet. */
  #unsent?: string

  constructor(
    private readonly owner: DriverOwner,
    private readonly screen: Screen,
  ) {
    if (owner.session.presence === undefined) owner.session.follow()
  }

  get isRunning(): boolean {
    return this.#run !== undefined
  }

  /** A running terminal gets the text as a paste, and the person sends it: Enter could answer a dialog unseen. */
  send({ text, images }: Outgoing): void {
    if (images?.length) throw new Error('A Terminal takes images only as it runs. Resume it, and drop them there.')
    if (this.#run) return this.screen.pty?.write(asPaste(text))
    this.#unsent = text
    this.resume()
  }

  resume(): void {
    if (this.#run) return
    const launch = this.owner.launch()
    const isCurrent = () => this.#run === run
    const end = (problem: Problem | undefined) => {
      if (!isCurrent()) return
      void this.stop()
      if (problem) this.owner.session.conversation.fail(problem)
      this.owner.changed()
    }
    const start = async () => {
      await this.#lastProcessGone
      const plan = await prepare(launch)
      const { program, env, capabilities } = plan
      if (!isCurrent()) return undefined
      const args = terminalArguments(plan, this.#unsent)
      const root = this.#spawn(program, args, launch.options.folder, env, end)
      if (keepsNoSessionFile(capabilities.version)) this.#unsent = undefined
      else void this.#seeItStart(isCurrent)
      return guard(launch.own, launch.mark, root)
    }
    const run: Run = { stopper: start().catch((error: unknown) => void end(launchProblem(error))) }
    this.#run = run
    this.owner.session.conversation.problem = null
  }

  stop(): Promise<void> {
    const run = this.#run
    const { session } = this.owner
    if (run) this.#lastProcessGone = run.stopper.then((stop) => stop?.())
    this.#run = this.screen.pty = session.terminalPid = undefined
    if (session.running) this.#unsent = undefined
    session.isHeldAtStart = false
    session.findProcess()
    return this.#lastProcessGone
  }

  /** Until the session has begun its prompt has not run, and a resume must bring it again. */
  async #seeItStart(isCurrent: () => boolean): Promise<void> {
    const { session } = this.owner
    const startedAt = Date.now()
    while (isCurrent() && !session.running) {
      session.isHeldAtStart =
        Date.now() - startedAt > START_LIMIT_MS &&
        (await this.screen.lastLines(1)) !== '' &&
        isCurrent() &&
        !session.running
      this.owner.changed()
      await delay(START_POLL_MS, undefined, { ref: false })
    }
    if (isCurrent()) this.#unsent = undefined
  }

  #spawn(program: string, args: string[], cwd: string, env: NodeJS.ProcessEnv, end: (problem?: Problem) => void): Root {
    const { screen } = this
    const inherited = Object.fromEntries(Object.entries(env).filter(([name]) => !OUTER_TERMINAL.test(name)))
    const pty = spawn(...ptyCommand(program, args), {
      name: 'xterm-256color',
      cwd,
      env: { ...inherited, COLORTERM: 'truecolor' },
      ...screen.size,
    })
    let isAlive = true
    screen.pty = pty
    screen.print(RESET)
    pty.onData((data) => screen.print(data))
    pty.onExit(({ exitCode, signal }) => {
      isAlive = false
      if (screen.pty === pty) screen.pty = undefined
      if (exitCode === 0 && !signal) return end()
      const name = Object.entries(constants.signals).find(([, number]) => number === signal)?.[0] ?? null
      void screen
        .lastLines(LINES_SHOWN_OF_A_CRASH)
        .then((stderr) => end(crash({ code: exitCode, signal: name, stderr })))
    })
    this.owner.session.terminalPid = pty.pid
    this.owner.changed()
    return { pid: pty.pid, isAlive: () => isAlive }
  }
}
