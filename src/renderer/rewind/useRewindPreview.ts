import { useCallback } from 'react'
import type { RewindPreview } from '../../core/conversation/rewind'
import { messageOf } from '../../core/text'
import { useLatestAnswer } from '../common/useLatestAnswer'
import { ask } from '../state/host'

interface Answer {
  entryId?: number
  preview?: RewindPreview
  error?: string
}

/** Asks nothing while `isPaused`, and asks again afterwards. Gives only an answer about this very entry. */
export function useRewindPreview(agentId: string, entryId: number, isPaused: boolean): Answer {
  const answer = useLatestAnswer<Answer>(
    useCallback(async () => {
      if (isPaused) return undefined
      return ask({ type: 'preview-rewind', agentId, entryId }).then(
        (preview) => ({ entryId, preview }),
        (error) => ({ entryId, error: messageOf(error) }),
      )
    }, [agentId, entryId, isPaused]),
  )
  return answer?.entryId === entryId ? answer : {}
}
