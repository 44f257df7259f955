// All combining of changes is this: a three-way merge of one file.
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { isSameVersion, type Version } from '../../core/changes/files'
import { exists } from '../system/files'
import { pointerIn } from './lfs'
import { hasContent, isRegular } from './listings'
import { GitError, lineOf } from './run-git'
import type { Vault } from './vault'

export const CONFLICT = 'conflict'
type Side = Version | undefined

/** `git merge-file` exits with the number of conflicts, up to this. */
const MOST_CONFLICTS = 127
/** Git takes a file for binary if it finds a NUL this near its start. */
const SNIFFED_BYTES = 8000
const REMEMBERED_MERGES = 5000

const isText = (content: Buffer) => !content.subarray(0, SNIFFED_BYTES).includes(0) && !pointerIn(content)

/** The side that differs from the base, unless both do in different ways. */
function changedSide<Value>(base: Value, ours: Value, theirs: Value): Value | undefined {
  if (ours === base) return theirs
  return theirs === base || theirs === ours ? ours : undefined
}

export class Merger {
  /** A task in progress is joined anew at every look, mostly from the same versions. */
  readonly #results = new Map<string, string>()

  constructor(private readonly vault: Vault) {}

  /** Makes, in `ours`, the change from `base` to `theirs`. */
  async merge(base: Side, ours: Side, theirs: Side): Promise<Side | typeof CONFLICT> {
    if (isSameVersion(base, ours)) return theirs
    if (isSameVersion(base, theirs) || isSameVersion(ours, theirs)) return ours
    if (!base || !ours || !theirs || ![base, ours, theirs].every(isRegular)) return CONFLICT

    const mode = changedSide(base.mode, ours.mode, theirs.mode)
    if (!mode) return CONFLICT
    const oid = changedSide(base.oid, ours.oid, theirs.oid)
    if (oid) return { ...(oid === ours.oid ? ours : theirs), mode }
    if (![base, ours, theirs].every(hasContent)) return CONFLICT
    const merged = await this.#remembered([ours.oid, base.oid, theirs.oid])
    return merged === CONFLICT ? CONFLICT : { mode, oid: merged }
  }

  async #remembered(oids: string[]): Promise<string> {
    const known = this.#results.get(oids.join())
    if (known === CONFLICT) return known
    if (known && (await exists(join(this.vault.merged, known.slice(0, 2), known.slice(2))))) return known
    if (this.#results.size >= REMEMBERED_MERGES) this.#results.clear()
    const result = await this.#mergeLines(oids)
    this.#results.set(oids.join(), result)
    return result
  }

  async #mergeLines(oids: string[]): Promise<string> {
    const { vault } = this
    const contents = await vault.contentsOf(oids)
    if (contents.size < oids.length || ![...contents.values()].every(isText)) return CONFLICT
    return vault.withScratch(async (scratch) => {
      await Promise.all([...contents].map(([oid, content]) => writeFile(join(scratch, oid), content)))
      const files = oids.map((oid) => join(scratch, oid))
      const input = await vault.alone(['merge-file', '--stdout', '--quiet', ...files]).catch((error: unknown) => {
        if (!(error instanceof GitError && error.status && error.status <= MOST_CONFLICTS)) throw error
      })
      if (!input) return CONFLICT
      const variables = { GIT_OBJECT_DIRECTORY: vault.merged }
      return lineOf(await vault.alone(['hash-object', '-w', '--no-filters', '--stdin'], { input, variables }))
    })
  }
}
