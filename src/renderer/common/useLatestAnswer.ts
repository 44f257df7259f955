import { useEffect, useState } from 'react'

/**
 * Calls `ask` whenever it changes, and gives the answer of the latest call: an older one that comes late is dropped.
 * The last answer stays until the next has come, and also if that is undefined.
 */
export function useLatestAnswer<Answer>(ask: () => Promise<Answer | undefined>, delayMs = 0): Answer | undefined {
  const [answer, setAnswer] = useState<Answer>()
  useEffect(() => {
    let isLatest = true
    const call = () => void ask().then((next) => isLatest && next !== undefined && setAnswer(next))
    const timer = delayMs > 0 ? setTimeout(call, delayMs) : call()
    return () => {
      isLatest = false
      clearTimeout(timer)
    }
  }, [ask, delayMs])
  return answer
}
