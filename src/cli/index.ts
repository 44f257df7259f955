#!/usr/bin/env node
import { fileURLToPath } from 'node:url'
import { errorCode } from '../host/file-errors'
import { parseArguments } from './arguments'
import { openWindow } from './open-window'
import { printTasks } from './tasks-command'

async function run(args: string[]): Promise<number> {
  const invocation = parseArguments(args)
  if (invocation.type === 'tasks') return printTasks(invocation)
  if (invocation.type !== 'print') return openWindow(fileURLToPath(new URL('../..', import.meta.url)), invocation, args)
  process[invocation.status === 0 ? 'stdout' : 'stderr'].write(invocation.text)
  return invocation.status
}

// A reader such as `head` may close the pipe before we are done.
process.stdout.on('error', (error) => {
  if (errorCode(error) !== 'EPIPE') throw error
  process.exit()
})
process.exitCode = await run(process.argv.slice(2))
