import { readFileSync, statSync } from 'node:fs'
import type { FileBefore } from '../../core/log/diffs'
import { decodeText } from '../../core/records/line-splitter'
import { errorCode, whyFileFailed } from './file-errors'

const MAX_MIB = 4

/** Reads a file that someone else has named. It may be huge, or a pipe that would never end. */
export function readSmallFile(path: string): FileBefore {
  try {
    const stats = statSync(path)
    if (!stats.isFile()) return { unreadable: 'it is not an ordinary file' }
    if (stats.size > MAX_MIB * 1024 * 1024) return { unreadable: `it is larger than ${MAX_MIB} MiB` }
    return { text: decodeText(readFileSync(path)) }
  } catch (error) {
    return errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR'
      ? 'absent'
      : { unreadable: whyFileFailed(error) }
  }
}
