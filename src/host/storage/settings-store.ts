import { join } from 'node:path'
import { DEFAULT_SETTINGS } from '../../core/settings/defaults'
import { settingsSchema, type Settings } from '../../core/settings/schema'
import { VersionedFile, type FileFormat, type Troubles } from './versioned-file'

export const SETTINGS_FORMAT: FileFormat<Partial<Settings>> = {
  version: 3,
  schema: settingsSchema.partial(),
  migrations: { 1: (chosen) => chosen, 2: (chosen) => chosen },
}
export const settingsPath = (dataFolder: string) => join(dataFolder, 'settings.json')

/** Only what the person has chosen is stored, so that the rest follows the defaults of each release. */
export class SettingsStore {
  current: Settings
  #chosen: Partial<Settings>
  readonly #file: VersionedFile<Partial<Settings>>

  constructor(dataFolder: string, troubles: Troubles) {
    this.#file = new VersionedFile(settingsPath(dataFolder), SETTINGS_FORMAT, troubles)
    this.#chosen = this.#file.read() ?? {}
    this.current = { ...DEFAULT_SETTINGS, ...this.#chosen }
  }

  change(change: Partial<Settings>): void {
    this.#chosen = { ...this.#chosen, ...change }
    this.current = { ...this.current, ...change }
    this.#file.write(this.#chosen)
  }

  settled(): Promise<void> {
    return this.#file.settled()
  }
}
