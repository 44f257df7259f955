import { ActDialog } from './acts/ActDialog'
import { AgentView } from './agent/AgentView'
import { useShownIds } from './agent/panes'
import { KeysDialog } from './commands/KeysDialog'
import { useShortcuts } from './commands/shortcuts'
import { Confirmation } from './common/Confirmation'
import { Notices } from './common/Notices'
import { LauncherDialog } from './launcher/LauncherDialog'
import { Welcome } from './launcher/Welcome'
import { TablessLinkBars } from './machines/LinkBar'
import { SshDialog } from './machines/SshDialog'
import { RunDialogs } from './runs/RunDialogs'
import { SettingsDialog } from './settings/SettingsDialog'
import { useShell } from './shell/useShell'
import { useSetting } from './state/settings'
import { useUi } from './state/ui'
import { Switcher } from './switcher/Switcher'
import { useHasSidebar } from './tabs/order'
import { Sidebar } from './tabs/Sidebar'
import { TabBar } from './tabs/TabBar'

export function App() {
  const shownIds = useShownIds()
  const hasSidebar = useHasSidebar()
  const dialog = useUi((ui) => ui.dialog)
  useShortcuts()
  useShell()
  // Redraw when a key is rebound, since keys are named all over the page.
  useSetting('keys')

  return (
    <>
      <div className="window" data-sidebar={hasSidebar || undefined}>
        {shownIds.length > 0 && (hasSidebar ? <Sidebar /> : <TabBar />)}
        <div className="beside-tabs">
          <Notices />
          <TablessLinkBars />
          <main>
            {shownIds.map((id) => (
              <AgentView key={id} agentId={id} isPaired={shownIds.length > 1} />
            ))}
            {shownIds.length === 0 && <Welcome />}
          </main>
        </div>
      </div>
      <RunDialogs />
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
