import { readFileSync, renameSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import type { z } from 'zod'
import { asNumber, asObject, parseJson, type JsonObject } from '../../core/json'
import { decodeText } from '../../core/records/line-splitter'
import { errorCode, whyFileFailed } from '../system/file-errors'
import { replaceFile } from './replace-file'

export interface FileFormat<Data> {
  version: number
  schema: z.ZodType<Data>
  /** By each older version, the step that takes a file to the next. */
  migrations?: Record<number, (stored: JsonObject) => JsonObject>
}

/** Where the user is told of a file that cannot be read or saved. */
export interface Troubles {
  add(text: string): void
  /** The trouble is over. */
  withdraw?(text: string): void
}

const RETRY_MS = 2_000

function migrated(stored: JsonObject, from: number, format: FileFormat<unknown>): JsonObject | undefined {
  if (from === format.version) return stored
  const step = format.migrations?.[from]
  return step && migrated(step(stored), from + 1, format)
}

/**
 * One of our own JSON files. It is replaced whole or not at all, and one that we cannot read is never overwritten.
 * One of an older format is migrated, and kept as `NAME.format-N` before it is first replaced.
 */
export class VersionedFile<Data extends object> {
  /** Why the file must not be touched, once that is known. */
  #refusal?: string
  /** What the file is to hold. Null: there is to be no file. */
  #wanted?: string | null
  #saved?: string | null
  #original?: { path: string; text: string }
  #failure?: string
  #retry?: NodeJS.Timeout
  #lastSave: Promise<void> = Promise.resolve()

  constructor(
    private readonly path: string,
    private readonly format: FileFormat<Data>,
    private readonly troubles: Troubles,
  ) {}

  read(): Data | undefined {
    let text: string
    try {
      text = decodeText(readFileSync(this.path))
    } catch (error) {
      return errorCode(error) === 'ENOENT' ? undefined : this.#leaveAlone(`cannot be read: ${whyFileFailed(error)}`)
    }
    const stored = asObject(parseJson(text))
    const version = asNumber(stored.version) ?? 0
    if (version > this.format.version) return this.#setAside(`is from a newer Taskdeck (format ${version})`)
    const { data } = this.format.schema.safeParse(migrated(stored, version, this.format))
    if (!data) return this.#setAside('is damaged')
    if (version < this.format.version) this.#original = { path: `${this.path}.format-${version}`, text }
    return data
  }

  /** Saves in the background. A failure is reported, and tried again until the save works. */
  write(data: Data): void {
    this.#want(this.#textOf(data))
  }

  /** Saves with no retry, for a caller that passes a failure on. Rejects with the cause. */
  async writeOnce(data: Data): Promise<void> {
    if (this.#refusal) throw new Error(this.#refusal)
    await this.#store(this.#textOf(data))
  }

  remove(): void {
    this.#want(null)
  }

  /** Resolves when every save so far has ended. One that has failed gets a last try. */
  async settled(): Promise<void> {
    this.#enqueue()
    await this.#lastSave
    clearTimeout(this.#retry)
  }

  #textOf(data: Data): string {
    return JSON.stringify({ version: this.format.version, ...data })
  }

  #want(text: string | null): void {
    if (this.#refusal || text === this.#wanted) return
    this.#wanted = text
    this.#enqueue()
  }

  #enqueue(): void {
    this.#lastSave = this.#lastSave.then(async () => {
      const text = this.#wanted
      clearTimeout(this.#retry)
      try {
        if (text !== undefined && text !== this.#saved) await this.#store(text)
        this.#setFailure(undefined)
      } catch (error) {
        this.#setFailure((error as Error).message)
        this.#retry = setTimeout(() => this.#enqueue(), RETRY_MS).unref()
      }
    })
  }

  async #store(text: string | null): Promise<void> {
    try {
      if (this.#original) await replaceFile(this.#original.path, this.#original.text)
      this.#original = undefined
      await (text === null ? rm(this.path, { force: true }) : replaceFile(this.path, text))
      this.#saved = text
    } catch (cause) {
      const why = whyFileFailed(cause)
      throw new Error(`${this.path} could not be saved: ${why}. What it held before is unharmed.`, { cause })
    }
  }

  #setFailure(failure: string | undefined): void {
    if (failure === this.#failure) return
    if (this.#failure) this.troubles.withdraw?.(this.#failure)
    if (failure) this.troubles.add(failure)
    this.#failure = failure
  }

  #setAside(why: string): undefined {
    const kept = `${this.path}.kept-${Date.now()}`
    try {
      renameSync(this.path, kept)
    } catch {
      return this.#leaveAlone(why)
    }
    this.troubles.add(`${this.path} ${why}. It is kept as ${kept}.`)
  }

  #leaveAlone(why: string): undefined {
    this.#refusal = `${this.path} ${why}. It is left as it is, and changes are not saved.`
    this.troubles.add(this.#refusal)
  }
}
