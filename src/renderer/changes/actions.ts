// What a person can do in a scope's diff, by key or by pointer.
import { openInEditor, openUndo } from '../acts/open'
import { toggled } from '../common/toggled'
import { tell } from '../state/host'
import { changeOverlay } from '../state/ui'
import { deleteRemark, newComment } from './comments'
import type { ShownFile } from './diff-store'
import type { Gap } from './lines'
import { cursorOn, isChangeStart, linesInRange, nextOf } from './moves'
import { headerKey, remarkKey, type Item, type NoteItem, type RemarkItem } from './rows'
import { changeReading, openDraft, type Cursor } from './state'
import type { ScopeView } from './useScope'

export const focusDiff = () => document.getElementById('changes-diff')?.focus()

/** `current` gives the view as it is at the time of the action, so that rows can keep one set of actions for good. */
export function actionsOn(current: () => ScopeView) {
  const change = (fields: Parameters<typeof changeReading>[2]) =>
    changeReading(current().agentId, current().scope, fields)
  const fileOf = (item: Item | undefined) => current().filesByKey.get(item?.fileKey ?? '')
  const setCursor = (cursor: Cursor) => change({ cursor })
  const moveTo = (item: Item | undefined) => item && setCursor(cursorOn(item))
  const pointAt = (item: Item) => setCursor({ ...cursorOn(item), isByPointer: true })
  const moveToFile = (fileKey: string) => setCursor({ key: headerKey(fileKey), fileKey, isAtTop: true })

  /** Takes the range as far towards this item as a range can go. */
  function extendTo(item: Item | undefined, isByPointer = true): void {
    const { items, item: from, reading } = current()
    if (!item || from?.kind !== 'line') return moveTo(item)
    const rangeKey = reading.cursor?.rangeKey ?? from.key
    const lines = linesInRange(items, items.indexOf(item), rangeKey)
    const end = lines[0]?.key === rangeKey ? lines.at(-1) : lines[0]
    if (end) setCursor({ ...cursorOn(end), rangeKey, isByPointer })
  }

  function moveBy(step: number): void {
    const { items, index } = current()
    moveTo(items[Math.max(0, Math.min(items.length - 1, index + step))])
  }

  function extendBy(step: 1 | -1): void {
    const { items, index } = current()
    extendTo(
      nextOf(items, index, step, ({ kind }) => kind !== 'remark'),
      false,
    )
  }

  function moveByHunk(step: 1 | -1): void {
    const { items, index } = current()
    const next = nextOf(items, index, step, isChangeStart)
    if (next) setCursor({ ...cursorOn(next), isFromBelow: step < 0 })
  }

  function moveByFile(step: 1 | -1): void {
    const { items, index } = current()
    const fileKey = nextOf(items, index, step, ({ kind }) => kind === 'header')?.fileKey
    if (fileKey) moveToFile(fileKey)
  }

  function fold({ key, isFolded }: ShownFile): void {
    const cursor = { key: headerKey(key), fileKey: key, isByPointer: true }
    change({ folds: { ...current().reading.folds, [key]: !isFolded }, cursor })
  }

  function mark(files: ShownFile[]): void {
    const { agentId, scope } = current()
    const isReviewed = files.some(({ file }) => file.mark !== 'reviewed')
    void tell({ type: 'mark-reviewed', agentId, scope, fileIds: files.map(({ file }) => file.id), isReviewed })
  }

  function edit(item: RemarkItem): void {
    const { isDraft, text = '', ...comment } = item.remark
    openDraft(current().agentId, { ...comment, text })
    moveTo(item)
  }

  /** On the range if this item is in it, on a line by itself, and from anywhere else on the whole file. */
  function comment(item: Item | undefined): void {
    if (item?.kind === 'remark') return edit(item)
    const { agentId, scope, range } = current()
    const shown = fileOf(item)
    if (!shown) return
    const lines = item?.kind !== 'line' ? [] : range.includes(item) ? range : [item]
    const draft = newComment(scope, shown.file.path, lines)
    openDraft(agentId, draft)
    setCursor({ key: remarkKey(draft.id), fileKey: shown.key, lineKey: lines.at(-1)?.key })
  }

  /** Takes the cursor off a comment that is about to go. */
  function leave(item: RemarkItem): void {
    const { items } = current()
    const index = items.findIndex(({ key }) => key === item.key)
    moveTo(items[index - 1] ?? items[index + 1])
    focusDiff()
  }

  function remove(item: RemarkItem): void {
    leave(item)
    void deleteRemark(current().agentId, item.remark)
  }

  function openGap(gap: Gap, isWhole: boolean): void {
    const shown = fileOf(gap)
    if (shown) current().diffs.openGap(shown, gap, isWhole)
  }

  function takeOffer(note: NoteItem): void {
    const { agentId, undoneIn, reading, diffs, readAgain } = current()
    const shown = fileOf(note)
    if (note.offer === 'undone') changeOverlay(agentId, { scope: undoneIn })
    else if (note.offer === 'read-again') return shown ? diffs.readAgain(shown) : readAgain()
    else if (shown && note.offer === 'unfold') fold(shown)
    else if (shown && note.offer) change({ whole: toggled(reading.whole, shown.key) })
  }

  /** What Enter does. */
  function activate(item: Item | undefined, isWhole: boolean): void {
    if (item?.kind === 'header') fold(item.shown)
    else if (item?.kind === 'gap') openGap(item, isWhole)
    else if (item?.kind === 'note') takeOffer(item)
    else comment(item)
  }

  /** At the item's line, or else at the file's first change. */
  function openFile(item: Item | undefined): void {
    const { agentId, scope, items } = current()
    const path = item?.kind === 'remark' ? item.remark.path : fileOf(item)?.file.path
    if (!item || path === undefined) return
    const first = items.find((other) => other.fileKey === item.fileKey && isChangeStart(other))
    const at = item.kind === 'remark' ? item.lines?.[0] : item.kind === 'line' ? item : first
    const line = item.kind === 'gap' ? item.new : at?.kind === 'line' ? at.place : undefined
    openInEditor(agentId, scope, path, line || undefined)
  }

  const undoFile = ({ file }: ShownFile) => openUndo(current().agentId, current().scope, file.path)

  return {
    ...{ moveTo, pointAt, moveToFile, moveBy, moveByHunk, moveByFile, extendTo, extendBy },
    ...{ fold, mark, comment, leave, remove, openGap, takeOffer, activate, openFile, undoFile },
  }
}

export type DiffActions = ReturnType<typeof actionsOn>
