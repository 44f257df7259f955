import { spawnSync } from 'node:child_process'
import { accessSync, constants, existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'

const electronPackage = dirname(createRequire(import.meta.url).resolve('electron/package.json'))
const ownDist = join(electronPackage, 'dist')
const dist = process.env.ELECTRON_OVERRIDE_DIST_PATH ?? ownDist
const pathFile = join(electronPackage, 'path.txt')

/** A blocked network often hangs rather than refuses, so reachability gets its own short limit. */
const REACH_LIMIT_MS = 8_000
const DOWNLOAD_LIMIT_MS = 600_000
const RELEASES = 'https://github.com/electron/electron/releases'

const isDownloaded = () => existsSync(join(dist, existsSync(pathFile) ? readFileSync(pathFile, 'utf8') : 'electron'))

function isWritable(folder) {
  try {
    return accessSync(folder, constants.W_OK) === undefined
  } catch {
    return false
  }
}

async function mayDownload() {
  // fetch ignores proxies and mirrors, so with either only the installer can tell.
  const { ELECTRON_MIRROR, HTTPS_PROXY, https_proxy } = process.env
  if (ELECTRON_MIRROR || HTTPS_PROXY || https_proxy) return true
  const signal = AbortSignal.timeout(REACH_LIMIT_MS)
  return fetch(RELEASES, { method: 'HEAD', signal }).then(
    (response) => response.ok,
    () => false,
  )
}

async function downloadOfficial() {
  if (!(await mayDownload())) return false
  const installer = join(electronPackage, 'install.js')
  return spawnSync(process.execPath, [installer], { timeout: DOWNLOAD_LIMIT_MS }).status === 0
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
    console.log('Downloading Electron…')
    if (!(await downloadOfficial()) && !fallBack(dist, pathFile)) {
      throw new Error(
        'Electron could not be downloaded from GitHub. Check the network, set ELECTRON_MIRROR to a mirror,\n' +
          'or set ELECTRON_OVERRIDE_DIST_PATH to a folder that holds Electron 41 or later.',
      )
    }
  }
  return dist
}
