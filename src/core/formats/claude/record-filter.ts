import { asObject, asText, objectsIn, type JsonObject } from '../../json'
import { textOf } from '../content'
import { startsSubagent } from '../events'

/** A result whose call is lost is held for good, so only the latest are. */
const MAX_EARLY_RESULTS = 100

/**
 * Prepares the records of one log: drops those that were written twice, repeats a result that came before its call, and
 * marks version 1's inline sub-agents.
 */
export class RecordFilter {
  readonly #seen = new Set<string>()
  /** The Task calls that have no result yet, and whether each one's sub-agent has begun. */
  readonly #launches = new Map<string, { prompt: unknown; hasBegun?: boolean }>()
  /** The sub-agent that each inline record, and each call in one, belongs to. */
  readonly #owners = new Map<unknown, string>()

  readonly #calls = new Set<unknown>()
  /** By the id of the call that each awaits. */
  readonly #earlyResults = new Map<unknown, JsonObject>()

  /** The records to read in the place of this one. */
  take(sent: JsonObject): JsonObject[] {
    const record = this.#prepare(sent)
    const records = record ? [record] : []
    for (const { type, id, tool_use_id: answered } of objectsIn(asObject(record?.message).content)) {
      const early = type === 'tool_use' && this.#calls.add(id) && this.#earlyResults.get(id)
      if (early && this.#earlyResults.delete(id)) records.push(early)
      if (record && type === 'tool_result' && !this.#calls.has(answered)) this.#earlyResults.set(answered, record)
    }
    if (this.#earlyResults.size > MAX_EARLY_RESULTS) this.#earlyResults.delete(this.#earlyResults.keys().next().value)
    return records
  }

  /** Undefined for a record that has been seen before. */
  #prepare(record: JsonObject): JsonObject | undefined {
    const { uuid, message, isSidechain, agentId, parent_tool_use_id } = record
    if (!message && !('parentUuid' in record)) return record
    const blocks = objectsIn(asObject(message).content)
    // Some tools that rewrite transcripts give every record of a message the same `uuid`.
    const identity = [
      record.sessionId ?? record.session_id,
      uuid,
      record.type,
      blocks[0]?.type,
      blocks[0]?.id ?? blocks[0]?.tool_use_id,
    ]
    if (typeof uuid === 'string' && this.#seen.size === this.#seen.add(identity.map(asText).join()).size)
      return undefined
    // A new prompt means that the last turn is over, even if an interrupt left a call with no result.
    if (record.type === 'user' && !isSidechain && typeof asObject(message).content === 'string') this.#launches.clear()
    for (const { name, id, input, tool_use_id } of blocks) {
      if (startsSubagent(asText(name) ?? '') && typeof id === 'string')
        this.#launches.set(id, { prompt: asObject(input).prompt })
      this.#launches.delete(asText(tool_use_id) ?? '')
    }
    if (!message || !isSidechain || agentId || parent_tool_use_id) return record
    const owner = this.#owners.get(record.parentUuid) ?? this.#ownerOfOrphan(record, blocks)
    for (const key of [uuid, ...blocks.map(({ id }) => id)]) if (typeof key === 'string') this.#owners.set(key, owner)
    return { ...record, parent_tool_use_id: owner }
  }

  /** The call behind an inline record with no known parent: by its prompt if it starts a chain, else by other clues. */
  #ownerOfOrphan({ parentUuid, uuid, message }: JsonObject, blocks: JsonObject[]): string {
    const prompt = textOf(asObject(message).content)
    const launches = [...this.#launches]
    const waiting = launches.filter(([, { hasBegun }]) => !hasBegun)
    const only = (some: typeof launches) => (some.length === 1 ? some[0] : undefined)
    const known = this.#owners.get(blocks[0]?.tool_use_id)
    if (known) return known
    const [callId, launch] =
      waiting.find(([, call]) => call.prompt === prompt) ?? only(parentUuid ? launches : waiting) ?? []
    if (launch) launch.hasBegun = true
    return callId ?? asText(uuid) ?? 'side'
  }
}
