// Writes versions into the user's folder, all or none. Everything is made ready first, and then only renamed.
import { readdirSync } from 'node:fs'
import { chmod, mkdir, mkdtemp, rm, rmdir, writeFile } from 'node:fs/promises'
import { join, posix } from 'node:path'
import { reversed, type Step } from '../../core/changes/files'
import { whyFileFailed } from '../system/file-errors'
import { rename } from '../system/rename'
import { asFields, EXECUTABLE, fieldsOf, foldersOf, isRegular, onDisk } from './listings'
import { undefinedIfNo } from './run-git'
import { statOf } from './seeding'
import type { Vault } from './vault'

/** Tells whether a step would write over, or through, something that the steps do not remove. */
export function isInTheWay(root: string, steps: Step[]): (step: Step) => boolean {
  const removed = new Set(steps.filter(({ after }) => !after).map(({ path }) => path))
  const holdsSomething = (path: string): boolean => {
    const stats = statOf(onDisk(root, path))
    if (!stats?.isDirectory()) return stats !== undefined && !removed.has(path)
    return readdirSync(onDisk(root, path)).some((name) => holdsSomething(`${path}/${name}`))
  }
  return ({ path, before }) => {
    if (before) return false
    const notFolder = foldersOf(path).find((folder) => !statOf(onDisk(root, folder))?.isDirectory())
    return holdsSomething(notFolder ?? path)
  }
}

function checkUnchanged(vault: Vault, steps: Step[]): Promise<void> {
  return vault.withScratch(async (scratch) => {
    const git = vault.onFiles(join(scratch, 'index'))
    // These entries have no times, so git compares contents.
    await vault.setEntries(git, steps.map(reversed))
    await git(['update-index', '-q', '--refresh']).catch(undefinedIfNo)
    const [changed] = fieldsOf(await git(['diff-files', '-z', '--name-only']))
    const path = changed ?? steps.find(isInTheWay(vault.repository.root, steps))?.path
    if (path) throw new Error(`${path} has changed in the meantime, so no file was written.`)
  })
}

/** Has git write the new versions below `folder`, through the user's filters and with their line endings. */
function checkOut(vault: Vault, tree: string, steps: Step[], folder: string): Promise<void> {
  return vault.withScratch(async (scratch) => {
    const git = vault.onFiles(join(scratch, 'index'))
    await git(['read-tree', '--no-sparse-checkout', tree])
    await vault.setEntries(git, steps)
    await mkdir(folder)
    // Git goes by the attributes in the index where the folder has none, and those are the ones that will hold.
    const changesAttributes = steps.some(({ path }) => posix.basename(path) === '.gitattributes')
    const args = ['checkout-index', '-z', '--stdin']
    const input = asFields(steps.filter(({ after }) => after).map(({ path }) => path))
    if (changesAttributes) await git(['-C', folder, ...args], { input, variables: { GIT_WORK_TREE: folder } })
    else await git([...args, `--prefix=${folder}/`], { input })
  })
}

/** Git knows only whether a file is executable. A file that was private stays so. */
async function keepPermissions(old: Buffer, fresh: Buffer, { before, after }: Step): Promise<void> {
  const stats = statOf(old)
  if (!stats?.isFile() || !after || !isRegular(after)) return
  const bits = Number(stats.mode) & 0o777
  const withMode = after.mode === EXECUTABLE ? bits | ((bits & 0o444) >> 2) : bits & 0o666
  await chmod(fresh, after.mode === before?.mode ? bits : withMode)
}

/** The old files go into `aside`. After each act, the way to take it back is added to `wayBack`. */
async function swap(root: string, steps: Step[], fresh: string, aside: string, wayBack: (() => Promise<void>)[]) {
  const move = async (from: Buffer, to: Buffer) => {
    await rename(from, to)
    wayBack.push(() => rename(to, from))
  }
  // Deletions come first, since a file may take a folder's place, or a folder a file's.
  const ordered = [...steps.filter(({ after }) => !after), ...steps.filter(({ after }) => after)]
  for (const [count, step] of ordered.entries()) {
    const file = onDisk(root, step.path)
    try {
      await keepPermissions(file, onDisk(fresh, step.path), step)
      if (statOf(file)) await move(file, onDisk(aside, `${count}-${posix.basename(step.path).slice(0, 50)}`))
      if (!step.after) continue
      for (const folder of foldersOf(step.path).map((path) => onDisk(root, path))) {
        if (statOf(folder)) continue
        await mkdir(folder)
        wayBack.push(() => rmdir(folder))
      }
      await move(onDisk(fresh, step.path), file)
    } catch (cause) {
      throw new Error(`${step.path} cannot be written: ${whyFileFailed(cause)}.`, { cause })
    }
  }
}

async function removeEmptied({ repository: { root, folder } }: Vault, steps: Step[]): Promise<void> {
  const folders = new Set(steps.filter(({ after }) => !after).flatMap(({ path }) => foldersOf(path)))
  for (const path of [...folders].sort().reverse()) {
    // The agent's own folder stays, or it would have nowhere to run. One that is not empty refuses.
    if (join(root, path) !== folder) await rmdir(onDisk(root, path)).catch(() => {})
  }
}

export async function replaceFiles(vault: Vault, tree: string, steps: Step[]): Promise<void> {
  const { root } = vault.repository
  // Inside the user's folder, because a rename cannot cross from one disk to another.
  const aside = await mkdtemp(join(root, '.taskdeck-undo-')).catch((cause: unknown) => {
    throw new Error(`No file can be written in ${root}: ${whyFileFailed(cause)}.`, { cause })
  })
  const clear = () => rm(aside, { recursive: true, force: true })
  const wayBack: (() => Promise<void>)[] = []
  try {
    await writeFile(join(aside, '.gitignore'), '*\n')
    await checkOut(vault, tree, steps, join(aside, 'new'))
    await checkUnchanged(vault, steps)
    await swap(root, steps, join(aside, 'new'), aside, wayBack)
  } catch (cause) {
    let isWhole = true
    for (const act of wayBack.reverse()) await act().catch(() => (isWhole = false))
    if (!isWhole) throw new Error(`${whyFileFailed(cause)} Some files were left in ${aside}.`, { cause })
    await clear()
    throw cause
  }
  await clear()
  await removeEmptied(vault, steps)
}
