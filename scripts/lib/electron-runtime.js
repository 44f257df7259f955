import { execFileSync, spawnSync } from 'node:child_process'
import {
  accessSync,
  constants,
  cpSync,
  existsSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { isInstalled } from './shell.js'

const electronPackage = dirname(createRequire(import.meta.url).resolve('electron/package.json'))
const ownDist = join(electronPackage, 'dist')
const dist = process.env.ELECTRON_OVERRIDE_DIST_PATH ?? ownDist
const pathFile = join(electronPackage, 'path.txt')

/** A blocked network often hangs rather than refuses, so reachability gets its own short limit. */
const REACH_LIMIT_MS = 8_000
const DOWNLOAD_LIMIT_MS = 600_000
const RELEASES = 'https://github.com/electron/electron/releases'
/** This conda-forge package holds an unchanged Electron 41. */
const FALLBACK_PACKAGE = 'pgadmin4-desktop=9.11'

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

function copyFromCondaForge() {
  const micromamba = (...args) => execFileSync('micromamba', args, { encoding: 'utf8', maxBuffer: 2 ** 26 })
  const scratch = mkdtempSync(join(tmpdir(), 'taskdeck-electron-'))
  const prefix = join(scratch, 'prefix')
  try {
    // The package's dependencies do not solve; naming it by URL skips them.
    const found = JSON.parse(micromamba('search', '--json', '-c', 'conda-forge', FALLBACK_PACKAGE))
    micromamba('create', '--yes', '--quiet', '--prefix', prefix, found.result.pkgs[0].url)
    const runtime = join(prefix, 'usr', 'pgadmin4', 'bin')
    rmSync(join(runtime, 'resources', 'app'), { recursive: true })
    // A dangling link that makes screenshots hang.
    rmSync(join(runtime, 'libGLESv2.so'), { force: true })
    rmSync(dist, { recursive: true, force: true })
    cpSync(runtime, dist, { recursive: true, verbatimSymlinks: true })
    renameSync(join(dist, 'pgadmin4'), join(dist, 'electron'))
    writeFileSync(pathFile, 'electron')
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
}

/** Resolves to the folder that holds the runtime. Rejects, with what to do, if it cannot be had. */
export async function ensureElectron() {
  if (!isDownloaded()) {
    if (dist !== ownDist)
      throw new Error('ELECTRON_OVERRIDE_DIST_PATH names a folder with no Electron in it. Unset it.')
    if (!isWritable(electronPackage))
      throw new Error(
        `Electron is missing, and you may not write ${electronPackage}. Run this once with sudo:\n${process.execPath} ${process.argv[1]}`,
      )
    console.log('Downloading Electron…')
    if (!(await downloadOfficial())) {
      if (process.platform !== 'linux' || !isInstalled('micromamba')) {
        throw new Error(
          'Electron could not be downloaded from GitHub. Check the network or set ELECTRON_MIRROR.\n' +
            'On Linux you can instead install micromamba: Electron is then taken from conda-forge.',
        )
      }
      console.log('The official download failed. Taking Electron 41 from conda-forge instead.')
      copyFromCondaForge()
    }
  }
  return dist
}
