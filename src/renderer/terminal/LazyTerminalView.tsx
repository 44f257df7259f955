import { lazy, Suspense } from 'react'
import type { TerminalName } from '../../core/protocol/messages'

/** xterm is a third of the page's code, and no terminal runs when the app starts. */
const TerminalView = lazy(async () => {
  const terminal = await import('./TerminalView')
  await terminal.prepareTerminals()
  return { default: terminal.TerminalView }
})

export function LazyTerminalView({ agentId, isShell }: TerminalName) {
  return (
    // The fallback can be given the focus in the meantime. As it goes, the terminal takes that over.
    <Suspense fallback={<div data-prompt={isShell ? undefined : ''} className="spacer" tabIndex={-1} />}>
      <TerminalView agentId={agentId} isShell={isShell} />
    </Suspense>
  )
}
