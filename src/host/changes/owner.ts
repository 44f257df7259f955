import type { Session } from '../sessions/session'
import type { SettingsStore } from '../storage/settings-store'
import type { Environment } from '../system/environment'
import type { Folders } from '../trust/admission'
import type { TrustStore } from '../trust/trust-store'
import type { Neighbours } from './neighbours'

/** The agent whose changes are recorded. */
export interface ChangesOwner {
  session: Session
  folders: Folders
  /** Where it works now. */
  workFolder: () => string
  settings: SettingsStore
  trust: TrustStore
  neighbours: Neighbours
  env: () => Environment
  /** The owners of tasks that stand for it. */
  names: () => string[]
  /** Whether a process of ours is behind it. */
  isRunning: () => boolean
  /** Why it is to have no checkpoints, whatever its folder is. */
  whyNoCheckpoints: () => string | undefined
  /** Whether it waits for the user's answer. */
  isAsking: () => boolean
  logError: (text: string) => void
  changed: () => void
}

export const startFolderOf = ({ folders }: ChangesOwner) => folders.worktreeFolder ?? folders.folder
