// Runs a run's set-up or check command.
import { exitText } from '../../core/log/problems'
import { runCommand } from '../sources/command/command-process'
import { OutputTail } from '../system/output-tail'
import type { PipedLaunch } from '../system/spawn-piped'
import { throughShell } from '../tabs/shell'

/** The end is where a test runner sums up. All of it goes to the worker's model. */
const MAX_OUTPUT = 12_000

export interface ToolFailure {
  /** How it ended, such as "exited with status 1". */
  exit: string
  output: string
}

/** Resolves once nothing that it started is left: to undefined if it passed. Rejects if it is aborted, or cannot start. */
export async function runTool(
  launch: PipedLaunch & { command: string },
  signal: AbortSignal,
  printed: (tail: OutputTail) => void,
): Promise<ToolFailure | undefined> {
  const tail = new OutputTail(MAX_OUTPUT, () => printed(tail))
  let ended: (failure?: string) => void = () => {}
  const end = new Promise<string | undefined>((resolve) => (ended = resolve))
  signal.throwIfAborted()
  signal.addEventListener('abort', () => ended())
  const process = await runCommand(
    { ...launch, command: throughShell(launch.command, launch.env) },
    {
      stdout: tail.reader(),
      stderr: tail.reader(),
      exit: (exit) => ended(exit.code === 0 ? undefined : exitText(exit)),
    },
  )
  const exit = await end
  await process.stop()
  signal.throwIfAborted()
  return exit === undefined ? undefined : { exit, output: tail.text }
}
