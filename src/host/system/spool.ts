import { closeSync, openSync, readSync, unlinkSync, writeSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { DetailStore, StoredAt } from '../../core/log/log'

const descriptors = new FinalizationRegistry(closeSync)

/** Keeps a log's tool inputs and results out of memory, in a file that has no name and so goes with the process. */
export class Spool implements DetailStore {
  #descriptor?: number
  #size = 0

  put(text: string): StoredAt | undefined {
    try {
      const bytes = Buffer.from(text)
      if (writeSync(this.#open(), bytes, 0, bytes.length, this.#size) < bytes.length) return undefined
      this.#size += bytes.length
      return [this.#size - bytes.length, bytes.length]
    } catch {
      // With no room on disk, the caller keeps the text in memory.
      return undefined
    }
  }

  get([offset, length]: StoredAt): string {
    const bytes = Buffer.alloc(length)
    readSync(this.#open(), bytes, 0, length, offset)
    return bytes.toString()
  }

  #open(): number {
    if (this.#descriptor !== undefined) return this.#descriptor
    const path = join(tmpdir(), `taskdeck-${crypto.randomUUID()}`)
    this.#descriptor = openSync(path, 'wx+', 0o600)
    descriptors.register(this, this.#descriptor)
    unlinkSync(path)
    return this.#descriptor
  }
}
