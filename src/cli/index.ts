import { fileURLToPath } from 'node:url'
import { hookAnswer } from '../core/launch/wiring'
import { isPackagedIn, splitArguments } from './app-arguments'
import { parseArguments } from './arguments'
import { outputStream } from './standard-output'

/** Each command loads only its own code: a sub-agent waits for the hook, and an agent for the server. */
async function run(given: string[]): Promise<number> {
  const appFolder = fileURLToPath(new URL('../..', import.meta.url))
  // The standalone app takes Chromium's switches too, and on Linux its launcher may bring them here.
  const { switches, own: args } = isPackagedIn(appFolder) ? splitArguments(given) : { switches: [], own: given }
  const invocation = parseArguments(args)
  // The other commands print through the console, whose stream must outlive a closed pipe.
  if (invocation.type !== 'tasks') outputStream()
  switch (invocation.type) {
    case 'print':
      process[invocation.status === 0 ? 'stdout' : 'stderr'].write(invocation.text)
      return invocation.status
    case 'tasks':
      return (await import('./tasks-command')).printTasks(invocation)
    case 'agent':
      return (await import('./agent/index')).runVerb(appFolder, invocation)
    case 'mcp':
      return (await import('./mcp-command')).serveTodos(invocation.isWorker)
    case 'doctor':
      return (await import('./doctor/index')).examine(appFolder, invocation.json)
    case 'subagent-hook':
      console.log(hookAnswer(await (await import('node:stream/consumers')).text(process.stdin)))
      return 0
    case 'end-orphan': {
      const { mark, pid } = invocation
      await (await import('../host/system/process-tree')).endOrphan(mark, pid)
      return 0
    }
    default:
      return (await import('./open-window')).openWindow(appFolder, invocation, args, switches)
  }
}

void run(process.argv.slice(2)).then((status) => (process.exitCode = status))
