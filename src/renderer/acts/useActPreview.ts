import { useCallback, useMemo, useState } from 'react'
import type { Preview } from '../../core/changes/review'
import type { PageRequest } from '../../core/protocol/requests'
import { messageOf } from '../../core/text'
import { useLatestAnswer } from '../common/useLatestAnswer'
import { ask } from '../state/host'
import { useAgent } from '../state/host-state'

export type PreviewRequest = Extract<PageRequest, { type: 'preview-commit' | 'preview-undo' }>
type OptionalFile = Preview['optional'][number]

export interface ActPreview {
  /** The latest that has come. It stays on screen while the next is on its way. */
  preview?: Preview
  /** Why the host gave none. */
  error?: string
  /** The agent is writing, so nothing is previewed until it stops. */
  isWaiting: boolean
  isLoading: boolean
  /** A preview has come, and is no refusal. */
  hasFields: boolean
  /** Goes into the request that does it. Absent while there is nothing to confirm. */
  accepted?: { previewId: string; added: string[] }
  optional: (OptionalFile & { isAdded: boolean })[]
  toggle: (file: OptionalFile) => void
  /** Previews again, as after a refusal. */
  refresh: () => void
}

/** What a commit or an undo would do, with the files in doubt that the person has added. With no request, it asks nothing. */
export function useActPreview(request: PreviewRequest | undefined): ActPreview {
  const isWaiting = useAgent(request?.agentId ?? '', ({ info }) => info.review?.isWriting) ?? false
  const [ticked, setTicked] = useState<OptionalFile[]>([])
  const [round, setRound] = useState(0)
  const added = ticked.map(({ path }) => path)

  // An answer counts only for the very question that it was given to, and each wait or refresh makes a new one.
  const text = request && !isWaiting ? JSON.stringify({ ...request, added }) : undefined
  const question = useMemo(() => text && { request: JSON.parse(text) as PreviewRequest, round }, [text, round])
  const answer = useLatestAnswer<{ question: object; preview?: Preview; error?: string }>(
    useCallback(async () => {
      if (!question) return undefined
      return ask(question.request).then(
        (preview) => ({ question, preview }),
        (error) => ({ question, error: messageOf(error) }),
      )
    }, [question]),
  )
  const { preview, error } = answer ?? {}
  const isCurrent = answer !== undefined && answer.question === question
  const canConfirm = isCurrent && preview && preview.refusal === undefined

  // A file that was added keeps its checkbox, whether or not the host still counts it as optional.
  const optional = new Map([...ticked, ...(preview?.optional ?? [])].map((file) => [file.path, file]))
  return {
    preview,
    error,
    isWaiting,
    isLoading: question !== undefined && !isCurrent,
    hasFields: preview !== undefined && preview.refusal === undefined,
    accepted: canConfirm ? { previewId: preview.id, added } : undefined,
    optional: [...optional.values()]
      .sort((a, b) => a.path.localeCompare(b.path))
      .map((file) => ({ ...file, isAdded: added.includes(file.path) })),
    toggle: (file) =>
      setTicked(added.includes(file.path) ? ticked.filter(({ path }) => path !== file.path) : [...ticked, file]),
    refresh: () => setRound((last) => last + 1),
  }
}
