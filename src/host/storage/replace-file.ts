import { mkdir, open, rm, type FileHandle } from 'node:fs/promises'
import { dirname } from 'node:path'
import { rename } from '../system/rename'

let lastFlush: Promise<unknown> = Promise.resolve()

/**
 * Flushes one file at a time. On a busy disk a flush holds one of Node's four file threads for a second or more,
 * so four tabs saved at once would hold up every read, and with it every task on its way to the screen.
 */
function flush(file: FileHandle): Promise<void> {
  const flushed = lastFlush.then(() => file.sync())
  lastFlush = flushed.catch(() => {})
  return flushed
}

/**
 * Replaces a file whole or not at all. Not `write-file-atomic`: that takes a short write for a whole one,
 * so on a full disk it puts a cut file in the good one's place.
 */
export async function replaceFile(
  path: string,
  text: string,
  { draft = `${path}.draft`, mode = 0o600 } = {},
): Promise<void> {
  await mkdir(dirname(path), { recursive: true })
  try {
    const file = await open(draft, 'w', mode)
    await file
      .writeFile(text)
      .then(() => flush(file))
      .finally(() => file.close())
    await rename(draft, path)
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {})
    throw error
  }
}
