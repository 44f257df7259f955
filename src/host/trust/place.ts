import { dirname } from 'node:path'
import type { Environment } from '../system/environment'
import { realFolder } from '../system/files'
import { claimedCheckout, mainRootOf } from '../git/checkout'
import { findCheckout } from '../git/repository'

/** A folder, and those around it that Claude Code takes settings or trust from. All are real paths. */
export interface Place {
  folder: string
  /** The folder and its parents, nearest first. */
  upwards: string[]
  /** The root of its checkout and, for a linked worktree, of the main one. Any `.git` counts, as it does for Claude Code. */
  roots: string[]
  /** Whether git agrees that the first of `roots` is this folder's checkout. */
  isInRepository: boolean
  /** The folder under which Claude Code records trust. */
  project: string
}

const upwardsFrom = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [folder, ...upwardsFrom(dirname(folder))]

export async function placeOf(named: string, env: Environment): Promise<Place> {
  const folder = await realFolder(named)
  const checkout = await claimedCheckout(folder)
  const found = checkout && (await findCheckout(folder, env))
  const isInRepository = found !== undefined && 'root' in found && found.root === checkout?.root
  const roots = checkout ? [checkout.root, await realFolder(await mainRootOf(checkout))] : []
  return { folder, upwards: upwardsFrom(folder), roots, isInRepository, project: roots.at(-1) ?? folder }
}

/** The folders whose trust reaches this one: itself, and those above it in the same repository. */
export function coveringFolders({ folder, upwards, roots }: Place): string[] {
  return roots[0] ? [...upwards.slice(0, upwards.indexOf(roots[0])), ...roots] : [folder]
}
