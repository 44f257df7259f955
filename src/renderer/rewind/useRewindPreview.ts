import { useCallback, useMemo } from 'react'
import type { RewindPreview } from '../../core/conversation/rewind'
import { messageOf } from '../../core/text'
import { useLatestAnswer } from '../common/useLatestAnswer'
import { ask } from '../state/host'

interface Answer {
  preview?: RewindPreview
  error?: string
}

/** Asks nothing while `isPaused`, and asks again afterwards, since an answer from before a turn no longer holds. */
export function useRewindPreview(agentId: string, entryId: number, isPaused: boolean): Answer {
  const question = useMemo(() => (isPaused ? undefined : { agentId, entryId }), [agentId, entryId, isPaused])
  const answer = useLatestAnswer<Answer & { question: object }>(
    useCallback(async () => {
      if (!question) return undefined
      return ask({ type: 'preview-rewind', ...question }).then(
        (preview) => ({ question, preview }),
        (error) => ({ question, error: messageOf(error) }),
      )
    }, [question]),
  )
  return answer && answer.question === question ? answer : {}
}
