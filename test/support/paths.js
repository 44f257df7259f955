// Paths and temporary folders, as each system needs them.
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, parse, sep } from 'node:path'

export const isWindows = process.platform === 'win32'

/** As git, Git Bash and Claude Code's own records write a path. */
export const withSlashes = (path) => path.replaceAll(sep, '/')

/**
 * The usual folder is too long on macOS for the sockets below it. On Windows it lies in the user's home, whose
 * `.claude` an agent would read as a parent folder's.
 */
const PARENT = { darwin: '/tmp', win32: join(parse(tmpdir()).root, 'taskdeck-tests') }[process.platform] ?? tmpdir()

/** Gives its real path, which is what git and Claude Code report. */
export function makeTemporaryFolder(prefix) {
  mkdirSync(PARENT, { recursive: true })
  return realpathSync.native(mkdtempSync(join(PARENT, prefix)))
}

/** Windows holds a folder for a moment after the last process in it has ended. */
export const removeFolder = (path) => rmSync(path, { recursive: true, force: true, maxRetries: isWindows ? 15 : 5 })
