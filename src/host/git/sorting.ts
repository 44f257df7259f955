// Decides what a checkpoint does with each path that may have changed.
import { createHash } from 'node:crypto'
import { accessSync, constants, type BigIntStats } from 'node:fs'
import { join, resolve } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import type { Step, Version } from '../../core/changes/files'
import { realFolder, textIn } from '../system/files'
import { EXECUTABLE, onDisk, PLAIN, SUBMODULE } from './listings'
import { headCommit } from './repository'
import { gitIn, lookingOnly } from './run-git'
import { statOf } from './seeding'
import type { Suspect } from './survey'
import type { Vault } from './vault'

export interface Limits {
  fileBytes: number
  roomBytes: number
}

export interface FoundFile extends Suspect {
  stats: BigIntStats
}

export interface Sorted {
  toHash: FoundFile[]
  /** Entries that need no content: deletions, submodules, and files that are not kept. */
  toSet: Step[]
  /** The size of each file that is not kept, by the id that stands in for its content. */
  unkept: Record<string, number>
  isOutOfRoom: boolean
}

/** Files are looked at without the thread pool, which is quicker. Other work gets a turn after this many. */
const FILES_AT_A_GO = 500

export const modeOf = ({ mode }: BigIntStats) => (mode & 0o100n ? EXECUTABLE : PLAIN)

/** Stands in for content that we do not read. Such an entry has no times, so every survey brings it up again. */
export function standIn({ repository }: Vault, stats: BigIntStats): Required<Version> {
  const stamp = `unkept ${stats.ino} ${stats.size} ${stats.mtimeNs} ${stats.ctimeNs}`
  const oid = createHash(repository.hash).update(stamp).digest('hex')
  return { mode: modeOf(stats), oid, unkeptBytes: Number(stats.size) }
}

function isReadable(file: Buffer): boolean {
  try {
    accessSync(file, constants.R_OK)
    return true
  } catch {
    return false
  }
}

/** What a repository inside this one is to git: its commit. One with none, or a worktree of this one, is nothing. */
async function innerRepository(vault: Vault, path: string): Promise<Version | undefined> {
  const { root, commonFolder } = vault.repository
  const marker = join(root, path, '.git')
  if (!statOf(marker)) return undefined
  const linked = /^gitdir: (.+)/.exec((await textIn(marker)) ?? '')?.[1]
  const gitFolder = await realFolder(linked ? resolve(root, path, linked) : marker)
  if (resolve(gitFolder, '..') === join(commonFolder, 'worktrees')) return undefined
  const oid = await headCommit(gitIn(root, lookingOnly(vault.env())), { GIT_DIR: gitFolder }).catch(() => undefined)
  return oid ? { mode: SUBMODULE, oid } : undefined
}

export async function sortSuspects(vault: Vault, suspects: Suspect[], limits: Limits): Promise<Sorted> {
  const { root } = vault.repository
  const sorted: Sorted = { toHash: [], toSet: [], unkept: {}, isOutOfRoom: false }
  const leaveUnkept = ({ path, before, stats }: FoundFile) => {
    const after = standIn(vault, stats)
    sorted.unkept[after.oid] = after.unkeptBytes
    if (after.oid !== before?.oid) sorted.toSet.push({ path, after })
  }

  const files: FoundFile[] = []
  for (const [count, suspect] of suspects.entries()) {
    if (count % FILES_AT_A_GO === FILES_AT_A_GO - 1) await setImmediate()
    const { path, before, isGone } = suspect
    const stats = isGone ? undefined : statOf(onDisk(root, path))
    if (stats?.isSymbolicLink()) sorted.toHash.push({ path, stats })
    else if (stats?.isFile()) {
      // A file that found no room stays as it is until it changes. Hashing it later would look like a change.
      const isStillUnkept = standIn(vault, stats).oid === before?.oid
      const canKeep = !isStillUnkept && stats.size <= limits.fileBytes && isReadable(onDisk(root, path))
      if (canKeep) files.push({ path, before, stats })
      else leaveUnkept({ path, before, stats })
    } else sorted.toSet.push({ path, after: stats?.isDirectory() ? await innerRepository(vault, path) : undefined })
  }

  let room = limits.roomBytes
  for (const file of files.sort((a, b) => Number(a.stats.size - b.stats.size))) {
    room -= Number(file.stats.size)
    if (room >= 0) sorted.toHash.push(file)
    else leaveUnkept(file)
  }
  return { ...sorted, isOutOfRoom: files.length > 0 && room < 0 }
}
