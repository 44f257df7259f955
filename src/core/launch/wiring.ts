// How an agent is handed `taskdeck mcp`, and how its sub-agents are told to use it.
import { asObject, asText, parseJson } from '../json'
import { SERVER_NAME } from '../tasks/mcp-todos'
import { HOLD_LIMIT_MS, HOLD_VERB, holdingHooks } from './holds'
import { nodeHook, type HookShell } from './hook-shells'

/** Runs `taskdeck` with no Node installed: Electron acts as Node when it is told to. */
export interface OwnCommand {
  program: string
  script: string
}

export const HOOK_COMMAND = 'subagent-hook'
export const REAP_COMMAND = 'end-orphan'

export function serverArguments({ program, script }: OwnCommand, isWorker = false): string[] {
  const args = [script, 'mcp', ...(isWorker ? ['--worker'] : [])]
  // Without `alwaysLoad`, a sub-agent would have to search for the tool first.
  const server = { command: program, args, env: { ELECTRON_RUN_AS_NODE: '1' }, alwaysLoad: true }
  const config = JSON.stringify({ mcpServers: { [SERVER_NAME]: server } })
  return ['--mcp-config', config, '--allowedTools', `mcp__${SERVER_NAME}`]
}

/** `--append-system-prompt` does not reach sub-agents, but what this hook prints does. */
export const subagentHooks = ({ program, script }: OwnCommand, shell: HookShell) => ({
  SubagentStart: [{ hooks: [nodeHook(shell, [program, script], HOOK_COMMAND)] }],
})

/** For a Terminal, which has no pipes to ask over. Claude Code's own limit is for a host that hangs. */
export const checkpointHooks = ({ program, script }: OwnCommand, shell: HookShell) =>
  holdingHooks({
    hooks: [{ ...nodeHook(shell, [program, script], `agent ${HOLD_VERB}`), timeout: (2 * HOLD_LIMIT_MS) / 1000 }],
  })

/** The server cannot tell who calls it, so each sub-agent gets a `session_id` of its own. */
export function hookAnswer(payload: string): string {
  const agentId = asText(asObject(parseJson(payload)).agent_id)
  if (!agentId) return '{}'
  const additionalContext =
    `The user follows your progress. If you have the tool mcp__${SERVER_NAME}__todo_write, keep a list of your own steps ` +
    `with it for work of three or more steps, always with session_id ${JSON.stringify(agentId)}. Write it before you start, and ` +
    'again as each step begins and ends. A task that you were given from a shared list is still updated with TaskUpdate.'
  return JSON.stringify({ hookSpecificOutput: { hookEventName: 'SubagentStart', additionalContext } })
}
