// Installs whatever is missing. With --window, that includes the Electron runtime.
import { ensurePackages } from './lib/packages.js'

ensurePackages()
if (process.argv.includes('--window')) await import('./install-electron.js')
