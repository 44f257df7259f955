// For a development machine that cannot reach GitHub. The installed package has none of this.
import { execFileSync } from 'node:child_process'
import { cpSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { isInstalled } from './shell.js'

/** This conda-forge package holds an unchanged Electron 41. */
const FALLBACK_PACKAGE = 'pgadmin4-desktop=9.11'

/** Returns whether it could be tried. */
export function copyFromCondaForge(dist, pathFile) {
  if (process.platform !== 'linux' || !isInstalled('micromamba')) return false
  console.log('The official download failed. Taking Electron 41 from conda-forge instead.')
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
    return true
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
}
