// Changes as the editing calls tell them, for work that no checkpoint saw.
import { groupBy } from '../group-by'
import { unpacked, type DiffLine } from '../log/diffs'
import { pathOfEdit, type OwnedWork } from './attribution'
import type { FileChange, Hunk } from './files'
import type { Work } from './ledger'

const SIGNS = { added: '+', removed: '-', same: ' ' }

export const isEditMade = ({ kind, outcome }: Work) => kind === 'edit' && outcome === 'done'

export function changesFromCalls(works: OwnedWork[], root: string): { change: FileChange; callIds: string[] }[] {
  const edits = works.flatMap(({ work, isCovered }) => (!isCovered && isEditMade(work) ? work : []))
  return [...groupBy(edits, (edit) => pathOfEdit(edit, root))].map(([path, calls]) => {
    const sum = (side: 'added' | 'removed') => calls.reduce((total, call) => total + (call[side] ?? 0), 0)
    return {
      change: { path, kind: 'text', added: sum('added'), removed: sum('removed') },
      callIds: calls.map(({ id }) => id),
    }
  })
}

export function hunksIn(diff: DiffLine[]): Hunk[] {
  const parts: DiffLine[][] = [[]]
  for (const line of unpacked(diff)) {
    if (line.kind === 'gap') parts.push([])
    else if (line.kind !== 'note') parts.at(-1)?.push(line)
  }
  return parts.flatMap((lines) => {
    const startOf = (kind: 'added' | 'removed') => {
      const side = lines.filter((line) => line.kind === 'same' || line.kind === kind)
      // A line that stays has only its new number.
      const known = side.findIndex((line) => kind === 'added' || line.kind === 'removed')
      const number = side[known]?.number
      return number === undefined ? undefined : number - known
    }
    const newStart = startOf('added')
    const shown = lines.map(({ kind, text }) => SIGNS[kind as keyof typeof SIGNS] + text)
    return lines.length > 0 ? { oldStart: startOf('removed') ?? newStart, newStart, lines: shown } : []
  })
}
