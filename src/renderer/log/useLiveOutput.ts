import { useEffect, useState } from 'react'
import { ask } from '../state/host'

const POLL_MS = 400

/** What a command has printed so far. Null where Claude Code cannot tell, and undefined until it has been asked. It is asked only while this is on screen. */
export function useLiveOutput(agentId: string, callId: string, isRunning: boolean): string | null | undefined {
  const [output, setOutput] = useState<string | null>()
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined
    let isWanted = true
    async function read(): Promise<void> {
      const latest = await ask({ type: 'read-output', agentId, callId }).catch(() => undefined)
      if (!isWanted) return
      setOutput((known) => (typeof latest === 'string' ? latest.trimEnd() : (known ?? null)))
      if (isRunning) timer = setTimeout(() => void read(), POLL_MS)
    }
    void read()
    return () => {
      isWanted = false
      clearTimeout(timer)
    }
  }, [agentId, callId, isRunning])
  return output
}
