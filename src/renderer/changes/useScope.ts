import { useCallback, useMemo, useState } from 'react'
import { useStore } from 'zustand'
import type { ChangedFile, ReviewInfo, ScopeChanges } from '../../core/changes/review'
import { EVERYTHING, isTaskScope } from '../../core/changes/scopes'
import { messageOf } from '../../core/text'
import { useLatestAnswer } from '../common/useLatestAnswer'
import { ask } from '../state/host'
import type { Remark } from './comments'
import { createDiffStore, type ShownFile } from './diff-store'
import { whyFolded } from './facts'
import { indexOfCursor, linesInRange } from './moves'
import { layOut, type Note } from './rows'
import { COMMENTS } from './scope-rows'
import { useChangesUi, useReading, type Reading } from './state'

interface Answer {
  scope: string
  changes?: ScopeChanges
  error?: string
}

/** Undefined until the scope's first answer. After that, one answer stays until the next has come. */
function useAnswer(agentId: string, scope: string, { scopes }: ReviewInfo) {
  const revision = (scopes[scope] ?? scopes[EVERYTHING])?.revision
  const [tries, setTries] = useState(0)
  const read = useCallback(async (): Promise<Answer> => {
    if (scope === COMMENTS) return { scope }
    return ask({ type: 'read-changes', agentId, scope }).then(
      (changes) => ({ scope, changes }),
      (error) => ({ scope, error: messageOf(error) }),
    )
    // eslint-disable-next-line react-hooks/exhaustive-deps -- a new revision or try is the reason to read again
  }, [agentId, scope, revision, tries])
  const answer = useLatestAnswer(read)
  return { answer: answer?.scope === scope ? answer : undefined, readAgain: () => setTries(tries + 1) }
}

function shownFiles(files: ChangedFile[], { folds, whole }: Omit<Reading, 'cursor'>): ShownFile[] {
  const seen = new Map<string, number>()
  return files.map((file) => {
    const { path, kind, mark, isFromCalls } = file
    seen.set(path, (seen.get(path) ?? 0) + 1)
    const key = JSON.stringify([path, seen.get(path)])
    const isSinceMark = mark === 'changed' && kind === 'text' && !isFromCalls && !whole.includes(key)
    return { key, file, isSinceMark, isFolded: folds[key] ?? whyFolded(file) !== undefined }
  })
}

function notesOf({ changes, error }: Answer, whyNoCheckpoints: string | undefined, isUndone: boolean): Note[] {
  if (error !== undefined) return [{ tone: 'danger', text: error, offer: 'read-again' }]
  if (!changes) return []
  const warnings = new Set([...(whyNoCheckpoints ? [whyNoCheckpoints] : []), ...changes.notes])
  const places = (changes.places ?? []).map((text): Note => ({ text }))
  const notes = [...places, ...[...warnings].map((text): Note => ({ tone: 'attention', text }))]
  const undone = changes.files.length > 0 ? 'Part of this was undone, and is left out.' : 'This was undone.'
  return isUndone ? [...notes, { text: undone, offer: 'undone' }] : notes
}

/** One scope as the view has it: its files, their rows, and the cursor among them. */
export function useScope(agentId: string, scope: string, review: ReviewInfo, allRemarks: Remark[]) {
  const { answer, readAgain } = useAnswer(agentId, scope, review)
  const reading = useReading(agentId, scope)
  const { cursor, folds, whole } = reading
  const isSplit = useChangesUi((ui) => ui.isSplit)
  const diffs = useMemo(() => createDiffStore(agentId, scope), [agentId, scope])
  const reads = useStore(diffs.store)
  const { undoneIn, isOfRun } = review.scopes[scope] ?? {}
  const whyNoCheckpoints = isOfRun && isTaskScope(scope) ? undefined : review.whyNoCheckpoints

  const files = useMemo(() => shownFiles(answer?.changes?.files ?? [], { folds, whole }), [answer, folds, whole])
  const filesByKey = useMemo(() => new Map(files.map((shown) => [shown.key, shown])), [files])
  const { items, rows } = useMemo(() => {
    const remarks = answer ? allRemarks.filter((remark) => scope === COMMENTS || remark.scope === scope) : []
    const notes = answer ? notesOf(answer, whyNoCheckpoints, undoneIn !== undefined) : []
    return layOut({ files, reads, remarks, notes, isSplit })
  }, [answer, allRemarks, scope, whyNoCheckpoints, undoneIn, files, reads, isSplit])
  const index = useMemo(() => indexOfCursor(items, cursor), [items, cursor])
  const range = useMemo(() => linesInRange(items, index, cursor?.rangeKey), [items, index, cursor])
  const item = items[index]

  return {
    ...{
      agentId,
      scope,
      undoneIn,
      answer,
      readAgain,
      reading,
      diffs,
      files,
      filesByKey,
      items,
      rows,
      index,
      item,
      range,
    },
    /** The file that the cursor is in. */
    shown: filesByKey.get(item?.fileKey ?? ''),
  }
}

export type ScopeView = ReturnType<typeof useScope>
