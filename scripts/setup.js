// Installs whatever is missing. With --window, that includes the Electron runtime.
import { ensureElectron } from './lib/electron-runtime.js'
import { ensurePackages } from './lib/packages.js'

ensurePackages()
if (process.argv.includes('--window')) await ensureElectron()
