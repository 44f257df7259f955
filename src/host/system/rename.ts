import type { PathLike } from 'node:fs'
import { rename as renameOnce } from 'node:fs/promises'
import { setTimeout as delay } from 'node:timers/promises'
import { errorCode } from './file-errors'

const IN_USE: unknown[] = ['EPERM', 'EACCES', 'EBUSY']
const PAUSES_MS = [5, 10, 25, 50, 100, 200, 400, 800, 1_500]

/** Windows refuses while another process has either file open, as a reader or a virus scanner does for a moment. */
export async function rename(from: PathLike, to: PathLike, platform = process.platform): Promise<void> {
  for (const pause of platform === 'win32' ? PAUSES_MS : []) {
    try {
      return await renameOnce(from, to)
    } catch (error) {
      if (!IN_USE.includes(errorCode(error))) throw error
    }
    await delay(pause)
  }
  await renameOnce(from, to)
}
