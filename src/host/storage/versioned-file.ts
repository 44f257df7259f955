import { readFileSync, renameSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import type { z } from 'zod'
import { asNumber, asObject, parseJson } from '../../core/json'
import { errorCode, whyFileFailed } from '../file-errors'
import { replaceFile } from './replace-file'

export interface FileFormat<Data> {
  version: number
  schema: z.ZodType<Data>
}

/** One of our own JSON files. It is replaced whole or not at all, and one that we cannot read is never overwritten. */
export class VersionedFile<Data extends object> {
  #mayWrite = true
  #written?: string
  #lastWrite: Promise<void> = Promise.resolve()

  constructor(
    private readonly path: string,
    private readonly format: FileFormat<Data>,
    private readonly report: (trouble: string) => void,
  ) {}

  /** Whether the last write succeeded, once it has settled. */
  get isSaved(): boolean {
    return this.#mayWrite && this.#written !== undefined
  }

  read(): Data | undefined {
    let text: string
    try {
      text = readFileSync(this.path, 'utf8')
    } catch (error) {
      return errorCode(error) === 'ENOENT' ? undefined : this.#leaveAlone(`cannot be read: ${whyFileFailed(error)}`)
    }
    const stored = asObject(parseJson(text))
    const version = asNumber(stored.version) ?? 0
    if (version > this.format.version) return this.#setAside(`is from a newer Taskdeck (format ${version})`)
    const { data } = this.format.schema.safeParse(stored)
    return data && version === this.format.version ? data : this.#setAside('is damaged')
  }

  /** Does nothing if the file holds this already. After a failure, the next call tries again. */
  write(data: Data): void {
    const text = JSON.stringify({ version: this.format.version, ...data })
    if (text === this.#written) return
    this.#written = text
    // A write that a newer one has overtaken is left out.
    this.#enqueue(async () => (this.#written === text ? replaceFile(this.path, text) : undefined))
  }

  remove(): void {
    this.#written = undefined
    this.#enqueue(() => rm(this.path, { force: true }))
  }

  /** Resolves when every write so far has ended. */
  settled(): Promise<void> {
    return this.#lastWrite
  }

  #enqueue(change: () => Promise<void>): void {
    if (!this.#mayWrite) return
    this.#lastWrite = this.#lastWrite.then(change).catch((error: unknown) => {
      this.#written = undefined
      this.report(`${this.path} could not be saved: ${whyFileFailed(error)}. What it held before is unharmed.`)
    })
  }

  #setAside(why: string): undefined {
    const kept = `${this.path}.kept-${Date.now()}`
    try {
      renameSync(this.path, kept)
    } catch {
      return this.#leaveAlone(why)
    }
    this.report(`${this.path} ${why}. It is kept as ${kept}.`)
  }

  #leaveAlone(why: string): undefined {
    this.#mayWrite = false
    this.report(`${this.path} ${why}. It is left as it is, and changes are not saved.`)
  }
}
