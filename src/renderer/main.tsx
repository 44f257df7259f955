import '@fontsource-variable/inter'
import '@fontsource-variable/jetbrains-mono'
import './common/tokens.css'
import './common/base.css'
import { createRoot } from 'react-dom/client'
import { App } from './App'
import { confirmQuit } from './commands/actions'
import { openDroppedFiles } from './common/drops'
import { followHost } from './state/workspace'

window.taskdeck.onQuitRequested(confirmQuit)
openDroppedFiles()
await followHost()
createRoot(document.getElementById('root') as HTMLElement).render(<App />)
