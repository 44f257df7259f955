import { once } from 'node:events'
import { access } from 'node:fs/promises'
import nativePaths, { posix } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import spawn from 'cross-spawn'
import type { FilePlace } from '../../core/protocol/bridge'
import { environmentForAgents, TREE_VARIABLE, type Environment } from '../../host/system/environment'
import { whyFileFailed } from '../../host/system/file-errors'
import { forgetLoginShell, usersEnvironment } from '../../host/system/login-shell'
import { withoutOwnDescriptors } from '../own-descriptors'
import { argumentsFar, argumentsHere, findEditor } from './editor-command'

/** An editor that still runs after this long has opened, and how it ends is its own business. */
const START_MS = 5_000

/** The place comes from a host, which may be another machine's. */
function fileAt({ machine, root, path }: FilePlace): string {
  const paths = machine ? posix : nativePaths
  if (!paths.isAbsolute(root)) throw new Error(`${path} cannot be opened: its folder is not known.`)
  return paths.resolve(root, path)
}

async function start(program: string, args: string[], env: Environment): Promise<void> {
  // The agent's folder may not be trusted, and some programs read the folder that they start in.
  const cwd = nativePaths.parse(process.execPath).root
  const child = withoutOwnDescriptors((blanks) =>
    spawn(program, args, { cwd, env, detached: true, stdio: ['ignore', 'ignore', 'ignore', ...blanks] }),
  )
  child.unref()
  await Promise.race([once(child, 'exit'), delay(START_MS, undefined, { ref: false })])
  const ending = child.signalCode ?? (child.exitCode && `status ${child.exitCode}`)
  if (ending) throw new Error(`The editor ${program} ended with ${ending}.`)
}

/** Rejects with the reason. No shell sees the path, and the system is never asked to open it, which could run it. */
export async function openInEditor(place: FilePlace, setting: string, appEnv: Environment): Promise<void> {
  const { machine } = place
  const file = fileAt(place)
  const line = place.line || 1
  if (!machine)
    await access(file).catch((error) => Promise.reject(new Error(`${file} cannot be opened: ${whyFileFailed(error)}.`)))

  // Without the mark, the editor outlives an agent that this window was started from.
  const own = { ...environmentForAgents(appEnv), [TREE_VARIABLE]: undefined }
  const env = await usersEnvironment(own)
  const editor = await findEditor(setting, env).catch((error) => {
    forgetLoginShell()
    throw error
  })
  await start(
    editor.program,
    machine ? argumentsFar(editor, machine, file, line) : argumentsHere(editor, file, line),
    env,
  )
}
