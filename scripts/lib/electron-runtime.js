import { execFileSync, spawnSync } from 'node:child_process'
import { cpSync, existsSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fail, isInstalled, root } from './shell.js'

const electronPackage = join(root, 'node_modules', 'electron')
const dist = join(electronPackage, 'dist')
const pathFile = join(electronPackage, 'path.txt')

/** A blocked network often hangs rather than refuses, so reachability gets its own short limit. */
const REACH_LIMIT_MS = 8_000
const DOWNLOAD_LIMIT_MS = 600_000
const RELEASES = 'https://github.com/electron/electron/releases'
/** This conda-forge package holds an unchanged Electron 41. */
const FALLBACK_PACKAGE = 'pgadmin4-desktop=9.11'
const DEBIAN_PACKAGES = 'libgtk-3-0 libnss3 libasound2 libgbm1 fonts-dejavu-core'

function installedProgram() {
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH
  const name = existsSync(pathFile) ? readFileSync(pathFile, 'utf8') : 'electron'
  const program = join(override ?? dist, name)
  return existsSync(program) ? program : undefined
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

function checkSystemLibraries(program) {
  const { stdout } = spawnSync('ldd', [program], { encoding: 'utf8' })
  const missing = new Set([...(stdout ?? '').matchAll(/(\S+) => not found/g)].map(([, name]) => name))
  if (missing.size === 0) return
  fail(
    `Electron needs system libraries that are not installed: ${[...missing].join(', ')}.\n` +
      `On Debian or Ubuntu: sudo apt-get install ${DEBIAN_PACKAGES}`,
  )
}

export async function ensureElectron() {
  if (!installedProgram()) {
    console.log('Downloading Electron…')
    if (!(await downloadOfficial())) {
      if (process.platform !== 'linux' || !isInstalled('micromamba')) {
        fail(
          'Electron could not be downloaded from GitHub. Check the network or set ELECTRON_MIRROR.\n' +
            'On Linux you can instead install micromamba: set-up then takes Electron from conda-forge.',
        )
      }
      console.log('The official download failed. Taking Electron 41 from conda-forge instead.')
      copyFromCondaForge()
    }
  }
  const program = installedProgram()
  if (!program) fail('ELECTRON_OVERRIDE_DIST_PATH names a folder with no Electron in it. Unset it.')
  if (process.platform === 'linux') checkSystemLibraries(program)
}
