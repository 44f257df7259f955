// Finds out whether workers would get our MCP server, without which none could report. Managed settings can forbid it in several ways.
import { randomUUID } from 'node:crypto'
import { setTimeout as delay } from 'node:timers/promises'
import { controlRequest } from '../../core/conversation/input'
import { serversIn } from '../../core/formats/claude/read-notices'
import type { McpServer } from '../../core/formats/events'
import { asObject } from '../../core/json'
import { readExtraArguments } from '../../core/launch/extra-arguments'
import { serverArguments } from '../../core/launch/wiring'
import { SERVER_NAME } from '../../core/tasks/mcp-todos'
import { oneLine } from '../../core/text'
import { withBriefProcess, type Ask, type BriefLaunch } from '../sources/claude/brief-process'

const POLL_MS = 100

const refusal = (why: string) =>
  new Error(`Workers report through Taskdeck's MCP server, and Claude Code does not take it: ${oneLine(why)}`)

export const ourServerAmong = (servers: McpServer[] = []) => servers.find(({ name }) => name === SERVER_NAME)

async function awaitServer(ask: Ask): Promise<void> {
  const { response } = await ask(controlRequest(randomUUID(), { subtype: 'mcp_status' }))
  const server = ourServerAmong(serversIn(asObject(asObject(response).response).mcpServers))
  if (server?.status === 'pending') return delay(POLL_MS).then(() => awaitServer(ask))
  if (!server) throw refusal('its settings leave it out.')
  if (server.status !== 'connected') throw refusal(server.error ?? `its state is "${server.status}".`)
}

/** Throws a refusal for the user. */
export async function probeServer(launch: BriefLaunch, extraArguments: string | undefined): Promise<void> {
  if (!launch.capabilities.flags.includes('--mcp-config')) throw refusal('this version has no --mcp-config.')
  const args = [...readExtraArguments(extraArguments, process.platform).args, ...serverArguments(launch.own, true)]
  await withBriefProcess(launch, args, refusal, awaitServer)
}
