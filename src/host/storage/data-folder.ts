import { mkdirSync, mkdtempSync, rmdirSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import type { Environment } from '../system/environment'
import { whyFileFailed } from '../system/file-errors'

function platformFolder(env: Environment, platform: NodeJS.Platform): string {
  if (platform === 'darwin') return join(homedir(), 'Library', 'Application Support')
  if (platform === 'win32') return env.APPDATA || join(homedir(), 'AppData', 'Roaming')
  return env.XDG_CONFIG_HOME || join(homedir(), '.config')
}

/** The data folder, where Electron would put it. `taskdeck mcp` must find the same folder without Electron. */
export const dataFolderOf = (env: Environment, platform = process.platform) =>
  resolve(env.TASKDECK_HOME || join(platformFolder(env, platform), 'Taskdeck'))

/** Holds Chromium's cache, and the lock that keeps to one window for each data folder. */
export const electronFolderIn = (dataFolder: string) => join(dataFolder, 'electron')

/** Why the window cannot use this folder, if so. Chromium would mistake a lock that it cannot write for another window's. */
export function whyCannotOpen(dataFolder: string): string | undefined {
  try {
    mkdirSync(electronFolderIn(dataFolder), { recursive: true, mode: 0o700 })
    rmdirSync(mkdtempSync(join(electronFolderIn(dataFolder), 'probe-')))
    return undefined
  } catch (error) {
    return `The data folder ${dataFolder} cannot be written: ${whyFileFailed(error)}. Mend that, or set TASKDECK_HOME to another folder.`
  }
}
