import type { ChildProcess } from 'node:child_process'
import type { Readable } from 'node:stream'

const PIECE_BYTES = 2048
const WORK_MS = 4
const REST_MS = 8
/** More than any pipe holds. Past this much after the child's exit, some other process is writing. */
const MAX_LEFT_BYTES = 4 * 1024 * 1024

/**
 * Hands on a child's output a little at a time. Under a flood the child waits, and keys and other agents do not.
 * Resolves when all of it has been handed on.
 */
export function readPaced(child: ChildProcess, output: Readable | null, take: (bytes: Buffer) => void): Promise<void> {
  let waiting: Buffer = Buffer.alloc(0)
  let isResting = false
  let hasExited = false
  let isClosed = output === null

  return new Promise((resolve) => {
    function work(): void {
      const until = performance.now() + WORK_MS
      while (!isResting && waiting.length > 0 && performance.now() < until) {
        take(waiting.subarray(0, PIECE_BYTES))
        waiting = waiting.subarray(PIECE_BYTES)
      }
      if (!isResting && performance.now() >= until) {
        isResting = true
        setTimeout(() => ((isResting = false), work()), REST_MS)
      }
      // A dead child's pipes are closed soon, so what they hold is fetched at once.
      if (hasExited ? waiting.length > MAX_LEFT_BYTES : isResting) output?.pause()
      else output?.resume()
      if (isClosed && waiting.length === 0) resolve()
    }

    output?.on('data', (bytes: Buffer) => {
      waiting = waiting.length > 0 ? Buffer.concat([waiting, bytes]) : bytes
      work()
    })
    output?.on('close', () => ((isClosed = true), work()))
    child.on('exit', () => ((hasExited = true), work()))
  })
}
