import { lazy, Suspense } from 'react'

/** xterm is a third of the page's code, and no terminal runs when the app starts. */
const TerminalView = lazy(async () => {
  const terminal = await import('./TerminalView')
  await terminal.prepareTerminals()
  return { default: terminal.TerminalView }
})

export function LazyTerminalView({ agentId }: { agentId: string }) {
  return (
    <Suspense>
      <TerminalView agentId={agentId} />
    </Suspense>
  )
}
