import './terminal.css'
import { useLayoutEffect, useRef } from 'react'
import type { TerminalName } from '../../core/protocol/messages'
import { useUi } from '../state/ui'
import { TerminalFind } from './TerminalFind'
import { terminalOf } from './terminals'

export { prepareTerminals } from './terminals'

export function TerminalView({ agentId, isShell }: TerminalName) {
  const frame = useRef<HTMLDivElement>(null)
  const isFinding = useUi((ui) => ui.findingId === agentId && !isShell)

  useLayoutEffect(() => {
    const element = frame.current
    if (!element) return
    const shown = terminalOf({ agentId, isShell })
    shown.showIn(element)
    // A shell's panel holds the focus for it while it loads.
    const { activeElement, body } = document
    const isFree = activeElement === body && element.closest('.agent[data-selected]') !== null
    if (isShell ? activeElement?.matches('.shell') : isFree) shown.terminal.focus()
    const observer = new ResizeObserver(() => shown.fit())
    observer.observe(element)
    return () => observer.disconnect()
  }, [agentId, isShell])

  return (
    <div className="terminal-view" role="group" aria-label={isShell ? 'Terminal of the shell' : 'Terminal'}>
      <div ref={frame} className="terminal-frame" />
      {isFinding && <TerminalFind agentId={agentId} />}
    </div>
  )
}
