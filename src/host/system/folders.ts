import { access, constants, stat } from 'node:fs/promises'
import { homedir } from 'node:os'
import { resolve } from 'node:path'
import { badFolder } from '../../core/log/problems'
import { whyFileFailed } from './file-errors'
import { LaunchError } from './launch-error'

export const expandHome = (typed: string) => typed.replace(/^~(?=$|[\\/])/, () => homedir())

/** A folder as a person types it: `~` and relative paths start at home. */
export function expandFolder(typed: string): string {
  return resolve(homedir(), expandHome(typed))
}

/** Throws a `LaunchError` unless an agent can be started there. */
export async function checkFolder(folder: string): Promise<void> {
  try {
    if (!(await stat(folder)).isDirectory()) throw new Error('it is a file, not a folder')
    await access(folder, constants.X_OK)
  } catch (error) {
    throw new LaunchError(badFolder(`An agent cannot start in ${folder}: ${whyFileFailed(error)}.`))
  }
}
