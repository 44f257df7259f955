import { createReadStream, type Stats } from 'node:fs'
import { open, stat } from 'node:fs/promises'

/** Small enough that parsing one never holds up a key. */
const CHUNK_BYTES = 256 * 1024
/** This much from each end of what was read tells a file that has grown from one that was written anew. */
const SAMPLE_BYTES = 4096

/** The file is no longer the one that was read so far. */
export class LogReplacedError extends Error {}

/** Reads a growing file from where it left off. */
export class FileTail {
  changedAt = 0
  #offset = 0
  #inode?: number
  #head: Buffer = Buffer.alloc(0)
  #tail: Buffer = Buffer.alloc(0)

  constructor(readonly path: string) {}

  /** The bytes that are new since the last call. */
  async *read(): AsyncGenerator<Buffer> {
    const stats = await stat(this.path)
    if (stats.isFile() && (await this.#isReplaced(stats))) throw new LogReplacedError()
    this.changedAt = stats.mtimeMs
    if (stats.isFile() && stats.size <= this.#offset) return
    const start = stats.isFile() ? this.#offset : undefined
    for await (const bytes of createReadStream(this.path, {
      start,
      highWaterMark: CHUNK_BYTES,
    }) as AsyncIterable<Buffer>) {
      if (this.#offset < SAMPLE_BYTES)
        this.#head = Buffer.concat([this.#head, bytes.subarray(0, SAMPLE_BYTES - this.#offset)])
      this.#tail = Buffer.concat([this.#tail, bytes.subarray(-SAMPLE_BYTES)]).subarray(-SAMPLE_BYTES)
      this.#offset += bytes.length
      yield bytes
    }
  }

  async #isReplaced({ size, ino, mtimeMs }: Stats): Promise<boolean> {
    if (size < this.#offset || (this.#inode ??= ino) !== ino) return true
    if (this.#offset === 0 || (mtimeMs === this.changedAt && size === this.#offset)) return false
    const file = await open(this.path)
    const holds = async (sample: Buffer, position: number) =>
      (await file.read(Buffer.alloc(sample.length), 0, sample.length, position)).buffer.equals(sample)
    try {
      return !(await holds(this.#head, 0)) || !(await holds(this.#tail, this.#offset - this.#tail.length))
    } finally {
      await file.close()
    }
  }
}
