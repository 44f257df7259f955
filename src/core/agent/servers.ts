// The state of an agent's MCP servers.
import type { McpServer, Notice } from '../formats/events'
import { notice, warning } from '../formats/claude/read-notices'
import { isolated } from '../invisibles'
import { oneLine } from '../text'

const NEEDS_MENDING = ['failed', 'needs-auth']

export const failedAmong = (servers: McpServer[] = []) => [
  ...new Set(servers.flatMap(({ name, status }) => (status === 'failed' ? name : []))),
]

function newsOf({ name, status, error }: McpServer, before: string | undefined): Notice | undefined {
  const server = `The MCP server ${isolated(oneLine(name))}`
  if (status === before) return undefined
  if (status === 'failed') return { ...warning(`${server} failed, so its tools are missing.`, error), server: name }
  if (status === 'needs-auth') return warning(`${server} needs a login. Open this agent as a Terminal and type /mcp.`)
  return status === 'connected' && NEEDS_MENDING.includes(before ?? '') ? notice(`${server} is connected.`) : undefined
}

export function serverNews(before: McpServer[] = [], now: McpServer[]): Notice[] {
  // Version 2.1.63 lists a server twice.
  const each = new Map(now.map((server) => [server.name, server])).values()
  return [...each].flatMap((server) => newsOf(server, before.find(({ name }) => name === server.name)?.status) ?? [])
}
