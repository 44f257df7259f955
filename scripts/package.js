// Builds the standalone app into dist/. With --installers, also what this system installs from; that downloads tools.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { build } from 'electron-builder'
import { ensureElectron } from './lib/electron-runtime.js'

const electronDist = await ensureElectron()
const electronVersion = readFileSync(join(electronDist, 'version'), 'utf8').trim().replace(/^v/, '')
await build({
  dir: !process.argv.includes('--installers'),
  publish: 'never',
  // electron-builder makes no .deb without this field, and Taskdeck has no site.
  config: { electronDist, electronVersion, extraMetadata: { homepage: 'https://taskdeck.invalid' } },
})
