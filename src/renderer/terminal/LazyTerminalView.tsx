import { lazy, Suspense } from 'react'

/** xterm is a third of the page's code, and no terminal runs when the app starts. */
const TerminalView = lazy(async () => {
  const terminal = await import('./TerminalView')
  await terminal.prepareTerminals()
  return { default: terminal.TerminalView }
})

export function LazyTerminalView({ agentId }: { agentId: string }) {
  return (
    // The fallback can be given the focus in the meantime. As it goes, the terminal takes that over.
    <Suspense fallback={<div id="prompt" className="spacer" tabIndex={-1} />}>
      <TerminalView agentId={agentId} />
    </Suspense>
  )
}
