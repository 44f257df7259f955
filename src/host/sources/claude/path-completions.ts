// The paths that `@` offers in a prompt.
import { readdir } from 'node:fs/promises'
import { homedir } from 'node:os'
import { posix, resolve } from 'node:path'
import type { ClaudeAgent } from './claude-source'
import type { Environment } from '../../system/environment'
import { findTranscript, lastFolderIn } from '../../claude/projects'
import { readWithGit } from '../../git/run-git'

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

async function inTypedFolder(folder: string, typed: string): Promise<string[]> {
  const parent = typed.slice(0, typed.lastIndexOf('/') + 1)
  const start = typed.slice(parent.length).toLowerCase()
  const path = parent.startsWith('~/') ? resolve(homedir(), parent.slice(2)) : resolve(folder, parent)
  return (await readdir(path, { withFileTypes: true }).catch(() => []))
    .filter(({ name }) => name.toLowerCase().startsWith(start) && (start !== '' || !name.startsWith('.')))
    .map((entry) => `${parent}${entry.name}${entry.isDirectory() ? '/' : ''}`)
    .sort()
}

async function anywhereInProject(folder: string, typed: string, env: Environment): Promise<string[]> {
  if (typed === '' || typed.endsWith('/')) return []
  const wanted = typed.toLowerCase()
  const rank = (path: string) => (posix.basename(path).toLowerCase().startsWith(wanted) ? 0 : 1)
  return (await projectFiles(folder, env))
    .filter((path) => path.toLowerCase().includes(wanted))
    .sort((a, b) => rank(a) - rank(b) || a.length - b.length)
}

/** The one from which Claude Code will read a mention. */
async function folderOf({ claudeFolder, session, workFolder, info, setup: { tab } }: ClaudeAgent): Promise<string> {
  const start = tab.worktreeFolder ?? tab.options.folder
  if (!info.isConnected) return start
  const transcript = await findTranscript(claudeFolder, session.id, start)
  return (transcript && (await lastFolderIn(transcript))) || workFolder
}

/** Those that begin with what was typed, then the repository's files that hold it. Folders end in a slash. */
export async function completePath(agent: ClaudeAgent, typed: string): Promise<string[]> {
  const [folder, env] = [await folderOf(agent), agent.environment]
  const found = await Promise.all([inTypedFolder(folder, typed), anywhereInProject(folder, typed, env)])
  // A mention has no way to write these: `#` begins a range of lines.
  return [...new Set(found.flat())].filter((path) => !/["#\p{Cc}]/u.test(path)).slice(0, MAX_OFFERED)
}
