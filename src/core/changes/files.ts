// Files as checkpoints hold them, and as a diff shows them.
import type { Step, Version } from './step-schema'

export type { Step, Version }

export const isSameVersion = (a: Version | undefined, b: Version | undefined) =>
  a?.oid === b?.oid && a?.mode === b?.mode

export const reversed = ({ path, before, after }: Step): Step => ({ path, before: after, after: before })

export type FileKind = 'text' | 'binary' | 'image' | 'link' | 'submodule' | 'lfs' | 'too-large'

/** A step, or the two of a rename, with what a reader wants to know before opening it. */
export interface FileChange extends Step {
  /** Its path before a rename. */
  from?: string
  kind: FileKind
  /** Lines. Both are 0 unless it is text. */
  added: number
  removed: number
  /** Of the content; for an LFS file, of what its pointer stands for. Absent for a side that has none. */
  bytesBefore?: number
  bytesAfter?: number
  /** A lock file, minified code, or one that `.gitattributes` calls generated. */
  isGenerated?: boolean
}

export interface Hunk {
  /** The first line on each side. Absent where an editing call did not say. */
  oldStart?: number
  newStart?: number
  /** As in a patch: each begins with a space, `+`, `-` or, for "No newline at end of file", a backslash. */
  lines: string[]
}

export interface Tally {
  files: number
  added: number
  removed: number
}

export function tallyOf(changes: Pick<FileChange, 'path' | 'added' | 'removed'>[]): Tally {
  const sum = (side: 'added' | 'removed') => changes.reduce((total, change) => total + change[side], 0)
  return { files: new Set(changes.map(({ path }) => path)).size, added: sum('added'), removed: sum('removed') }
}
