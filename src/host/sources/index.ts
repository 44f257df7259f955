import type { StoredTab } from '../storage/tab-format'
import { ClaudeSource } from './claude/claude-source'
import type { ClaudeContext } from './claude/context'
import { CommandSource } from './command/command-source'
import { LogSource } from './log/log-source'
import { McpSource, type McpContext } from './mcp/mcp-source'
import type { Source } from './source'

export type Context = ClaudeContext & McpContext

type SourceClass<Tab> = new (tab: Tab, context: Context) => Source

/** The source of each kind of stored tab. */
const SOURCES: { [Kind in StoredTab['kind']]: SourceClass<StoredTab & { kind: Kind }> } = {
  conversation: ClaudeSource,
  terminal: ClaudeSource,
  watched: ClaudeSource,
  command: CommandSource,
  log: LogSource,
  'todo-list': McpSource,
}

export const sourceFor = (tab: StoredTab, context: Context) =>
  new (SOURCES[tab.kind] as SourceClass<StoredTab>)(tab, context)
