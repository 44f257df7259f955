// Lays a scope's files out as the rows of one scroller.
import { groupBy } from '../../core/group-by'
import { memoised } from '../../core/memoised'
import { linesUnder, type Remark } from './comments'
import { hasHunks, type Read, type ShownFile } from './diff-store'
import { factsOf, whyFolded } from './facts'
import type { Diff, Gap, Line } from './lines'
import { sideBySide } from '../common/syntax/words'

export interface Note {
  text: string
  tone?: 'attention' | 'danger'
  /** What Enter does there. */
  offer?: 'unfold' | 'whole' | 'since-mark' | 'read-again' | 'undone'
}

type Keyed<Fields> = Fields & { key: string; fileKey?: string }
export type NoteItem = Keyed<Note & { kind: 'note' }>
/** A comment with no `lines` is not beside them, and so shows its quote. */
export type RemarkItem = Keyed<{ kind: 'remark'; remark: Remark; lines?: Line[]; isAdrift?: boolean }>
export type FileItem = Keyed<{ kind: 'header' | 'images' | 'unread'; shown: ShownFile }>
/** What the cursor can be on. */
export type Item = Line | Gap | NoteItem | RemarkItem | FileItem
export type Pair = Keyed<{ kind: 'pair'; left?: Line; right?: Line }>
export type Row = Item | Pair

export const headerKey = (fileKey: string) => `${fileKey} header`
export const unreadKey = (fileKey: string) => `${fileKey} unread`
export const remarkKey = (id: string) => `remark ${id}`

export const holds = (row: Row, key: string | undefined) =>
  key !== undefined && (row.key === key || (row.kind === 'pair' && row.right?.key === key))

const notesAsItems = (notes: Note[], fileKey?: string) =>
  notes.map((note, index): Item => ({ ...note, kind: 'note', key: `${fileKey ?? 'scope'} note ${index}`, fileKey }))

/** Hunks of editing calls have no gap between them, so a note keeps them apart. */
const itemsOf = memoised(({ parts }: Diff) =>
  parts.flatMap((part, index): Item[] => {
    if (!Array.isArray(part)) return [part]
    const [first] = part
    const isAnotherCall = index > 0 && first?.key === `${first?.fileKey} call ${index} 0`
    return isAnotherCall
      ? [{ kind: 'note', key: `${first.key} start`, fileKey: first.fileKey, text: 'Another edit' }, ...part]
      : part
  }),
)

const pairsOf = memoised((diff: Diff) =>
  itemsOf(diff).flatMap((item): Row[] => {
    if (item.kind !== 'line') return [item]
    const { change, fileKey } = item
    if (!change) return [{ kind: 'pair', key: item.key, fileKey, left: item, right: item }]
    if (item !== (change.removed[0] ?? change.added[0])) return []
    return sideBySide(change).map(([left, right]) => ({
      kind: 'pair',
      key: (left ?? right ?? item).key,
      fileKey,
      left,
      right,
    }))
  }),
)

function notesOf({ file, isFolded, isSinceMark }: ShownFile, read: Read | undefined): Note[] {
  const notes: Note[] = []
  if (file.doubt) notes.push({ tone: 'attention', text: file.doubt })
  if (isFolded) {
    const why = whyFolded(file)
    return why ? [...notes, { text: why, offer: 'unfold' }] : notes
  }
  if (file.mark === 'changed') {
    const offer = isSinceMark ? 'whole' : file.kind === 'text' && !file.isFromCalls ? 'since-mark' : undefined
    const shows = isSinceMark ? ' Only what is new is shown.' : ''
    notes.push({ tone: 'attention', text: `Changed since you reviewed it.${shows}`, offer })
  }
  const facts = factsOf(file).join(' ')
  if (facts) notes.push({ text: facts })
  if (read?.diff?.isCrlf) notes.push({ text: 'Its lines end in CR LF.' })
  if (read?.error) notes.push({ tone: 'danger', text: read.error, offer: 'read-again' })
  return notes
}

/** Puts each comment after the row that holds its last line. */
function withRemarks<Some extends Row>(rows: Some[], remarks: RemarkItem[]): (Some | RemarkItem)[] {
  if (remarks.length === 0) return rows
  const after = groupBy(remarks, ({ lines }) => rows.find((row) => holds(row, lines?.at(-1)?.key)))
  return rows.flatMap((row) => [row, ...(after.get(row) ?? [])])
}

const remarkItem = (remark: Remark, more?: Partial<RemarkItem>): RemarkItem => ({
  kind: 'remark',
  key: remarkKey(remark.id),
  remark,
  ...more,
})

interface Content {
  files: ShownFile[]
  reads: ReadonlyMap<string, Read>
  remarks: Remark[]
  notes: Note[]
  isSplit: boolean
}

/** `items` are in the order of a patch, which the cursor follows. `rows` are what is drawn. No comment is ever left out. */
export function layOut({ files, reads, remarks, notes, isSplit }: Content): { items: Item[]; rows: Row[] } {
  const readOf = (shown: ShownFile) => (shown.isFolded || !hasHunks(shown) ? undefined : reads.get(shown.key))
  const byPath = groupBy(files, ({ file }) => file.path)
  const placed = groupBy(
    remarks.map((remark) => {
      const candidates = byPath.get(remark.path) ?? []
      for (const shown of candidates) {
        const diff = readOf(shown)?.diff
        const lines =
          diff &&
          linesUnder(
            remark,
            itemsOf(diff).filter((item) => item.kind === 'line'),
          )
        if (lines) return remarkItem(remark, { fileKey: shown.key, lines })
      }
      const isAdrift =
        remark.quoted.length > 0 && candidates.length > 0 && candidates.every((shown) => readOf(shown)?.diff)
      return remarkItem(remark, { fileKey: candidates[0]?.key, isAdrift })
    }),
    ({ fileKey }) => fileKey,
  )

  const top = [...notesAsItems(notes), ...(placed.get(undefined) ?? [])]
  const [items, rows]: [Item[][], Row[][]] = [[top], [top]]
  for (const shown of files) {
    const { key: fileKey, file, isFolded } = shown
    const read = readOf(shown)
    const own = placed.get(fileKey) ?? []
    const head: Item[] = [
      { kind: 'header', key: headerKey(fileKey), fileKey, shown },
      ...notesAsItems(notesOf(shown, read), fileKey),
      ...own.filter(({ lines }) => !lines),
    ]
    if (!isFolded && file.kind === 'image') head.push({ kind: 'images', key: `${fileKey} images`, fileKey, shown })
    if (!isFolded && hasHunks(shown) && !read) head.push({ kind: 'unread', key: unreadKey(fileKey), fileKey, shown })
    const beside = own.filter(({ lines }) => lines)
    const body = read?.diff ? withRemarks(itemsOf(read.diff), beside) : []
    // A file that is all new, or all gone, would leave one side empty.
    const hasTwoSides = file.isFromCalls || shown.isSinceMark || (file.before && file.after)
    items.push(head, body)
    rows.push(head, isSplit && hasTwoSides && read?.diff ? withRemarks(pairsOf(read.diff), beside) : body)
  }
  return { items: ([] as Item[]).concat(...items), rows: ([] as Row[]).concat(...rows) }
}
