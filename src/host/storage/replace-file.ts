import { mkdir, open, rename, rm } from 'node:fs/promises'
import { dirname } from 'node:path'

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
      .then(() => file.sync())
      .finally(() => file.close())
    await rename(draft, path)
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {})
    throw error
  }
}
