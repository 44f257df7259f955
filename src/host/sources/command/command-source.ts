import type { AgentInfo } from '../../../core/protocol/requests'
import { exitText, failedCommand, type Problem } from '../../../core/log/problems'
import { ProgramOutput } from '../../../core/agent/program-output'
import { boardOf, stopAll } from '../../../core/tasks/reducer'
import { commandLine, messageOf } from '../../../core/text'
import { LaunchError } from '../../system/launch-error'
import { PhaseWatch } from '../../logs/phase-watch'
import { Spool } from '../../system/spool'
import type { CommandTab } from '../../storage/tab-format'
import type { Agent } from '../source'
import { runCommand, type CommandLaunch, type RunningCommand } from './command-process'
import { PLAIN_INFO } from '../plain-info'
import { endProcessTree } from '../../system/process-tree'

interface Run {
  process?: Promise<RunningCommand | undefined>
}

/** A tab that runs any program, and reads its standard output. */
export class CommandAgent implements Agent {
  readonly id: string
  name: string
  draft = ''
  #output: ProgramOutput
  #run?: Run
  #runs: number
  #exit: string | null
  #problem: Problem | null = null
  #lastProcessGone: Promise<unknown>
  readonly #phase: PhaseWatch

  constructor(
    private readonly tab: CommandTab,
    private readonly launch: Omit<CommandLaunch, 'folder' | 'command'>,
    private readonly changed: () => void,
  ) {
    this.id = tab.id
    this.name = tab.name
    this.#runs = tab.runs
    this.#exit = tab.exit ?? null
    this.#output = new ProgramOutput({ folder: tab.folder, lists: tab.lists, now: Date.now })
    this.#phase = new PhaseWatch(tab.folder, changed)
    // A killed Taskdeck may have left the last run behind.
    this.#lastProcessGone = tab.runs > 0 ? endProcessTree(launch.mark) : Promise.resolve()
    if (tab.runs > 0)
      this.log.add({ kind: 'notice', text: "A command's output is not kept when Taskdeck quits. Its lists are." })
  }

  get log() {
    return this.#output.log
  }

  get lists() {
    return this.#output.reader.contents.lists
  }

  get info(): AgentInfo {
    const { folder, command } = this.tab
    return {
      ...PLAIN_INFO,
      ...this.#output.facts,
      id: this.id,
      kind: 'command',
      name: this.name,
      folder,
      command: { line: typeof command === 'string' ? command : commandLine(command), exit: this.#exit },
      phase: this.#output.reader.contents.phase ?? this.#phase.phase,
      status: this.#run ? 'working' : this.#problem ? 'failed' : 'ended',
      isConnected: this.#run !== undefined,
      problem: this.#problem,
      cannotResume: null,
    }
  }

  get stored(): CommandTab {
    const { lists } = stopAll(boardOf(this.lists), Date.now())
    return {
      ...this.tab,
      name: this.name,
      runs: this.#runs,
      exit: this.#exit ?? 'was stopped when Taskdeck quit',
      lists,
    }
  }

  /** The lists of the run before move under "Earlier". */
  run(): void {
    if (this.#run) throw new Error(`${this.name} is running already. Stop it first.`)
    const { folder, command } = this.tab
    const lists = this.lists.map((list) => ({ ...list, current: false, wiped: true }))
    const output = new ProgramOutput({
      folder,
      lists,
      details: new Spool(),
      defaultSession: `run-${++this.#runs}`,
      now: Date.now,
    })
    const run: Run = {}
    const whileCurrent = (take: () => void) => {
      if (this.#run !== run) return
      take()
      this.changed()
    }
    const listener = {
      stdout: (bytes: Uint8Array) => whileCurrent(() => (output.push(bytes), output.pause())),
      stderr: (bytes: Uint8Array) => whileCurrent(() => (output.pushErrors(bytes), output.pause())),
      exit: (exit: { code: number | null; signal: string | null }) =>
        whileCurrent(() =>
          this.#end(exitText(exit), exit.code === 0 ? null : failedCommand(`The command ${exitText(exit)}.`)),
        ),
    }
    const refuse = (error: unknown) =>
      whileCurrent(() =>
        this.#end('could not start', error instanceof LaunchError ? error.problem : failedCommand(messageOf(error))),
      )

    this.#output = output
    this.#run = run
    this.#exit = this.#problem = null
    run.process = this.#lastProcessGone
      .then(() => runCommand({ folder, command, ...this.launch }, listener))
      .catch((error: unknown) => void refuse(error))
    this.changed()
  }

  stop(): void {
    if (this.#run) this.#end('was stopped', null)
  }

  async close(): Promise<void> {
    this.#phase.close()
    this.stop()
    await this.#lastProcessGone
  }

  /** What it started goes with it, so that nothing runs unseen. */
  #end(exit: string, problem: Problem | null): void {
    this.#lastProcessGone = Promise.resolve(this.#run?.process).then((process) => process?.stop())
    this.#run = undefined
    this.#exit = exit
    this.#problem = problem
    this.#output.end(Date.now())
    if (problem) this.log.add({ kind: 'problem', problem })
  }
}
