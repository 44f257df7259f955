import { conversationArguments } from '../../../core/launch/arguments'
import { spawnPiped } from '../../system/spawn-piped'
import { prepare } from './launch'
import type { Launcher } from './piped-process'

const STDERR_KEPT = 2_000

export const launchClaude: Launcher = async (launch, listener) => {
  const { options, mark, own } = launch
  const plan = await prepare(launch)
  const command = [plan.program, ...conversationArguments(plan)]
  let stderr = Buffer.alloc(0)
  const child = await spawnPiped(
    { command, folder: options.folder, env: plan.env, mark, own, takesInput: true },
    {
      stdout: listener.output,
      stderr: (bytes) => (stderr = Buffer.concat([stderr, bytes]).subarray(-STDERR_KEPT)),
      exit: (exit) => listener.exit({ ...exit, stderr: stderr.toString() }),
    },
  )
  return {
    ...child,
    modes: plan.capabilities.modes,
    version: plan.capabilities.version,
    didResume: plan.session.resume,
    write: (record) => child.write(`${JSON.stringify(record)}\n`),
  }
}
