// The paths that `@` offers in a prompt.
import { readdir } from 'node:fs/promises'
import { posix, resolve } from 'node:path'
import { holdsText } from '../../../core/text'
import { readWithGit } from '../../git/run-git'
import type { Environment } from '../../system/environment'
import { expandHome } from '../../system/folders'

const MAX_OFFERED = 50
/** About as long as it takes to type a name. */
const LISTING_KEPT_MS = 5_000

let listing: { folder: string; at: number; paths: Promise<string[]> } | undefined

function projectFiles(folder: string, env: Environment): Promise<string[]> {
  if (listing?.folder === folder && Date.now() - listing.at < LISTING_KEPT_MS) return listing.paths
  const listed = readWithGit(folder, ['ls-files', '-z', '-co', '--exclude-standard'], env)
  const paths = listed.then((output) => output?.split('\0') ?? [])
  listing = { folder, at: Date.now(), paths }
  return paths
}

const begins = (name: string, typed: string) => name.toLowerCase().startsWith(typed.toLowerCase())

/** The paths that begin with what was typed, then the repository's files that hold it. Folders end in a slash. */
export async function completePath(folder: string, typed: string, env: Environment): Promise<string[]> {
  const parent = typed.slice(0, typed.lastIndexOf('/') + 1)
  const start = typed.slice(parent.length)
  const [entries, files] = await Promise.all([
    readdir(resolve(folder, expandHome(parent)), { withFileTypes: true }).catch(() => []),
    start === '' ? [] : projectFiles(folder, env),
  ])
  const inParent = entries
    .filter(({ name }) => (start === '' ? !name.startsWith('.') : begins(name, start)))
    .map((entry) => `${parent}${entry.name}${entry.isDirectory() ? '/' : ''}`)
    .sort()
  const rank = (path: string) => (begins(posix.basename(path), typed) ? 0 : 1)
  const elsewhere = files
    .filter((path) => holdsText(path, typed))
    .sort((a, b) => rank(a) - rank(b) || a.length - b.length)
  return [...new Set([...inParent, ...elsewhere])].slice(0, MAX_OFFERED)
}
