// Git LFS keeps a small pointer in git, and the content in a folder beside it.
import { copyFile, mkdir } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'
import { exists } from '../system/files'
import { rename } from '../system/rename'
import { lineOf, type Git } from './run-git'
import type { Vault } from './vault'

export interface Pointer {
  /** The SHA-256 of the content. */
  id: string
  bytes: number
}

const POINTER =
  /^version https:\/\/git-lfs\.github\.com\/spec\/v1\n(?:ext-.*\n)*oid sha256:([\da-f]{64})\nsize (\d+)\n$/
const POINTER_BYTES = { least: 120, most: 1024 }

export function pointerIn(content: Buffer): Pointer | undefined {
  const [, id, bytes] = POINTER.exec(content.toString('latin1', 0, POINTER_BYTES.most)) ?? []
  return id ? { id, bytes: Number(bytes) } : undefined
}

/** Those of the blobs, given with their sizes, that are pointers. */
export async function pointersAmong(vault: Vault, sizes: Map<string, number>): Promise<Map<string, Pointer>> {
  const small = [...sizes].filter(([, size]) => size >= POINTER_BYTES.least && size <= POINTER_BYTES.most)
  const pointers = new Map<string, Pointer>()
  for (const [oid, content] of await vault.contentsOf(small.map(([oid]) => oid))) {
    const pointer = pointerIn(content)
    if (pointer) pointers.set(oid, pointer)
  }
  return pointers
}

const lfsFile = (storage: string, id: string) => join(storage, 'objects', id.slice(0, 2), id.slice(2, 4), id)

/** Copies, into the user's own LFS folder, the content that any of these blobs point to and that only we have. */
export async function handOverLfs(vault: Vault, blobs: string[], git: Git): Promise<void> {
  if (!(await exists(vault.lfs))) return
  const setting = lineOf(await git(['config', '--default=lfs', 'lfs.storage']))
  const storage = resolve(vault.repository.commonFolder, setting)
  for (const { id } of (await pointersAmong(vault, await vault.sizesOf(blobs))).values()) {
    const [ours, theirs] = [lfsFile(vault.lfs, id), lfsFile(storage, id)]
    if ((await exists(theirs)) || !(await exists(ours))) continue
    await mkdir(dirname(theirs), { recursive: true })
    await copyFile(ours, `${theirs}.part`)
    await rename(`${theirs}.part`, theirs)
  }
}
