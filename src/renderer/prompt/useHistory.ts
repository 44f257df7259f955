import { useRef } from 'react'
import { useHostState } from '../state/host-state'

interface Walk {
  messages: string[]
  index: number
}

/**
 * Steps through earlier messages. A walk starts only from an empty prompt and ends at the first edit,
 * so it can never replace something that was typed. Returns false where the arrow should move the caret.
 */
export function useHistory(draft: string, show: (text: string) => void): (step: 1 | -1) => boolean {
  const walk = useRef<Walk>({ messages: [], index: -1 })

  return (step) => {
    if (draft === '') walk.current = { messages: useHostState.getState().history, index: -1 }
    const { messages, index } = walk.current
    const next = index + step
    if (draft !== (messages[index] ?? '') || next < -1 || next >= messages.length) return false
    walk.current.index = next
    show(messages[next] ?? '')
    return true
  }
}
