import { useEffect, useState } from 'react'
import { ask } from '../state/host'
import { useHostState } from '../state/host-state'

/** By entry id, oldest first. */
function messagesOf(agentId: string): Map<number, string> {
  const { info, entries = [] } = useHostState.getState().agents[agentId] ?? {}
  const wanted = new Set(info?.returnPoints)
  return new Map(entries.flatMap((entry) => (entry.kind === 'prompt' && wanted.has(entry.id) ? [[entry.id, entry.text]] : [])))
}

/** The messages that the agent can go back to. They stay as they are while a rewind loads the log afresh. */
export function useMessages(agentId: string): Map<number, string> {
  const [messages, setMessages] = useState(() => messagesOf(agentId))
  useEffect(() => {
    // The window may hold only the end of the log.
    const [before] = useHostState.getState().agents[agentId]?.info.returnPoints ?? []
    ask({ type: 'show-log', agentId, before }).then(
      () => setMessages(messagesOf(agentId)),
      () => {},
    )
  }, [agentId])
  return messages
}
