import { resolve } from 'node:path'
import type { WindowInvocation } from '../cli/arguments'
import type { HostClient } from '../client/host-client'
import type { Request } from '../core/protocol/requests'
import { DEFAULT_SETTINGS } from '../core/settings/defaults'
import type { Settings } from '../core/settings/schema'

/** One run of `taskdeck`: the first, or a later one handed over to it. */
export interface Call {
  invocation: WindowInvocation
  cwd: string
  env: NodeJS.ProcessEnv
}

function requestFor({ invocation, ...shell }: Call, { launch, runAs }: Settings): Request | undefined {
  if (invocation.type === 'demo') return { type: 'start-demo' }
  if (invocation.type === 'watch') return { type: 'open-log', path: invocation.target, shell }
  if (invocation.type === 'run') return { type: 'start-command', folder: shell.cwd, command: invocation.command, shell }
  if (invocation.type !== 'start') return undefined
  const { folder, terminal, conversation, todos, list: listName, team: teams, worktree, prompt, trust } = invocation
  // TodoWrite lists cannot be shared, so a flag that shares one beats that default.
  const mustShare = launch.taskTools === 'todos' && (listName ?? teams)
  const taskTools = todos ? 'todos' : mustShare ? 'tasks' : launch.taskTools
  const options = { ...launch, folder: resolve(shell.cwd, folder), taskTools, listName, teams, worktree }
  const kind = terminal ? 'terminal' : conversation ? 'conversation' : runAs
  return { type: 'start', kind, options, prompt, trust, shell }
}

export async function carryOut(call: Call, host: HostClient): Promise<void> {
  await host.ready
  const request = requestFor(call, host.info.settings ?? DEFAULT_SETTINGS)
  if (request) await host.ask(request)
}
