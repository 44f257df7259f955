// Our index starts as a copy of the user's, so that only files which differ from theirs are ever hashed.
import { createHash } from 'node:crypto'
import { lstatSync } from 'node:fs'
import { copyFile, readFile, rm, stat, utimes } from 'node:fs/promises'
import { join } from 'node:path'
import { rename } from '../system/rename'
import { asFields, onDisk, rowsOf, SUBMODULE } from './listings'
import type { Git } from './run-git'
import type { Vault } from './vault'

export const usersIndex = ({ repository }: Vault) => join(repository.gitFolder, 'index')

/** Undefined for whatever cannot be looked at, such as a path below a file. */
export function statOf(file: Buffer | string) {
  try {
    return lstatSync(file, { bigint: true, throwIfNoEntry: false })
  } catch {
    return undefined
  }
}

/** Git tells by an index's own time which entries it must not take on trust, so the copy has that time too. */
export async function copyIndex(from: string, to: string): Promise<boolean> {
  const stats = await stat(from).catch(() => undefined)
  if (!stats) return false
  await copyFile(from, to)
  await utimes(to, stats.atime, Math.floor(stats.mtimeMs / 1000))
  return true
}

export function seedIndex(vault: Vault, signal?: AbortSignal): Promise<void> {
  return vault.withScratch(async (scratch) => {
    await rm(vault.index, { force: true })
    const index = join(scratch, 'index')
    const git = vault.onFiles(index, signal)
    if (!(await copyIndex(usersIndex(vault), index))) await git(['read-tree', '--empty'])

    // The user may have told git to overlook some files. Only those that a sparse checkout leaves out stay so.
    const rows = rowsOf(await git(['ls-files', '-z', '--stage', '-v']))
    const tagged = (tags: RegExp) => rows.filter(({ words }) => tags.test(words[0]!)).map(({ path }) => path)
    const present = tagged(/s/i).filter((path) => statOf(onDisk(vault.repository.root, path)))
    const update = (flag: string, paths: string[]) =>
      git(['update-index', '--force-write-index', flag, '-z', '--stdin'], { input: asFields(paths) })
    await update('--no-assume-unchanged', tagged(/[hs]/))
    if (present.length > 0) await update('--no-skip-worktree', present)
    await rename(index, vault.index)
  })
}

/** An index ends with its checksum, which git does not check: it would read half of one as a whole. */
export async function dropIndexIfDamaged({ index, repository }: Vault): Promise<void> {
  const content = await readFile(index).catch(() => Buffer.of())
  const length = createHash(repository.hash).digest().length
  const checksum = createHash(repository.hash).update(content.subarray(0, -length)).digest()
  if (!checksum.equals(content.subarray(-length))) await rm(index, { force: true })
}

/** Has files hashed again whose blobs we had borrowed, and which the user's `git gc` has since removed. */
export async function forgetLostBlobs(vault: Vault, git: Git): Promise<void> {
  const entries = rowsOf(await git(['ls-files', '-z', '--stage', '-t']))
    .filter(({ words: [tag, mode] }) => tag === 'H' && mode !== SUBMODULE)
    .map(({ path, words: [, mode, oid] }) => ({ path, after: { mode: mode!, oid: oid! } }))
  const found = await vault.sizesOf(entries.map(({ after }) => after.oid))
  // An entry that is set anew has no times, so its file counts as changed.
  await vault.setEntries(
    git,
    entries.filter(({ after }) => !found.has(after.oid)),
  )
}
