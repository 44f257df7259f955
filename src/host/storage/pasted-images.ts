// Claude Code's terminal takes an image only as a path, so one from another machine needs a file here.
import { randomUUID } from 'node:crypto'
import { mkdir, rm, writeFile } from 'node:fs/promises'
import { basename, join } from 'node:path'
import type { Image } from '../../core/conversation/input'

const folderOf = (dataFolder: string, agentId: string) => join(dataFolder, 'images', agentId)

/** Resolves to the file's path. */
export async function storePastedImage(dataFolder: string, agentId: string, image: Image): Promise<string> {
  const folder = folderOf(dataFolder, agentId)
  const path = join(folder, `${randomUUID()}.${basename(image.mediaType)}`)
  await mkdir(folder, { recursive: true })
  await writeFile(path, image.base64, { encoding: 'base64', mode: 0o600 })
  return path
}

export const removePastedImages = (dataFolder: string, agentId: string) =>
  rm(folderOf(dataFolder, agentId), { recursive: true, force: true })
