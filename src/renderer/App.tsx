import { ActDialog } from './acts/ActDialog'
import { AgentView } from './agent/AgentView'
import { KeysDialog } from './commands/KeysDialog'
import { useShortcuts } from './commands/shortcuts'
import { Confirmation } from './common/Confirmation'
import { Notices } from './common/Notices'
import { LauncherDialog } from './launcher/LauncherDialog'
import { Welcome } from './launcher/Welcome'
import { TablessLinkBars } from './machines/LinkBar'
import { SshDialog } from './machines/SshDialog'
import { SettingsDialog } from './settings/SettingsDialog'
import { useShell } from './shell/useShell'
import { useSetting } from './state/settings'
import { useUi } from './state/ui'
import { useHostState } from './state/host-state'
import { Switcher } from './switcher/Switcher'
import { TabBar } from './tabs/TabBar'

export function App() {
  const selectedId = useHostState((state) => state.selectedId)
  const dialog = useUi((ui) => ui.dialog)
  useShortcuts()
  useShell()
  // Redraw when a key is rebound, since keys are named all over the page.
  useSetting('keys')

  return (
    <>
      {selectedId && <TabBar />}
      <Notices />
      <TablessLinkBars />
      <main>{selectedId ? <AgentView key={selectedId} agentId={selectedId} /> : <Welcome />}</main>
      {dialog === 'launcher' && <LauncherDialog />}
      {dialog === 'switcher' && <Switcher />}
      {dialog === 'keys' && <KeysDialog />}
      {dialog === 'settings' && <SettingsDialog />}
      <ActDialog />
      <Confirmation />
      <SshDialog />
    </>
  )
}
