import { basename, dirname, join } from 'node:path'
import { textOf } from '../../core/claude/content'
import { startsSubagent } from '../../core/claude/messages'
import { isVersion20 } from '../../core/claude/versions'
import { asObject, asText, objectsIn, type JsonObject } from '../../core/json'
import { Warnings } from '../../core/records/warnings'
import { mapInBatches, namesIn, objectIn } from '../files'
import { LogTail } from './log-tail'

interface Origin {
  parent_tool_use_id: string
  task_description?: string
}

interface Subagent {
  tail: LogTail
  origin?: Origin
}

const timeOf = ({ message, timestamp }: JsonObject) => (message ? Date.parse(asText(timestamp) ?? '') || 0 : 0)

/** Merges logs by time. Each keeps its own order, and a record with no time stays behind the one before it. */
function inTimeOrder(logs: JsonObject[][]): JsonObject[] {
  const timed = logs.flatMap((records) => {
    let time = 0
    return records.map((record) => ({ record, time: (time = Math.max(time, timeOf(record))) }))
  })
  return timed.sort((a, b) => a.time - b.time).map(({ record }) => record)
}

/** A log with its sub-agents' transcripts, read as the one stream that their process would have printed. */
export class Transcript {
  readonly warnings = new Warnings()
  readonly subagentFolder: string
  readonly #main: LogTail
  readonly #subagents = new Map<string, Subagent>()
  /** Older versions write no `.meta.json`, so a sub-agent is joined to its call by its id or its prompt. */
  readonly #callsByAgentId = new Map<string, string>()
  readonly #callsByPrompt = new Map<string, string>()
  readonly #besideMain = new Set<string>()

  constructor(readonly path: string) {
    this.#main = new LogTail(path, (warning) => this.warnings.add(warning))
    this.subagentFolder = join(dirname(path), basename(path, '.jsonl'), 'subagents')
  }

  get changedAt(): number {
    return this.#main.changedAt
  }

  /** The records that are new since the last call. */
  async read(isFinal = false): Promise<JsonObject[]> {
    // Listed first, so that the call which started each is in the main log by the time that is read.
    const names = (await namesIn(this.subagentFolder)).filter((name) => /^agent-.+\.jsonl$/.test(name))
    const main = await this.#main.read(isFinal)
    main.forEach((record) => this.#noteCalls(record))
    const paths = [...names.map((name) => join(this.subagentFolder, name)), ...this.#besideMain]
    const others = await mapInBatches(paths, (path) => this.#readSubagent(path, isFinal))
    return others.some((records) => records.length > 0) ? inTimeOrder([main, ...others]) : main
  }

  #noteCalls({ message, toolUseResult, version }: JsonObject): void {
    for (const { name, id, input, tool_use_id } of objectsIn(asObject(message).content)) {
      const { prompt } = asObject(input)
      if (startsSubagent(asText(name) ?? '') && typeof id === 'string')
        this.#callsByPrompt.set(asText(prompt) ?? '', id)

      const agentId = asText(asObject(toolUseResult).agentId)
      if (typeof tool_use_id !== 'string' || !agentId || !/^[\w-]+$/.test(agentId)) continue
      this.#callsByAgentId.set(agentId, tool_use_id)
      if (isVersion20(version)) this.#besideMain.add(join(dirname(this.path), `agent-${agentId}.jsonl`))
    }
  }

  async #readSubagent(path: string, isFinal: boolean): Promise<JsonObject[]> {
    const subagent = this.#subagents.get(path) ?? {
      tail: new LogTail(path, (warning) => this.warnings.add(`${basename(path)}, ${warning}`)),
    }
    this.#subagents.set(path, subagent)
    const records = await subagent.tail.read(isFinal).catch(() => [])
    if (records.length === 0) return []
    const origin = (subagent.origin ??= await this.#originOf(path, records))
    // Version 2.1.63 can write a quick sub-agent's records out of order.
    return records.sort((a, b) => timeOf(a) - timeOf(b)).map((record) => ({ ...record, ...origin }))
  }

  async #originOf(path: string, records: JsonObject[]): Promise<Origin> {
    const agentId = basename(path, '.jsonl').replace('agent-', '')
    const { toolUseId, description } = await objectIn(path.replace(/\.jsonl$/, '.meta.json'))
    const prompt = textOf(asObject(records.find(({ type }) => type === 'user')?.message).content)
    const callId = asText(toolUseId) ?? this.#callsByAgentId.get(agentId) ?? this.#callsByPrompt.get(prompt)
    return { parent_tool_use_id: callId ?? agentId, task_description: asText(description) }
  }
}
