// What is stored of runs: each lead's latest, and the options last used in each project.
import { join } from 'node:path'
import { z } from 'zod'
import { launchOptionsSchema } from '../../core/launch/arguments'
import { runSchema } from '../../core/runs/model'
import { runOptionsSchema, type RunOptions } from '../../core/runs/options'
import { VersionedFile, type Troubles } from './versioned-file'

const MAX_PROJECTS = 200
const text = z.string()

/** What stays the same for as long as a run lasts. */
const settingSchema = z.object({
  repository: z.object({ root: text, gitFolder: text, folder: text, commonFolder: text, hash: text, ignoreFile: text }),
  /** The user's commit when the run began. */
  base: text,
  /** The commit on top of `base` that holds what they had not committed. */
  snapshot: text.optional(),
  /** Holds the worktrees. A real path, as git records them. */
  worktreesFolder: text,
  claudeFolder: text,
  listKey: z.string().regex(/^[\w-]+$/),
  /** The id of the lead's list that this one is a copy of. */
  copiedFrom: text.optional(),
  /** What the workers are started with, but for their folder. */
  launch: launchOptionsSchema,
  /** The folder whose trust counts. */
  leadFolder: text,
  /** What the user asked the lead for. */
  request: text.optional(),
})
export type RunSetting = z.infer<typeof settingSchema>

const storedRunSchema = z.object({ setting: settingSchema, run: runSchema })
export type RunFile = VersionedFile<z.infer<typeof storedRunSchema>>

export const runFileOf = (dataFolder: string, leadId: string, troubles: Troubles): RunFile =>
  new VersionedFile(join(dataFolder, 'runs', `${leadId}.json`), { version: 1, schema: storedRunSchema }, troubles)

const optionsSchema = z.object({ projects: z.array(z.object({ folder: text, options: runOptionsSchema })) })
type StoredOptions = z.infer<typeof optionsSchema>

export class RememberedOptions {
  readonly #file: VersionedFile<StoredOptions>
  /** Newest first. */
  #projects: StoredOptions['projects']

  constructor(dataFolder: string, troubles: Troubles) {
    this.#file = new VersionedFile(
      join(dataFolder, 'run-options.json'),
      { version: 1, schema: optionsSchema },
      troubles,
    )
    this.#projects = this.#file.read()?.projects ?? []
  }

  of(folder: string): RunOptions | undefined {
    return this.#projects.find((project) => project.folder === folder)?.options
  }

  set(folder: string, options: RunOptions): void {
    const others = this.#projects.filter((project) => project.folder !== folder)
    this.#projects = [{ folder, options }, ...others].slice(0, MAX_PROJECTS)
    this.#file.write({ projects: this.#projects })
  }

  settled(): Promise<void> {
    return this.#file.settled()
  }
}
