// Most of a transcript is other tools' calls and output. This finds those lines by their bytes, so that they need no parsing.
import { startsSubagent } from '../../core/formats/events'
import { isTaskTool } from '../../core/formats/claude/task-calls'
import { asObject, asText, objectsIn, type JsonObject } from '../../core/json'
import { MAX_RECORD_BYTES } from '../../core/limits'
import type { RecordReader } from '../../core/records/record-reader'

const byteOf = (char: string) => char.charCodeAt(0)
const [NEWLINE, RETURN] = [byteOf('\n'), byteOf('\r')]
const [OPEN, CLOSE] = [byteOf('{'), byteOf('}')]

/**
 * One of these is in every call of a task, team or agent tool, and in every result that can be read without its call.
 * Inside a string every quote is escaped, and any letter of a name could be written as an escape.
 */
const SIGN = /(?<!\\)"(?:Task|Team|Agent"|Todo|newTodo)|_write"|Change"|\\u00[2-7]/
/** A search is only as fast as its first byte is rare, so a call or a result is found by the middle of its mark. */
const TOOL_MARK = Buffer.from('_use')
const TOOL_ID = /"tool_use(?:","id|(_id))":"([^"]+)"/y
const NOISE = /^\{"type":"(api-request|call-started|file-history)/
/** A record that was torn before it named its tool lies within this much of its line. */
const HEAD_BYTES = 1024

/** The next place of `message"` in a head. Its end is searched for, since that begins with the rarest of its letters. */
function messageIn(head: string, from: number): number {
  let at = head.indexOf('ge"', from + 'messa'.length)
  while (at !== -1 && !head.endsWith('messa', at)) at = head.indexOf('ge"', at + 1)
  return at === -1 ? -1 : at - 'messa'.length
}

/** Makes no string of the bytes, which at every mark would cost more than the search does. */
function holds(bytes: Buffer, at: number, text: string): boolean {
  for (let index = 0; index < text.length; index++) if (bytes[at + index] !== text.charCodeAt(index)) return false
  return true
}

/** Where the next call or result is marked as one. */
function toolIn(bytes: Buffer, from: number): number {
  for (let at = bytes.indexOf(TOOL_MARK, from); at !== -1; at = bytes.indexOf(TOOL_MARK, at + 1)) {
    const start = at - '"tool'.length
    if (start >= from && (holds(bytes, start, '"tool_use"') || holds(bytes, start, '"tool_use_id"'))) return start
  }
  return Infinity
}

/** Passes a log's bytes on, less the lines that cannot change a list. Those are counted, so that line numbers hold. */
export class Skimmer {
  /** The calls whose results matter, as their ids appear in a line. */
  readonly #awaited = new Set<string>()
  /** The calls that were skipped, and have no result yet. */
  readonly #idleCalls = new Set<string>()
  /** A turn's first call and result show that it is under way, so lines are skipped only after them. */
  #turn: 'unknown' | 'called' | 'answered' = 'unknown'
  /** Version 1's inline sub-agents are known only by a chain through all their records. */
  #needsAll = false
  #partial: Buffer[] = []
  #partialBytes = 0
  /** The line under way has been passed on in part already. */
  #isMidLine = false
  #skipped = 0
  #lastSkipped?: Buffer

  /** `reader` must have given each record in some bytes to `note` by the time that its `push` returns. */
  constructor(private readonly reader: Pick<RecordReader, 'push' | 'skipLines'>) {}

  note(record: JsonObject): void {
    const blocks = objectsIn(asObject(record.message).content)
    const has = (type: string) => blocks.some((block) => block.type === type)
    for (const { id, name, tool_use_id: answered } of blocks) {
      const tool = asText(name) ?? ''
      if (typeof id === 'string' && (isTaskTool(tool) || startsSubagent(tool) || tool.startsWith('Team')))
        this.#awaited.add(id)
      this.#awaited.delete(asText(answered) ?? '')
    }
    if (record.subtype === 'task_started' && typeof record.tool_use_id === 'string')
      this.#awaited.add(record.tool_use_id)
    if (record.subtype === 'task_notification') this.#awaited.delete(asText(record.tool_use_id) ?? '')
    this.#needsAll ||= record.isSidechain === true && !record.agentId
    if (has('tool_use')) this.#turn = this.#turn === 'unknown' && !record.parent_tool_use_id ? 'called' : this.#turn
    else if (has('tool_result')) this.#turn = this.#turn === 'called' ? 'answered' : this.#turn
    else if (record.message || !record.sessionId) this.#turn = 'unknown'
  }

  push(chunk: Buffer): void {
    const first = chunk.indexOf(NEWLINE) + 1
    const last = chunk.lastIndexOf(NEWLINE) + 1
    if (first > 0) {
      const line = Buffer.concat([...this.#partial.splice(0), chunk.subarray(0, first)])
      if (this.#isMidLine) this.reader.push(line)
      else this.#skim(line)
      this.#partialBytes = 0
      this.#isMidLine = false
      this.#skim(chunk.subarray(first, last))
    }
    // The caller reuses the chunk's memory, so copy what we keep.
    this.#lastSkipped &&= Buffer.from(this.#lastSkipped)
    if (last < chunk.length) this.#partial.push(Buffer.from(chunk.subarray(last)))
    this.#partialBytes += chunk.length - last
    if (this.#partialBytes > MAX_RECORD_BYTES) this.flush()
  }

  /** Passes on all that is held. The last line goes too, since its time says whether the log is alive. */
  flush(): void {
    const last = this.#lastSkipped
    if (last) this.#skipped--
    this.#passOn(last)
    for (const part of this.#partial.splice(0)) {
      this.reader.push(part)
      this.#isMidLine = true
    }
  }

  #skim(lines: Buffer): void {
    let nextTool = toolIn(lines, 0)
    let skippedAt: number | undefined
    for (let start = 0, end; start < lines.length; start = end) {
      end = lines.indexOf(NEWLINE, start) + 1
      const tools = []
      for (; nextTool < end; nextTool = toolIn(lines, nextTool + '"tool_use'.length)) tools.push(nextTool - start)
      if (this.#isIdle(lines, start, end, tools)) {
        this.#skipped++
        skippedAt = start
      } else {
        this.#passOn(lines.subarray(start, end))
        skippedAt = undefined
      }
    }
    if (skippedAt !== undefined) this.#lastSkipped = lines.subarray(skippedAt)
  }

  /** Whether the line from `start` to `end` is one whole record that cannot matter. `tools` are its marks of calls and results. */
  #isIdle(lines: Buffer, start: number, end: number, tools: number[]): boolean {
    if (this.#turn !== 'answered' || this.#needsAll || end - start > MAX_RECORD_BYTES) return false
    if (lines[start] !== OPEN || lines[end - (lines[end - 2] === RETURN ? 3 : 2)] !== CLOSE) return false
    const head = lines.toString('latin1', start, Math.min(end, start + HEAD_BYTES))
    const toolAt = tools[0] ?? -1
    const messageAt = messageIn(head, 0)
    const isTool = head[messageAt - 1] === '"' && messageAt <= toolAt
    // A second record on the line begins as the first does.
    const opening = head.slice(0, head.startsWith('{"type"') ? head.indexOf(',') : head.indexOf(':'))
    const hasSecond = head.includes(opening, 1) || (messageAt !== -1 && messageIn(head, messageAt + 1) !== -1)
    if ((!isTool && !NOISE.test(head)) || hasSecond) return false

    TOOL_ID.lastIndex = toolAt
    const found = isTool && tools.length === 1 ? TOOL_ID.exec(head) : null
    const [isResult, id = ''] = [found?.[1], found?.[2]]
    // Most bytes are in such results, and are not searched at all.
    if (isResult && this.#idleCalls.delete(id) && !this.#awaited.has(id)) return true
    const text = end - start > HEAD_BYTES ? lines.toString('latin1', start, end) : head
    if (SIGN.test(text)) return false
    for (const awaited of this.#awaited) if (text.includes(awaited) || !/^[\w-]+$/.test(awaited)) return false
    if (found && !isResult) this.#idleCalls.add(id)
    return true
  }

  #passOn(line: Buffer | undefined): void {
    if (this.#skipped > 0) this.reader.skipLines(this.#skipped)
    this.#skipped = 0
    this.#lastSkipped = undefined
    if (line) this.reader.push(line)
  }
}
