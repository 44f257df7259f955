// A tool's result, and why a call that did not run was held back.
import { asObject, asText, isObject, objectsIn, type JsonObject } from '../../json'
import { textOf } from '../content'
import type { ToolResult } from '../events'

/** How we tell Claude Code of a denial. Older versions record nothing else of one. */
export const DECLINED = 'The user declined'

const DENIED_IN_WORDS = new RegExp(`^(${DECLINED}|The user doesn't want to (proceed|take this action))`)
const INTERRUPTED_IN_WORDS = /^Tool permission request failed: AbortError|^\[Request interrupted by user/m
const STOPPED_KINDS: unknown[] = ['interrupted', 'cancelled']

/** A stream and a transcript name these fields differently. */
function whyNotRun(record: JsonObject, id: string, text: string): Pick<ToolResult, 'isDenied' | 'isInterrupted'> {
  const meta = asObject(objectsIn(record.tool_result_meta).find((some) => some.id === id))
  const kind = meta.non_execution_kind ?? record.toolDenialKind
  // "user-rejected" is also the kind of an interrupt. Only a No in the terminal is marked as a person's.
  const isStopped = STOPPED_KINDS.includes(kind) || (kind === 'user-rejected' && !record.toolDenialByPerson)
  if (isStopped || INTERRUPTED_IN_WORDS.test(text)) return { isInterrupted: true }
  return { isDenied: kind !== undefined || DENIED_IN_WORDS.test(text) }
}

export function readResults(record: JsonObject, blocks: JsonObject[]): ToolResult[] {
  const data = record.tool_use_result ?? record.toolUseResult
  return blocks.map((block) => {
    const [id, text, isError] = [asText(block.tool_use_id) ?? '', textOf(block.content), block.is_error === true]
    // One structured result cannot describe several calls.
    const result: ToolResult = {
      kind: 'call-result',
      id,
      isError,
      text,
      data: blocks.length === 1 && isObject(data) ? data : undefined,
    }
    return isError ? Object.assign(result, whyNotRun(record, id, text)) : result
  })
}
