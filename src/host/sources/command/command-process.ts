import { environmentForAgents, TREE_VARIABLE, type Environment } from '../../system/environment'
import { errorCode, whyFileFailed } from '../../system/file-errors'
import { checkFolder } from '../../system/folders'
import type { Started } from '../../system/process-slot'
import { spawnPiped, type PipedLaunch, type PipeListener } from '../../system/spawn-piped'

/** For a program that the user asked for: what it would have in their terminal, and our mark. */
export async function environmentIn({
  folder,
  env,
  mark,
}: Pick<PipedLaunch, 'folder' | 'env' | 'mark'>): Promise<Environment> {
  await checkFolder(folder)
  return { ...environmentForAgents(env), PWD: folder, [TREE_VARIABLE]: mark }
}

/** Rejects, with the cause, if the program cannot start. */
export async function runCommand(launch: PipedLaunch, listener: PipeListener): Promise<Started> {
  const { command } = launch
  // Into a pipe, Python would hold its lines back until it has 8 KB of them.
  const env = { PYTHONUNBUFFERED: '1', ...(await environmentIn(launch)) }
  return spawnPiped({ ...launch, env }, listener).catch((error: unknown) => {
    const why = errorCode(error) === 'ENOENT' ? 'there is no such program' : whyFileFailed(error)
    throw new Error(`${[command].flat()[0]} cannot be run: ${why}.`)
  })
}
