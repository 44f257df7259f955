// What a transcript's first and last records say of it.
import { createReadStream } from 'node:fs'
import { stat } from 'node:fs/promises'
import { text } from 'node:stream/consumers'
import { SHAPES } from '../../core/formats'
import { HeadReader, type TranscriptHead } from '../../core/formats/claude/head-reader'
import { asObject, asText, parseJson } from '../../core/json'
import { RecordReader } from '../../core/records/record-reader'

/** Most heads end within the first of these, and the rest may run to many megabytes. */
const [FIRST_BYTES, CHUNK_BYTES] = [8 * 1024, 256 * 1024]
/** How far to look for a better title, or for a first sign that the file is a transcript at all. */
const PATIENCE_BYTES = 1024 * 1024
const TAIL_BYTES = 256 * 1024

export async function readHead(path: string): Promise<TranscriptHead> {
  const head = new HeadReader()
  let [lines, idleBytes] = [0, 0]
  const reader = new RecordReader(SHAPES, { skipped: () => lines++, record: (record) => (lines++, head.read(record)) })
  try {
    for (const range of [{ end: FIRST_BYTES - 1 }, { start: FIRST_BYTES, highWaterMark: CHUNK_BYTES }]) {
      for await (const bytes of createReadStream(path, range) as AsyncIterable<Buffer>) {
        if (head.head.title !== undefined || (lines > 1 && !head.isTranscript)) idleBytes += bytes.length
        reader.push(bytes)
        if (head.isDone || idleBytes > PATIENCE_BYTES) return head.head
      }
    }
    reader.pause()
  } catch {
    // A transcript that cannot be read has no head. Opening it says why.
  }
  return head.head
}

/** The last value that a record has in this field. */
export async function lastIn(transcript: string, field: 'cwd' | 'timestamp'): Promise<string | undefined> {
  const start = Math.max(0, (await stat(transcript)).size - TAIL_BYTES)
  const lines = (await text(createReadStream(transcript, { start }))).split('\n')
  const valueIn = (line = '') => asText(asObject(parseJson(line))[field])
  return valueIn(lines.findLast(valueIn))
}
