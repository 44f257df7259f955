import type { AgentInfo } from '../../core/protocol/requests'
import type { Log } from '../../core/log/log'
import type { TaskList } from '../../core/tasks/model'
import type { StoredTab } from '../storage/tab-format'
import type { StoredUnsent } from '../storage/unsent-format'

/** One tab: a state, some output and its lists. Only the source differs from kind to kind. */
export interface Agent {
  readonly id: string
  name: string
  draft: string
  /** Absent on an agent that takes no messages. */
  readonly unsent?: StoredUnsent
  readonly info: AgentInfo
  readonly log: Log
  readonly lists: TaskList[]
  /** Undefined for an agent that is not to come back. */
  readonly stored: StoredTab | undefined
  /** Resolves when all that it started has gone. */
  close(): Promise<void>
}
