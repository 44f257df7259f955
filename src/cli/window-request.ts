// What a command line asks of a window or a host.
import { resolve } from 'node:path'
import type { PageRequest } from '../core/protocol/requests'
import type { Settings } from '../core/settings/schema'
import type { StartInvocation, WindowInvocation } from './arguments'

/** On another machine, the folder is left as it was typed, and starts at home there. */
export function startFields(invocation: StartInvocation, { launch, runAs }: Settings) {
  const { terminal, conversation, todos, list: listName, team: teams, worktree, prompt, trust, name } = invocation
  // TodoWrite lists cannot be shared, so a flag that shares one beats that default.
  const mustShare = launch.taskTools === 'todos' && (listName ?? teams)
  const taskTools = todos ? 'todos' : mustShare ? 'tasks' : launch.taskTools
  const folder = invocation.host ? invocation.folder : resolve(invocation.folder)
  const mode = invocation.permissionMode ?? launch.mode
  const checkpoints = invocation.checkpoints ?? launch.checkpoints
  const options = { ...launch, folder, mode, checkpoints, taskTools, listName, teams, worktree }
  const kind = terminal ? 'terminal' : conversation ? 'conversation' : runAs
  return { kind, options, prompt, trust, name } as const
}

export function requestFor(invocation: WindowInvocation, settings: Settings): PageRequest | undefined {
  const shell = { cwd: process.cwd(), env: { ...process.env } }
  if (invocation.type === 'demo') return { type: 'start-demo' }
  if (invocation.type === 'watch') return { type: 'open-log', path: invocation.target, shell }
  if (invocation.type === 'run') return { type: 'start-command', folder: shell.cwd, command: invocation.command, shell }
  if (invocation.type === 'show') return undefined
  return { type: 'start', ...startFields(invocation, settings), machine: invocation.host, shell }
}
