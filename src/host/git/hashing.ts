// Puts changed files into our index. A few small ones are read first, so that the agent need not wait for git.
import { readFileSync } from 'node:fs'
import type { Step } from '../../core/changes/files'
import { asFields, onDisk } from './listings'
import { lineOf, type Git } from './run-git'
import { statOf } from './seeding'
import { modeOf, type FoundFile, type Sorted } from './sorting'
import type { Vault } from './vault'

const HELD_FILES = 64
const HELD_BYTES = 4 * 1024 * 1024

interface HeldFile extends FoundFile {
  content: Buffer
}

/** Undefined if there is too much to hold, or something other than a file that can be read. */
function hold(root: string, files: FoundFile[]): HeldFile[] | undefined {
  const bytes = files.reduce((sum, { stats }) => sum + Number(stats.size), 0)
  if (files.length > HELD_FILES || bytes > HELD_BYTES || !files.every(({ stats }) => stats.isFile())) return undefined
  try {
    return files.map((file) => ({ ...file, content: readFileSync(onDisk(root, file.path)) }))
  } catch {
    return undefined
  }
}

function isAsHeld(root: string, file: HeldFile): boolean {
  const now = statOf(onDisk(root, file.path))
  const isAlike = now?.ctimeNs === file.stats.ctimeNs && now.mode === file.stats.mode && now.size === file.stats.size
  // The clock that stamps files is coarse, so equal times prove nothing.
  return isAlike && hold(root, [file])?.[0]?.content.equals(file.content) === true
}

/** Hashes what was held in place of what is there now. */
async function storeHeld(git: Git, { path, stats, content }: HeldFile): Promise<Step> {
  const oid = lineOf(await git(['hash-object', '-w', '--stdin', `--path=${path}`], { input: content }))
  return { path, after: { mode: modeOf(stats), oid } }
}

async function addFiles(git: Git, files: FoundFile[]): Promise<void> {
  if (files.length === 0) return
  const input = asFields(files.map(({ path }) => path))
  await git(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], { input })
}

export async function updateIndex(vault: Vault, git: Git, { toHash, toSet }: Sorted, onCaptured: () => void) {
  const { root } = vault.repository
  const held = hold(root, toHash)
  if (held) onCaptured()
  await vault.setEntries(git, toSet)
  if (!held) return addFiles(git, toHash).then(onCaptured)

  const untouched = held.filter((file) => isAsHeld(root, file))
  const failure = await addFiles(git, untouched).catch((error: Error) => error)
  const overtaken = held.filter((file) => !untouched.includes(file) || !isAsHeld(root, file))
  // Git gives up on all if a file shrinks as it reads it, or becomes a folder.
  if (failure && !overtaken.some((file) => untouched.includes(file))) throw failure
  const steps: Step[] = []
  for (const file of failure ? held : overtaken) steps.push(await storeHeld(git, file))
  await vault.setEntries(git, steps)
}
