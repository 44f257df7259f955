import '@fontsource-variable/inter'
import '@fontsource-variable/jetbrains-mono'
import './common/tokens.css'
import './common/base.css'
import { createRoot } from 'react-dom/client'
import { App } from './App'
import { confirmQuit } from './commands/actions'
import { openDroppedFiles } from './common/drops'
import { followHost } from './state/workspace'
import { connectTerminals } from './terminal/terminals'
import { loadTerminalFont } from './terminal/theme'

window.taskdeck.onQuitRequested(confirmQuit)
connectTerminals()
openDroppedFiles()
await Promise.all([followHost(), loadTerminalFont()])
createRoot(document.getElementById('root') as HTMLElement).render(<App />)
