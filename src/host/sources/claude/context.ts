import type { SourceContext } from '../source'
import type { Launcher } from './piped-process'

export interface ClaudeContext extends SourceContext {
  /** Set for an agent that is made up, and is never stored. */
  demo?: {
    /** Stands in for Claude Code. */
    replay?: Launcher
    /** Where its files really are, and a folder for its checkpoints. */
    project?: { folder: string; home: string }
    /** Removes what was made for this agent alone. */
    cleanUp?: () => Promise<void>
  }
}
