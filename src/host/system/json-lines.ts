// JSON over a stream, a value on each line. Not `readline`: from Node 22 on it also breaks at U+2028, which JSON leaves raw.
import type { Readable, Writable } from 'node:stream'
import { isObject, parseJson, type JsonObject } from '../../core/json'

/** A peer that sends more than this in one line, or reads so slowly that this much waits for it, is cut off. */
const MAX_WAITING = 256 * 1024 * 1024

/** A line that is no JSON object ends the stream, since nothing after it can be trusted to fit. */
export function readJsonLines(stream: Readable, take: (value: JsonObject) => void): void {
  let unfinished = ''
  stream.setEncoding('utf8').on('data', (text: string) => {
    const lines = text.split('\n')
    lines[0] = unfinished + lines[0]
    unfinished = lines.pop() ?? ''
    for (const value of lines.map(parseJson)) {
      if (!isObject(value)) return void stream.destroy()
      take(value)
    }
    if (unfinished.length > MAX_WAITING) stream.destroy()
  })
}

/** Returns the length of the line. */
export function writeJsonLine(stream: Writable, value: object): number {
  const line = `${JSON.stringify(value)}\n`
  if (stream.writableLength > MAX_WAITING) stream.destroy()
  if (stream.writable) stream.write(line)
  return line.length
}
