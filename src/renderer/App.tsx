import { useEffect } from 'react'
import { AgentView } from './agent/AgentView'
import { KeysDialog } from './commands/KeysDialog'
import { useShortcuts } from './commands/shortcuts'
import { Confirmation } from './common/Confirmation'
import { Notices } from './common/Notices'
import { LauncherDialog } from './launcher/LauncherDialog'
import { Welcome } from './launcher/Welcome'
import { useUi } from './state/ui'
import { agentsOf, useWorkspace } from './state/workspace'
import { Switcher } from './switcher/Switcher'
import { TabBar } from './tabs/TabBar'

function useWindowTitle(): void {
  const title = useWorkspace((state) => {
    const waiting = agentsOf(state).filter(({ info }) => info.status === 'needs-you').length
    const name = state.agents[state.selectedId ?? '']?.info.name
    return `${waiting > 0 ? `(${waiting}) ` : ''}${name ? `${name} – ` : ''}Taskdeck`
  })
  useEffect(() => {
    document.title = title
  }, [title])
}

export function App() {
  const selectedId = useWorkspace((state) => state.selectedId)
  const dialog = useUi((ui) => ui.dialog)
  useShortcuts()
  useWindowTitle()

  return (
    <>
      {selectedId && <TabBar />}
      <Notices />
      <main>{selectedId ? <AgentView key={selectedId} agentId={selectedId} /> : <Welcome />}</main>
      {dialog === 'launcher' && <LauncherDialog />}
      {dialog === 'switcher' && <Switcher />}
      {dialog === 'keys' && <KeysDialog />}
      <Confirmation />
    </>
  )
}
