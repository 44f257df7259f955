import { open, stat, type FileHandle } from 'node:fs/promises'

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

  constructor(
    readonly path: string,
    private readonly chunkBytes = CHUNK_BYTES,
  ) {}

  /** The bytes that are new since the last call. Each chunk is overwritten once the next has been asked for. */
  async *read(): AsyncGenerator<Buffer> {
    const stats = await stat(this.path)
    const isFile = stats.isFile()
    if (isFile && (stats.size < this.#offset || (this.#inode ??= stats.ino) !== stats.ino)) throw new LogReplacedError()
    if (isFile && stats.size === this.#offset && stats.mtimeMs === this.changedAt) return
    const file = await open(this.path)
    try {
      if (isFile && !(await this.#holdsWhatWasRead(file))) throw new LogReplacedError()
      this.changedAt = stats.mtimeMs
      // A pipe has no size, and is read to its end.
      const buffers: Buffer[] = []
      let reads = 0
      const readAt = async (offset: number) => {
        const length = Math.min(isFile ? stats.size - offset : Infinity, this.chunkBytes)
        const buffer = (buffers[reads++ % 2] ??= Buffer.allocUnsafe(length))
        return buffer.subarray(0, length && (await file.read(buffer, 0, length, isFile ? offset : null)).bytesRead)
      }
      for (let bytes = await readAt(this.#offset); bytes.length > 0;) {
        // The next chunk is fetched while this one is worked on. If it fails, that is thrown when it is wanted.
        const next = readAt(this.#offset + bytes.length)
        next.catch(() => {})
        yield this.#take(bytes)
        bytes = await next
      }
    } finally {
      await file.close()
    }
  }

  #take(bytes: Buffer): Buffer {
    if (this.#offset < SAMPLE_BYTES)
      this.#head = Buffer.concat([this.#head, bytes.subarray(0, SAMPLE_BYTES - this.#offset)])
    this.#tail = Buffer.concat([this.#tail, bytes.subarray(-SAMPLE_BYTES)]).subarray(-SAMPLE_BYTES)
    this.#offset += bytes.length
    return bytes
  }

  async #holdsWhatWasRead(file: FileHandle): Promise<boolean> {
    const holds = async (sample: Buffer, position: number) =>
      sample.length === 0 ||
      (await file.read(Buffer.alloc(sample.length), 0, sample.length, position)).buffer.equals(sample)
    return (await holds(this.#head, 0)) && holds(this.#tail, this.#offset - this.#tail.length)
  }
}
