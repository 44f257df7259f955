// Keeps an agent's folder of checkpoints to what is still needed. Our objects are all loose: each is one file.
import { lstat, readdir, rm } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import type { Version } from '../../core/changes/files'
import { exists, mapInBatches, namesIn } from '../system/files'
import { pointersAmong } from './lfs'
import { hasContent } from './listings'
import type { Vault } from './vault'

/** A reader may be using a merged blob or a scratch folder. None does after this long. */
const UNUSED_MS = 24 * 60 * 60 * 1000
const BLOCK_BYTES = 512

async function filesIn(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true }).catch(() => [])
  return entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name))
}

const oidOf = (file: string) => basename(dirname(file)) + basename(file)
const remove = (paths: string[]) => mapInBatches(paths, (path) => rm(path, { recursive: true, force: true }))

async function bytesOf(file: string): Promise<number> {
  const stats = await lstat(file).catch(() => undefined)
  return stats ? Math.max(stats.size, stats.blocks * BLOCK_BYTES) : 0
}

export class Pruner {
  /** An object's file never changes, so each is measured once. */
  #bytes = new Map<string, number>()

  constructor(private readonly vault: Vault) {}

  async keepOnly(versions: Version[], lastTree: string | undefined): Promise<number> {
    const { vault } = this
    const wanted = new Set(versions.filter(hasContent).map(({ oid }) => oid))
    const trees = new Set([lastTree, await this.#treeOfIndex()].filter((tree) => tree !== undefined))

    const owned = new Set((await filesIn(vault.objects)).map(oidOf))
    const borrowed = await vault.sizesOf([...wanted].filter((oid) => !owned.has(oid)))
    await vault.copyObjects([...borrowed.keys()], vault.alone)

    const needed = new Set([...wanted, ...trees])
    for (const tree of [...trees].filter((tree) => owned.has(tree))) {
      const listing = String(await vault.alone(['ls-tree', '-r', '-t', tree]))
      for (const [, oid] of listing.matchAll(/^\d+ \w+ (\w+)/gm)) if (owned.has(oid!)) needed.add(oid!)
    }
    const files = await filesIn(vault.objects)
    await remove(files.filter((file) => !needed.has(oidOf(file))))
    const kept = files.filter((file) => needed.has(oidOf(file)))

    const lasting = [...kept, ...(await this.#pruneLfs(kept.map(oidOf)))]
    const measure = async (file: string) => [file, this.#bytes.get(file) ?? (await bytesOf(file))] as const
    this.#bytes = new Map(await mapInBatches(lasting, measure))
    const others = await mapInBatches([vault.index, ...(await this.#pruneUnused())], bytesOf)
    return [...this.#bytes.values(), ...others].reduce((sum, bytes) => sum + bytes, 0)
  }

  /** An index that gives no tree is dropped, since we cannot tell what it needs. The next checkpoint makes another. */
  async #treeOfIndex(): Promise<string | undefined> {
    const { vault } = this
    if (!(await exists(vault.index))) return undefined
    return vault.writeTree().catch(() => rm(vault.index, { force: true }).then(() => undefined))
  }

  /** Gives the files that are left. */
  async #pruneLfs(oids: string[]): Promise<string[]> {
    const files = await filesIn(this.vault.lfs)
    if (files.length === 0) return []
    const pointers = await pointersAmong(this.vault, await this.vault.sizesOf(oids))
    const needed = new Set([...pointers.values()].map(({ id }) => id))
    await remove(files.filter((file) => !needed.has(basename(file))))
    return files.filter((file) => needed.has(basename(file)))
  }

  /** Gives the merged blobs that are left. */
  async #pruneUnused(): Promise<string[]> {
    const { merged, scratch } = this.vault
    const blobs = await filesIn(merged)
    const folders = (await namesIn(scratch)).map((name) => join(scratch, name))
    await mapInBatches([...blobs, ...folders], async (path) => {
      const stats = await lstat(path).catch(() => undefined)
      if (stats && Date.now() - stats.mtimeMs > UNUSED_MS) await remove([path])
    })
    return blobs
  }
}
