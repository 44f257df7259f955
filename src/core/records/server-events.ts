import type { Line } from './line-splitter'
import { SIGNS_OF_JSON } from './line-values'

const FIELD = /^(event|data|id|retry): ?|^:(?=[\s\w]|$)/
/** These find a field that starts mid-line: behind a prefix, or behind a record that was torn. */
const LATE_NAME = /event: ?([\w/|:.-]+)\s*$/
const LATE_DATA = /^[^{"]{1,200}?data: ?[{[]/
const NO_DATA = /^(null|\[DONE\]|)$/
const MAX_NAME = 500
const MAX_HELD = 8

export interface Unframed {
  /** Absent for a line that is only framing. */
  text?: string
  /** The name of the event whose data it is. */
  event?: string
  /** Any value that is open ends before this line. */
  endsEvent: boolean
  /** Earlier lines that looked like framing, and were not. */
  released: Line[]
}

// `message` is the default name of a server-sent event, so it counts as no name.
const nameIn = (value = '') => (['', 'message'].includes(value.trim()) ? undefined : value.trim())

/** Takes the framing of server-sent events off lines, and leaves alone any others that only resemble it. */
export class ServerEvents {
  /** Data has come, and no ordinary line since. */
  isStreaming = false
  /** Lines that look like framing. Until data comes, they may be a program's ordinary output. */
  held: Line[] = []
  #name?: string

  read(line: Line, text: string, isInValue: boolean): Unframed {
    const [prefix, field] = FIELD.exec(text) ?? []
    const value = text.slice(prefix?.length)
    const endsEvent = this.isStreaming && (text === '' || field === 'event')
    const isData = field === 'data' && (isInValue || /^\s*[{[]/.test(value) || SIGNS_OF_JSON.test(value))
    const isFraming =
      field === 'data' ? NO_DATA.test(value.trim()) : prefix !== undefined || (text === '' && this.held.length > 0)
    if (field === 'event' || text === '') this.#name = nameIn(value)

    if (isFraming && (this.isStreaming || (!isInValue && this.held.length < MAX_HELD))) {
      if (!this.isStreaming) this.held.push(line)
      return { endsEvent, released: [] }
    }

    const isOwnData = isData || (this.#name !== undefined && LATE_DATA.test(text))
    const event = isOwnData ? this.#name : undefined
    const held = this.held.splice(0)
    const lateName = LATE_NAME.exec(text.slice(-MAX_NAME))?.[1]
    if (lateName !== undefined || !(isOwnData || isInValue)) this.#name = nameIn(lateName)
    if (text !== '') this.isStreaming = isOwnData || (this.isStreaming && isInValue)
    return { text: isData ? value : text, event, endsEvent, released: isOwnData ? [] : held }
  }
}
