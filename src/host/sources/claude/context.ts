import type { OutputTail } from '../../system/output-tail'
import type { SourceContext } from '../source'
import type { Launcher } from './piped-process'

/** What a demo's run has in place of agents and commands. Its list, its scheduling and its git are real. */
export interface RunStandIns {
  worker(taskId: string, folder: string): Demo
  /** For the set-up and the check. Resolves to undefined if the command passes. */
  runTool: (
    launch: { command: string; folder: string },
    signal: AbortSignal,
    printed: (tail: OutputTail) => void,
  ) => Promise<{ exit: string; output: string } | undefined>
}

export interface Demo {
  /** Stands in for Claude Code. */
  replay?: Launcher
  /** Where its files really are, and a folder for all that would be stored of it. */
  project?: { folder: string; home: string }
  /** Set if its list has a folder, and can be run. */
  run?: RunStandIns
  /** Removes what was made for this agent alone. */
  cleanUp?: () => Promise<void>
}

export interface ClaudeContext extends SourceContext {
  /** Set for an agent that is made up, and is never stored. */
  demo?: Demo
}
