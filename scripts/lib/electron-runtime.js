import { spawnSync } from 'node:child_process'
import { accessSync, constants, existsSync, mkdtempSync, rmSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { certificateVariables, downloadVariables, npmSettings, withoutPasswords } from './download-settings.js'
import { whyNodeIsTooOld } from './node-version.js'

const require = createRequire(import.meta.url)
const electronPackage = dirname(require.resolve('electron/package.json'))
const ownDist = join(electronPackage, 'dist')
const dist = process.env.ELECTRON_OVERRIDE_DIST_PATH ?? ownDist
const pathFile = join(electronPackage, 'path.txt')

const DOWNLOAD_LIMIT_MS = 600_000
const ADVICE = `Check the network. Behind a proxy, set HTTPS_PROXY or npm's https-proxy, and npm's cafile if it has its own certificate.
Or set ELECTRON_MIRROR to a mirror, or set ELECTRON_OVERRIDE_DIST_PATH to a folder that holds Electron 41 or later.`

const program = join(dist, require('./electron-programs.json')[process.platform] ?? 'electron')

/** Electron's installer writes `path.txt` last, so without it the package's own folder may be half unpacked. */
const isDownloaded = () => existsSync(program) && (dist !== ownDist || existsSync(pathFile))

function isWritable(folder) {
  try {
    return accessSync(folder, constants.W_OK) === undefined
  } catch {
    return false
  }
}

/** Returns why it failed, if it did. */
function downloadOfficial() {
  const npm = npmSettings(process.env)
  const scratch = mkdtempSync(join(tmpdir(), 'taskdeck-download-'))
  const added = { ...downloadVariables(process.env, npm), ...certificateVariables(process.env, npm, scratch) }
  const installer = fileURLToPath(new URL('run-installer.js', import.meta.url))
  const { status, error, stderr } = spawnSync(process.execPath, ['--no-warnings', installer], {
    // The installer's progress bar would hide the cause.
    env: { ...process.env, ...added, ELECTRON_GET_NO_PROGRESS: '1' },
    encoding: 'utf8',
    timeout: DOWNLOAD_LIMIT_MS,
  })
  rmSync(scratch, { recursive: true })
  if (status === 0) return undefined
  const said = /^\w*Error\b.*/m.exec(stderr)?.[0] ?? stderr?.trim().split('\n')[0]
  const cause =
    error?.code === 'ETIMEDOUT' ? `it took over ${DOWNLOAD_LIMIT_MS / 60_000} minutes` : (error?.message ?? said)
  const route = added.https_proxy ? `The proxy is ${added.https_proxy}` : 'No proxy is set'
  return withoutPasswords(`Electron could not be downloaded: ${cause}\n${route}`)
}

/** Resolves to the folder that holds the runtime. Rejects, with what to do, if it cannot be had. */
export async function ensureElectron(fallBack = () => false) {
  if (!isDownloaded()) {
    if (dist !== ownDist)
      throw new Error('ELECTRON_OVERRIDE_DIST_PATH names a folder with no Electron in it. Unset it.')
    if (!isWritable(electronPackage))
      throw new Error(
        `Electron is missing, and you may not write ${electronPackage}. Run this once with sudo:\n${process.execPath} ${process.argv[1]}`,
      )
    const tooOld = whyNodeIsTooOld()
    if (tooOld) throw new Error(tooOld)
    console.log('Downloading Electron…')
    const failure = downloadOfficial()
    if (failure && !fallBack(dist, pathFile)) throw new Error(`${failure}\n${ADVICE}`)
  }
  return dist
}
