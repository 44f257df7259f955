import type * as childProcess from 'node:child_process'
import { createRequire } from 'node:module'
import { join, parse } from 'node:path'
import type { Readable } from 'node:stream'
import { text } from 'node:stream/consumers'
import { environmentForAgents, TREE_VARIABLE, type Environment } from '../host/system/environment'
import { withoutOwnDescriptors } from './own-descriptors'

/** Under a steady stream, V8 doubles its room for new objects again and again, though little in it is alive. */
export const SMALL_NURSERY = '--max-semi-space-size=4'

export interface StartedHost {
  /** Resolves when the host has exited, to why it could not start. That is empty if another host was quicker. */
  exited: Promise<string>
  /** Lets this process end without the host. */
  letGo(): void
}

/** Windows does not hand a process over to another parent, so nothing would be gained there. */
export const withoutParent = (command: string[], platform = process.platform) =>
  platform === 'win32' ? command : ['/bin/sh', '-c', '"$@" &', 'sh', ...command]

/**
 * The client may be inside an agent, whose end takes along its process group, its descendants and all that bears its mark.
 * So the host gets a session of its own, no mark, and a parent that exits at once.
 */
export function startHost(appFolder: string, dataFolder: string, clientEnv: Environment): StartedHost {
  // Loaded late: a command that finds the host running must be quick.
  const { spawn } = createRequire(process.execPath)('node:child_process') as typeof childProcess
  const host = [process.execPath, SMALL_NURSERY, join(appFolder, 'out', 'main', 'host.cjs'), dataFolder]
  const [program = '', ...args] = withoutParent(host)
  const env = { ...environmentForAgents(clientEnv), [TREE_VARIABLE]: undefined, ELECTRON_RUN_AS_NODE: '1' }
  const child = withoutOwnDescriptors((blanks) =>
    spawn(program, args, {
      env,
      cwd: parse(process.execPath).root,
      detached: true,
      windowsHide: true,
      stdio: ['ignore', 'ignore', 'pipe', ...blanks],
    }),
  ) as childProcess.ChildProcessByStdio<null, null, Readable>
  child.unref()
  const failed = new Promise<string>((resolve) => child.on('error', ({ message }) => resolve(message)))
  const exited = Promise.race([failed, text(child.stderr).catch(() => '')])
  return { exited, letGo: () => child.stderr.destroy() }
}
