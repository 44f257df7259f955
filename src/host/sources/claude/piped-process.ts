import type { Exit } from '../../../core/log/problems'
import type { JsonObject } from '../../../core/json'
import type { Started } from '../../system/process-slot'
import type { Launch } from './launch'

/** Whatever speaks Claude Code's stream protocol for an agent: the real program, or the demo. */
export interface PipedProcess extends Started {
  /** The permission modes that it knows. */
  modes: string[]
  /** Whether it took up an earlier conversation. */
  version?: string
  didResume: boolean
  write(record: JsonObject): void
}

export interface ProcessListener {
  output: (bytes: Uint8Array) => void
  exit(exit: Exit): void
}

/** Rejects with a `LaunchError` if the process cannot start. */
export type Launcher = (launch: Launch, listener: ProcessListener) => Promise<PipedProcess>
