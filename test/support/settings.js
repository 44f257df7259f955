// Short ways to write Claude Code's settings.
import { join } from 'node:path'
import { withSlashes } from './paths.js'
import { ROOT } from './sandbox.js'

/** Takes a command for each event. */
export const hooks = (commands) => ({
  hooks: Object.fromEntries(
    Object.entries(commands).map(([event, command]) => [event, [{ hooks: [{ type: 'command', command }] }]]),
  ),
})

/** Gives a folder a hook, an MCP server and an allow rule. The first two leave marks. */
export function configureFolder(sandbox, folder = 'project') {
  const permissions = { allow: ['Bash(node -e 1)'] }
  sandbox.write(`${folder}/.claude/settings.json`, { ...hooks({ SessionStart: sandbox.marking('hook') }), permissions })
  sandbox.write(`${folder}/.mcp.json`, {
    mcpServers: { theirs: { command: 'sh', args: ['-c', sandbox.marking('server')] } },
  })
}

/** Gives the user `asking-server.js`, with its tools allowed. It fails to start while a file `down` is in home. */
export function addAskingServer(sandbox) {
  const script = `test ! -e ~/down && exec node '${withSlashes(join(ROOT, 'test', 'support', 'asking-server.js'))}'`
  sandbox.write('claude-config/.claude.json', {
    mcpServers: { asking: { command: 'sh', args: ['-c', script], alwaysLoad: true } },
  })
  sandbox.write('claude-config/settings.json', { permissions: { allow: ['mcp__asking'] } })
}
