// Someone who is answering by keyboard is taken from one request to the next.
import { useUi } from '../state/ui'

/** Claude Code asks about one call at a time, so the next request may come only once the last call has run. */
const FOLLOW_ON_MS = 3_000

/** The agent's next request takes the focus, unless the person has gone on to something else by then. */
export function focusNextRequest(agentId: string): void {
  useUi.setState({ answeringId: agentId })
  const watching = new AbortController()
  const stop = () => {
    watching.abort()
    clearTimeout(timer)
    useUi.setState((ui) => (ui.answeringId === agentId ? { answeringId: undefined } : ui))
  }
  const timer = setTimeout(stop, FOLLOW_ON_MS)
  const options = { capture: true, signal: watching.signal }
  addEventListener('keydown', ({ repeat }) => repeat || stop(), options)
  addEventListener('pointerdown', stop, options)
}
