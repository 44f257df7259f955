// Comments: where one goes among a file's lines, and what can be done with it.
import type { Comment } from '../../core/changes/review'
import { tell } from '../state/host'
import type { Line } from './lines'
import { dropDraft, useChangesUi, type Draft } from './state'

/** A comment, or a draft, which has no text yet or is having it changed. */
export type Remark = Draft & { text?: string; isDraft?: boolean }

export function withDrafts(comments: Comment[], drafts: Draft[]): Remark[] {
  const all = new Map<string, Remark>(comments.map((comment) => [comment.id, comment]))
  for (const draft of drafts) all.set(draft.id, { ...all.get(draft.id), ...draft, isDraft: true })
  return [...all.values()]
}

/** With no lines, it is on the whole file. */
export function newComment(scope: string, path: string, lines: Line[]): Comment {
  const side = lines.length > 0 && lines.every(({ sign }) => sign === '-') ? 'old' : 'new'
  const numbers = lines.flatMap((line) => line[side] ?? [])
  const quoted = lines.map(({ sign, text }) => sign + text)
  return { id: crypto.randomUUID(), scope, path, side, from: numbers[0], to: numbers.at(-1), quoted, text: '' }
}

/** An added line is the same line once it has become context, as it does when only what is new is shown. */
const isQuoted = (line: Line | undefined, quote: string) =>
  line?.text === quote.slice(1) && (line.sign === '-') === quote.startsWith('-')

/** The lines that a comment quotes. They may have moved, so of several such places this is the nearest to its number. */
export function linesUnder({ quoted, side, to = 0 }: Draft, lines: Line[]): Line[] | undefined {
  let nearest: { start: number; distance: number } | undefined
  for (let start = 0; quoted.length > 0 && start + quoted.length <= lines.length; start++) {
    if (!quoted.every((quote, index) => isQuoted(lines[start + index], quote))) continue
    const last = lines[start + quoted.length - 1]
    const distance = Math.abs((last?.[side] ?? last?.place ?? to) - to)
    if (!nearest || distance < nearest.distance) nearest = { start, distance }
  }
  return nearest && lines.slice(nearest.start, nearest.start + quoted.length)
}

export function placeOf({ quoted, side, from, to }: Draft): string {
  if (quoted.length === 0) return 'the whole file'
  const noun = `${side === 'old' ? 'removed ' : ''}${quoted.length > 1 && (from !== to || !from) ? 'lines' : 'line'}`
  if (from === undefined) return `the quoted ${noun}`
  return `${noun} ${from === to ? from : `${from}–${to}`}`
}

/** Resolves to whether the draft is done with. One that the host refuses stays as it is. */
export async function saveDraft(agentId: string, { text: saved, isDraft, ...draft }: Remark): Promise<boolean> {
  const text = useChangesUi.getState().texts[draft.id]?.trim()
  if (!text) return deleteRemark(agentId, { ...draft, text: saved })
  const isSaved = await tell({ type: 'save-comment', agentId, comment: { ...draft, text } })
  if (isSaved) dropDraft(agentId, draft.id)
  return isSaved
}

export async function deleteRemark(agentId: string, { id, text }: Remark): Promise<boolean> {
  const isGone = text === undefined || (await tell({ type: 'delete-comment', agentId, commentId: id }))
  if (isGone) dropDraft(agentId, id)
  return isGone
}
