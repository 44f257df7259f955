// How each scope is being read. It outlives the overlay, so that Esc or another tab loses nothing.
import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import type { Comment } from '../../core/changes/review'

/** The row of the diff that the keys act on. A new object for each move, which brings the row into view. */
export interface Cursor {
  key: string
  fileKey?: string
  /** On a comment, the line above it, which takes the cursor when the comment is sent. */
  lineKey?: string
  /** The other end of a range of lines. */
  rangeKey?: string
  /** On a file that is still being read, it came from below and so goes to the last change. */
  isFromBelow?: boolean
  /** A row that was clicked must not move from under the pointer. */
  isByPointer?: boolean
  /** A file that was jumped to starts at the top of the view. */
  isAtTop?: boolean
}

export interface Reading {
  cursor?: Cursor
  /** By file, where the person has folded or unfolded it. */
  folds: Record<string, boolean>
  /** The files that have changed since their mark, and are shown whole all the same. */
  whole: string[]
}

/** A comment that is being written. Its text is kept apart, so that typing lays out no rows. */
export type Draft = Omit<Comment, 'text'>

interface ChangesUi {
  readings: Record<string, Reading>
  /** By agent. */
  drafts: Record<string, Draft[]>
  /** By draft. */
  texts: Record<string, string>
  /** The draft that should take the focus when it is next drawn. */
  focusedDraftId?: string
  isSplit: boolean
}

const NEW_READING: Reading = { folds: {}, whole: [] }
const NO_DRAFTS: Draft[] = []

/** What is half typed outlives the window too, as the prompt does. */
export const useChangesUi = create<ChangesUi>()(
  persist((): ChangesUi => ({ readings: {}, drafts: {}, texts: {}, isSplit: false }), {
    name: 'changes',
    version: 1,
    partialize: ({ drafts, texts, isSplit }) => ({ drafts, texts, isSplit }),
  }),
)

export const toggleSplit = () => void useChangesUi.setState(({ isSplit }) => ({ isSplit: !isSplit }))

export const useReading = (agentId: string, scope: string) =>
  useChangesUi(({ readings }) => readings[`${agentId} ${scope}`] ?? NEW_READING)

export function changeReading(agentId: string, scope: string, change: Partial<Reading>): void {
  const key = `${agentId} ${scope}`
  useChangesUi.setState(({ readings }) => ({
    readings: { ...readings, [key]: { ...(readings[key] ?? NEW_READING), ...change } },
  }))
}

export const draftsOf = (agentId: string) => useChangesUi.getState().drafts[agentId] ?? NO_DRAFTS
export const useDrafts = (agentId: string) => useChangesUi(({ drafts }) => drafts[agentId] ?? NO_DRAFTS)

export function setDraftText(id: string, text: string): void {
  useChangesUi.setState(({ texts }) => ({ texts: { ...texts, [id]: text } }))
}

/** A draft that is open already keeps what has been typed in it. */
export function openDraft(agentId: string, { text, ...draft }: Comment): void {
  if (!draftsOf(agentId).some(({ id }) => id === draft.id)) {
    setDraftText(draft.id, text)
    useChangesUi.setState(({ drafts }) => ({ drafts: { ...drafts, [agentId]: [...draftsOf(agentId), draft] } }))
  }
  useChangesUi.setState({ focusedDraftId: draft.id })
}

export function dropDraft(agentId: string, id: string): void {
  useChangesUi.setState(({ drafts, texts: { [id]: _dropped, ...texts } }) => ({
    drafts: { ...drafts, [agentId]: draftsOf(agentId).filter((draft) => draft.id !== id) },
    texts,
  }))
}

export function dropDrafts(agentId: string): void {
  for (const { id } of draftsOf(agentId)) dropDraft(agentId, id)
  useChangesUi.setState(({ drafts: { [agentId]: _dropped, ...drafts } }) => ({ drafts }))
}
