import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import type { Environment } from '../claude/environment'

function platformFolder(env: Environment): string {
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support')
  if (process.platform === 'win32') return env.APPDATA || join(homedir(), 'AppData', 'Roaming')
  return env.XDG_CONFIG_HOME || join(homedir(), '.config')
}

/** Where Electron would put it. `taskdeck mcp` must find the same folder without Electron. */
export const dataFolderOf = (env: Environment) => resolve(env.TASKDECK_HOME || join(platformFolder(env), 'Taskdeck'))
