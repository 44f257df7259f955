import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import programs from '../../scripts/lib/electron-programs.json'

export const LIBRARY_ADVICE =
  'On Debian or Ubuntu: sudo apt-get install libgtk-3-0 libnss3 libgbm1 fonts-dejavu-core libasound2t64 (before Ubuntu 24.04 and Debian 13, libasound2).'

/** The Electron that runs the window, if it is there. Requiring its package would start a download. */
export function electronProgram(env = process.env, platform = process.platform): string | undefined {
  if (process.versions.electron) return process.execPath
  try {
    const folder = dirname(createRequire(import.meta.url).resolve('electron/package.json'))
    const name = platform === 'darwin' || platform === 'win32' ? programs[platform] : programs.linux
    const given = env.ELECTRON_OVERRIDE_DIST_PATH
    const program = join(given ?? join(folder, 'dist'), name)
    return existsSync(program) && (given || existsSync(join(folder, 'path.txt'))) ? program : undefined
  } catch {
    return undefined
  }
}

export const installerIn = (appFolder: string) => join(appFolder, 'scripts', 'install-electron.js')
export const hasDisplay = () =>
  process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY)
