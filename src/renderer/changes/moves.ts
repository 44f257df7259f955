// Where the cursor is, and where a key takes it.
import { startsChange, type Line } from './lines'
import { headerKey, unreadKey, type Item } from './rows'
import type { Cursor } from './state'

export function cursorOn(item: Item): Cursor {
  return { key: item.key, fileKey: item.fileKey, lineKey: item.kind === 'remark' ? item.lines?.at(-1)?.key : undefined }
}

export const isChangeStart = (item: Item) =>
  item.kind === 'unread' || item.kind === 'images' || (item.kind === 'line' && startsChange(item))

/** The index of the cursor's item. If that has gone it is the nearest that makes sense, and -1 only with no items. */
export function indexOfCursor(items: Item[], cursor: Cursor | undefined): number {
  const { key, lineKey, fileKey = '', isFromBelow } = cursor ?? {}
  const isFilesChange = (item: Item) => item.fileKey === fileKey && isChangeStart(item)
  const header = headerKey(fileKey)
  const searches = [
    () => (cursor ? items.findIndex((item) => item.key === key) : -1),
    () => (lineKey ? items.findIndex((item) => item.key === lineKey) : -1),
    () => (key === unreadKey(fileKey) ? items[isFromBelow ? 'findLastIndex' : 'findIndex'](isFilesChange) : -1),
    () => (cursor ? items.findIndex((item) => item.key === header) : -1),
    () => items.findIndex(({ kind }) => kind === 'header'),
  ]
  for (const search of searches) {
    const index = search()
    if (index >= 0) return index
  }
  return Math.min(0, items.length - 1)
}

export function nextOf(items: Item[], from: number, step: 1 | -1, isWanted: (item: Item) => boolean): Item | undefined {
  for (let index = from + step, item; (item = items[index]); index += step) if (isWanted(item)) return item
}

/** The lines from the cursor to the other end of its range. A range ends at a gap, since a quote must have no hole. */
export function linesInRange(items: Item[], index: number, rangeKey: string | undefined): Line[] {
  const found = rangeKey === undefined ? -1 : items.findIndex(({ key }) => key === rangeKey)
  const start = found < 0 ? index : found
  const step = index < start ? -1 : 1
  const lines: Line[] = []
  for (let at = start; at !== index + step; at += step) {
    const item = items[at]
    if (item?.kind === 'line') lines.push(item)
    else if (item?.kind !== 'remark') break
  }
  return step < 0 ? lines.reverse() : lines
}
