// The states of an agent's folder, as git trees in an index and an object store of our own.
import { rmSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { relative, sep } from 'node:path'
import { z } from 'zod'
import { versionSchema, type Step, type Version } from '../../core/changes/step-schema'
import type { Environment } from '../system/environment'
import { realFolder } from '../system/files'
import { updateIndex } from './hashing'
import { hasContent, stepsOf } from './listings'
import { ObjectStore } from './objects'
import { Pruner } from './pruning'
import { gitOn, headCommit, type Repository } from './repository'
import { undefinedIfNo } from './run-git'
import { dropIndexIfDamaged } from './seeding'
import { sortSuspects, type Limits, type Sorted } from './sorting'
import { Survey } from './survey'
import { Vault } from './vault'

export const checkpointSchema = z.object({
  tree: versionSchema.shape.oid,
  /** The commit that `HEAD` was at. */
  head: versionSchema.shape.oid.optional(),
  /** The size of each file that was not kept, by the id that stands in for its content in the tree. */
  unkept: z.record(z.string(), z.number()),
  /** The limit that it was taken under. A larger file that git had already is in the tree, but is not kept either. */
  fileBytes: z.number(),
})
export type Checkpoint = z.infer<typeof checkpointSchema>

type FileState = Omit<Checkpoint, 'head'>

/** Lets a commit of the user's repository be compared as a checkpoint is. */
export const atCommit = (commit: string, fileBytes = Infinity): FileState => ({ tree: commit, unkept: {}, fileBytes })

/** Calls of `take`, `stepsBetween` and `keepOnly` must not overlap. */
export class CheckpointStore {
  readonly objects: ObjectStore
  readonly vault: Vault
  readonly #survey: Survey
  readonly #pruner: Pruner
  #leftOut?: string[]
  #checked?: Promise<void>

  /** `dataFolder` is left out of every checkpoint, should it lie inside the repository. */
  constructor(
    folder: string,
    readonly repository: Repository,
    env: () => Environment,
    private readonly dataFolder = folder,
  ) {
    this.vault = new Vault(folder, repository, env)
    this.objects = new ObjectStore(this.vault)
    this.#survey = new Survey(this.vault)
    this.#pruner = new Pruner(this.vault)
  }

  /** `onCaptured` is called as soon as later edits can no longer get in. */
  async take(limits: Limits, onCaptured: () => void = () => {}, signal?: AbortSignal): Promise<Checkpoint> {
    const { vault } = this
    await this.#ready()
    const sorting = this.#sort(limits, signal).catch(async () => {
      signal?.throwIfAborted()
      // Our index may be damaged. If the fault lies elsewhere, it shows again.
      await rm(vault.index, { force: true })
      return this.#sort(limits, signal)
    })
    const [sorted, head] = await Promise.all([
      sorting,
      headCommit(gitOn(this.repository, vault.env())).catch((error: Error) =>
        sorting.then(() => Promise.reject(error)),
      ),
    ])
    await updateIndex(vault, vault.onFiles(vault.index, signal), sorted, onCaptured)
    this.#survey.settle()
    const fileBytes = Math.min(limits.fileBytes, Number.MAX_SAFE_INTEGER)
    return { tree: await vault.writeTree(signal), head, unkept: sorted.unkept, fileBytes }
  }

  /** Clears up after a git, or a machine, that was killed. Nothing else can be using our index. */
  async #ready(): Promise<void> {
    await this.vault.open()
    rmSync(`${this.vault.index}.lock`, { force: true })
    await (this.#checked ??= dropIndexIfDamaged(this.vault))
  }

  async #sort(limits: Limits, signal?: AbortSignal): Promise<Sorted> {
    const { vault } = this
    this.#leftOut ??= (await Promise.all([vault.folder, this.dataFolder].map(realFolder))).map(
      (folder) => `${relative(this.repository.root, folder).replaceAll(sep, '/')}/`,
    )
    const isOurs = (path: string) => this.#leftOut?.some((folder) => `${path}/`.startsWith(folder))
    const suspects = async () => (await this.#survey.suspects(signal)).filter(({ path }) => !isOurs(path))
    const all = await suspects()
    const sorted = await sortSuspects(vault, all, limits)
    if (!sorted.isOutOfRoom) return sorted

    // Files that were only touched, as all are in a copied repository, need no room. Git tells which without storing any.
    const git = vault.onFiles(vault.index, signal)
    await vault.setEntries(git, (await sortSuspects(vault, all, { ...limits, roomBytes: Infinity })).toSet)
    await git(['update-index', '-q', '--unmerged', '--ignore-submodules', '--refresh']).catch(undefinedIfNo)
    return sortSuspects(vault, await suspects(), limits)
  }

  async stepsBetween(from: FileState, to: FileState): Promise<Step[]> {
    if (from.tree === to.tree) return []
    const args = ['diff-tree', '-r', '-z', '--raw', '--no-renames', '--ignore-submodules=none', from.tree, to.tree]
    const steps = stepsOf(await this.vault.git(args))
    const versions = steps.flatMap(({ before, after }) => [before, after]).filter(hasContent)
    const sizes = await this.vault.sizesOf(versions.map(({ oid }) => oid))
    return steps.map(({ path, before, after }) => ({
      path,
      before: asKept(before, from, sizes),
      after: asKept(after, to, sizes),
    }))
  }

  /** Makes these versions our own, deletes all that neither they nor `last` need, and gives the bytes that are left. */
  async keepOnly(versions: Version[], last: Checkpoint | undefined): Promise<number> {
    await this.#ready()
    return this.#pruner.keepOnly(versions, last?.tree)
  }
}

/** Marks a version of a checkpoint's tree if its content is too large, or has been lost. */
export function asKept(version: Version | undefined, checkpoint: FileState, sizes: Map<string, number>) {
  if (!hasContent(version)) return version
  const size = sizes.get(version.oid)
  if (size !== undefined && size <= checkpoint.fileBytes) return version
  return { ...version, unkeptBytes: size ?? checkpoint.unkept[version.oid] ?? 0 }
}
