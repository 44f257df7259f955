import { LogReader } from '../../../core/agent/log-reader'
import { notice } from '../../../core/formats/claude/read-notices'
import { exitText, failedCommand, type Problem } from '../../../core/log/problems'
import { boardOf, stopAll } from '../../../core/tasks/reducer'
import { commandLine, messageOf } from '../../../core/text'
import { PhaseWatch } from '../../logs/phase-watch'
import type { CommandTab } from '../../storage/tab-format'
import { LaunchError } from '../../system/launch-error'
import { ProcessSlot, type Run, type Started } from '../../system/process-slot'
import { endProcessTree } from '../../system/process-tree'
import { Spool } from '../../system/spool'
import type { ProcessControls, Source, SourceContext, SourceInfo } from '../source'
import { runCommand } from './command-process'

/** Runs any program, and reads its standard output. */
export class CommandSource implements Source, ProcessControls {
  readonly process: ProcessControls = this
  #reader: LogReader
  #runs: number
  #exit?: string
  readonly #slot = new ProcessSlot()
  readonly #phase: PhaseWatch

  constructor(
    private readonly tab: CommandTab,
    private readonly context: SourceContext,
  ) {
    this.#runs = tab.runs
    this.#exit = tab.exit
    this.#reader = new LogReader({ board: boardOf(tab.lists) })
    this.#phase = new PhaseWatch(tab.folder, context.changed)
    if (tab.runs === 0) return
    this.#slot.waitFor(endProcessTree(context.mark))
    this.fold.take(notice("A command's output is not kept when Taskdeck quits. Its lists are."))
    if (tab.problem) this.fold.take({ kind: 'problem', problem: tab.problem })
  }

  get isRunning(): boolean {
    return this.#slot.isTaken
  }

  get fold() {
    return this.#reader.fold
  }

  get info(): SourceInfo {
    const { folder, command } = this.tab
    const { facts, phase, problem } = this.fold
    const isConnected = this.#slot.isTaken
    return {
      kind: 'command',
      folder,
      facts,
      command: { line: typeof command === 'string' ? command : commandLine(command), exit: this.#exit },
      phase: phase ?? this.#phase.phase,
      status: isConnected ? 'working' : problem ? 'failed' : 'ended',
      isConnected,
      // Whatever its output reports, only its exit says whether it failed.
      problem: isConnected ? undefined : problem,
    }
  }

  save(): CommandTab {
    const { lists } = stopAll(this.fold.board, Date.now())
    return {
      ...this.tab,
      runs: this.#runs,
      exit: this.#exit ?? 'was stopped when Taskdeck quit',
      lists,
      problem: this.info.problem,
    }
  }

  /** Runs the command. The lists of the run before move under "Earlier". */
  resume(): void {
    if (this.#slot.isTaken) throw new Error(`${this.context.name()} is running already. Stop it first.`)
    this.#reader = new LogReader({
      folder: this.tab.folder,
      board: boardOf(this.fold.lists.map((list) => ({ ...list, current: false, wiped: true }))),
      details: new Spool(),
      defaultSession: `run-${++this.#runs}`,
      now: Date.now,
    })
    this.#exit = undefined
    const refuse = (error: unknown) =>
      this.#end('could not start', error instanceof LaunchError ? error.problem : failedCommand(messageOf(error)))
    void this.#slot.start((run) => this.#launch(run), refuse)
    this.context.changed()
  }

  interrupt(): [] {
    if (this.#slot.isTaken) this.#end('was stopped')
    return []
  }

  async stop(): Promise<void> {
    this.interrupt()
    await this.#slot.cleared
  }

  close(): Promise<void> {
    this.#phase.close()
    return this.stop()
  }

  #launch({ whileCurrent }: Run): Promise<Started> {
    const { folder, command } = this.tab
    const { env, mark, own } = this.context
    const into = (push: 'push' | 'pushErrors') =>
      whileCurrent((bytes: Buffer) => {
        this.#reader[push](bytes)
        this.#reader.pause()
        this.context.changed()
      })
    return runCommand(
      { folder, command, env: env(), mark, own },
      {
        stdout: into('push'),
        stderr: into('pushErrors'),
        exit: whileCurrent((exit) =>
          this.#end(exitText(exit), exit.code === 0 ? undefined : failedCommand(`The command ${exitText(exit)}.`)),
        ),
      },
    )
  }

  /** Ends the run, and whatever the command started, so that nothing runs unseen. */
  #end(exit: string, problem?: Problem): void {
    void this.#slot.stop()
    this.#exit = exit
    this.#reader.end(Date.now())
    this.fold.take({ kind: 'problem', problem }, Date.now())
    this.context.changed()
  }
}
