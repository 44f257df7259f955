import { once } from 'node:events'
import spawn from 'cross-spawn'
import { conversationArguments } from '../../../core/launch/arguments'
import { prepare } from './launch'
import { readPaced } from '../../system/paced-output'
import type { Launcher } from './piped-process'
import { rootOf } from '../../system/process-tree'
import { guard } from '../../system/watchdog'

const STDERR_KEPT = 2_000

export const launchClaude: Launcher = async (launch, listener) => {
  const { options, mark } = launch
  const plan = await prepare(launch)
  const { program, env, capabilities, session } = plan
  const args = conversationArguments(plan)
  const child = spawn(program, args, { cwd: options.folder, env, detached: process.platform !== 'win32' })
  await once(child, 'spawn')

  let stderr = ''
  const read = readPaced(child, child.stdout, (bytes) => listener.output(bytes))
  child.stderr?.setEncoding('utf8').on('data', (text: string) => (stderr = (stderr + text).slice(-STDERR_KEPT)))
  // A write to a dying process fails; its exit is what gets reported.
  child.stdin?.on('error', () => {})
  child.on('close', (code, signal) => void read.then(() => listener.exit({ code, signal, stderr })))

  return {
    modes: capabilities.modes,
    didResume: session.resume,
    write: (record) => child.stdin?.write(`${JSON.stringify(record)}\n`),
    stop: guard(launch.own, mark, rootOf(child)),
  }
}
