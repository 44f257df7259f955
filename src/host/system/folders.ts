import { access, constants, readdir, stat } from 'node:fs/promises'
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

const MAX_COMPLETIONS = 50

/** The folders whose path begins with what was typed, written the same way. */
export async function completeFolder(typed: string): Promise<string[]> {
  const parent = typed === '~' ? '~/' : typed.replace(/[^\\/]*$/, '')
  const start = typed.slice(parent.length).toLowerCase()
  const entries = await readdir(expandFolder(parent), { withFileTypes: true }).catch(() => [])
  const isOffered = (name: string) => (start === '' ? !name.startsWith('.') : name.toLowerCase().startsWith(start))
  return entries
    .flatMap((entry) => (!entry.isFile() && isOffered(entry.name) ? parent + entry.name : []))
    .sort()
    .slice(0, MAX_COMPLETIONS)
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
