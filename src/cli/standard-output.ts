import { writeSync } from 'node:fs'
import { errorCode } from '../host/system/file-errors'

const STANDARD_OUTPUT = 1

/** Once text may be waiting in the stream, later text must queue behind it. A Windows console takes no raw bytes. */
let needsStream = process.platform === 'win32'

/** A reader such as `head` may close the pipe before we are done. */
function endIfUnread(error: unknown): never {
  if (errorCode(error) !== 'EPIPE') throw error
  process.exit()
}

export function outputStream(): NodeJS.WriteStream {
  if (!process.stdout.listeners('error').includes(endIfUnread)) process.stdout.on('error', endIfUnread)
  return process.stdout
}

/** Does without `process.stdout` where it can, since loading Node's streams and sockets is a tenth of a short command. */
export function printLine(text: string): void {
  let rest = Buffer.from(`${text}\n`)
  try {
    while (!needsStream && rest.length > 0) rest = rest.subarray(writeSync(STANDARD_OUTPUT, rest))
  } catch (error) {
    // The pipe is full, and does not block.
    if (errorCode(error) !== 'EAGAIN') endIfUnread(error)
    needsStream = true
  }
  if (needsStream) outputStream().write(rest)
}
