import '@fontsource-variable/inter'
import '@fontsource-variable/jetbrains-mono'
import '@fontsource/noto-sans-symbols/symbols-400.css'
import '@fontsource/noto-sans-symbols-2/symbols-400.css'
import './common/tokens.css'
import './common/base.css'
import { createRoot } from 'react-dom/client'
import { App } from './App'
import { confirmQuit } from './commands/actions'
import { feedNativeMenu } from './commands/native-menu'
import { takeDroppedFiles } from './shell/drops'
import { reportFault, reportUncaughtFaults } from './shell/faults'
import { followHost } from './state/host-state'

reportUncaughtFaults()
window.taskdeck.onQuitRequested(confirmQuit)
takeDroppedFiles()
await followHost()
feedNativeMenu()
createRoot(document.getElementById('root') as HTMLElement, { onCaughtError: reportFault }).render(<App />)
