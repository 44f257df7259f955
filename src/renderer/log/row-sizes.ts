// What the virtual list needs to know of rows before it has drawn them.
import type { Range } from '@tanstack/react-virtual'
import { linesTakenBy } from '../common/Deferred'
import type { Row } from './rows'

const ROW_PX = 28
const LINE_PX = 22
const SPARE_ROWS = 12

export function estimatedHeight(row: Row | undefined): number {
  const source = row?.kind === 'reply' && row.parts[row.index]?.source
  return source ? ROW_PX + (linesTakenBy(source) - 1) * LINE_PX : ROW_PX
}

/** Draws some rows beyond those in view, but fewer where they are slow to parse. */
export function withSpareRows(rows: Row[], range: Range): Range {
  const near = rows.slice(Math.max(0, range.startIndex - SPARE_ROWS), range.endIndex + SPARE_ROWS)
  return { ...range, overscan: near.some((row) => row.kind === 'reply' && row.parts.length > 1) ? 1 : SPARE_ROWS }
}
