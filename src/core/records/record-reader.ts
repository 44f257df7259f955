import { isObject, nestsDeeperThan, parseJson, type JsonObject } from '../json'
import { MAX_NESTING, MAX_RECORD_MIB } from '../limits'
import { withoutEscapeCodes } from '../text'
import { LineSplitter, type Line } from './line-splitter'

export interface RecordListener {
  record(record: JsonObject): void
  skipped(warning: string): void
}

/** A terminal may leave escape codes around a record, and joined files a byte-order mark. */
function parseLine(text: string): unknown {
  return parseJson(text) ?? parseJson(withoutEscapeCodes(text).trim())
}

/** Turns the bytes of a JSON-lines log into records. A bad line is reported and never ends the read. */
export class RecordReader {
  readonly #lines = new LineSplitter()

  constructor(private readonly listener: RecordListener) {}

  push(bytes: Uint8Array): void {
    for (const line of this.#lines.push(bytes)) this.#read(line, 'not JSON')
  }

  /** The bytes have paused. A last line that is a whole object is read now; any other waits for its end. */
  pause(): void {
    const isWhole = (text: string) => text.trimEnd().endsWith('}') && isObject(parseLine(text))
    for (const line of this.#lines.takeIf(isWhole)) this.#read(line, 'not JSON')
  }

  end(): void {
    for (const line of this.#lines.end()) this.#read(line, 'cut short')
  }

  #read({ number, text }: Line, whyUnreadable: string): void {
    const skip = (reason: string) => this.listener.skipped(`line ${number}: ${reason}, skipped`)
    if (text === undefined) return skip(`over ${MAX_RECORD_MIB} MiB`)

    const value = parseLine(text)
    if (value === undefined) {
      if (withoutEscapeCodes(text).trim() !== '') skip(whyUnreadable)
    } else if (!isObject(value)) {
      skip('not a JSON object')
    } else if (nestsDeeperThan(value, MAX_NESTING)) {
      skip(`nested over ${MAX_NESTING} levels deep`)
    } else {
      this.listener.record(value)
    }
  }
}
