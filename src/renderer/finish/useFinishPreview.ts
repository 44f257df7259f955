import { useCallback, useMemo, useState } from 'react'
import type { AgentInfo } from '../../core/agent/info'
import { hasWorkToLose } from '../../core/agent/status'
import type { FinishPreview } from '../../core/runs/finishing'
import { messageOf } from '../../core/text'
import { useLatestAnswer } from '../common/useLatestAnswer'
import { ask } from '../state/host'

/** What finishing would do. It is asked again as the work moves on, and when the person comes back from a terminal. */
export function useFinishPreview(info: AgentInfo, isAway: boolean) {
  const { id: agentId, run } = info
  const [round, setRound] = useState(0)
  const occasion = JSON.stringify([round, isAway, hasWorkToLose(info), run?.state, run?.isAtWork, run?.range])
  const question = useMemo(() => ({ agentId, occasion }), [agentId, occasion])
  const answer = useLatestAnswer<{ question: object; preview?: FinishPreview; error?: string }>(
    useCallback(
      () =>
        ask({ type: 'preview-finish', agentId: question.agentId }).then(
          (preview) => (preview ? { question, preview } : { question, error: 'Nothing is left to finish.' }),
          (error) => ({ question, error: messageOf(error) }),
        ),
      [question],
    ),
  )
  const { preview, error } = answer ?? {}
  return { preview, error, isCurrent: answer?.question === question, refresh: () => setRound((last) => last + 1) }
}
