import type { Stats } from 'node:fs'

/** File times move in steps: a few milliseconds on Windows and on Linux before 6.13, a second on HFS+, two on FAT. */
const TIME_STEP_MS = 2_000

/** What `stat` says of a file, kept so that an unchanged file need not be read again. */
export interface Stamp {
  text: string
  /** The file had only just changed, so a second write of the same size may leave `text` as it is. */
  isFresh: boolean
}

/** Take the stamp before reading the file, so that a write in between shows at the next look. */
export function stampOf({ ino, size, mtimeMs, ctimeMs }: Stats): Stamp {
  return { text: [ino, size, mtimeMs, ctimeMs].join(), isFresh: Date.now() - Math.max(mtimeMs, ctimeMs) < TIME_STEP_MS }
}

/** Whether the file is certain to hold what was read after `before` was taken. */
export const isUnchanged = (before: Stamp | undefined, now: Stamp): boolean =>
  before !== undefined && !before.isFresh && before.text === now.text
