import './terminal.css'
import { useLayoutEffect, useRef } from 'react'
import { useUi } from '../state/ui'
import { TerminalFind } from './TerminalFind'
import { terminalOf } from './terminals'

export { prepareTerminals } from './terminals'

export function TerminalView({ agentId }: { agentId: string }) {
  const frame = useRef<HTMLDivElement>(null)
  const isFinding = useUi((ui) => ui.findingId === agentId)

  useLayoutEffect(() => {
    const element = frame.current
    if (!element) return
    const shown = terminalOf(agentId)
    shown.showIn(element)
    if (document.activeElement === document.body) shown.terminal.focus()
    const observer = new ResizeObserver(() => shown.fit())
    observer.observe(element)
    return () => observer.disconnect()
  }, [agentId])

  return (
    <div className="terminal-view" role="group" aria-label="Terminal">
      <div ref={frame} className="terminal-frame" />
      {isFinding && <TerminalFind agentId={agentId} />}
    </div>
  )
}
