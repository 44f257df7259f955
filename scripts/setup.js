// Installs whatever is missing. With --window, that includes the Electron runtime.
import { copyFromCondaForge } from './lib/conda-electron.js'
import { whyNodeIsTooOld } from './lib/node-version.js'
import { ensurePackages } from './lib/packages.js'
import { ensurePtyTarballs } from './lib/remote-pty.js'
import { fail } from './lib/shell.js'

const tooOld = whyNodeIsTooOld()
if (tooOld) fail(tooOld)
ensurePackages()
ensurePtyTarballs()
if (process.argv.includes('--window')) {
  const { ensureElectron } = await import('./lib/electron-runtime.js')
  await ensureElectron(copyFromCondaForge).catch((error) => fail(error.message))
}
