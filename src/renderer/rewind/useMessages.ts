import { useEffect, useState } from 'react'
import { wordsOf } from '../../core/conversation/rewind'
import { ask } from '../state/host'
import { useHostState } from '../state/host-state'

/** By entry id, oldest first. */
function messagesOf(agentId: string, entryId: number): Map<number, string> {
  const { info, entries = [] } = useHostState.getState().agents[agentId] ?? {}
  const wanted = new Set(info?.returnPoints).add(entryId)
  return new Map(
    entries.flatMap((entry) =>
      entry.kind === 'prompt' && wanted.has(entry.id) ? [[entry.id, wordsOf(entry.text)]] : [],
    ),
  )
}

/** The messages that the agent can go back to, and the one that was picked. They stay as they are while a rewind loads the log afresh. */
export function useMessages(agentId: string, entryId: number): Map<number, string> {
  const [messages, setMessages] = useState(() => messagesOf(agentId, entryId))
  useEffect(() => {
    // The window may hold only the end of the log.
    const [before] = useHostState.getState().agents[agentId]?.info.returnPoints ?? []
    if (before === undefined) return
    ask({ type: 'show-log', agentId, before }).then(
      () => setMessages(messagesOf(agentId, entryId)),
      () => {},
    )
  }, [agentId, entryId])
  return messages
}
