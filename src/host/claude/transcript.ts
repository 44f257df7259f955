import { basename, dirname, join } from 'node:path'
import { asText, type JsonObject } from '../../core/json'
import { RecordFilter } from '../../core/claude/record-filter'
import { Warnings } from '../../core/records/warnings'
import { Origins, type Origin, type OwnProcess } from '../../core/claude/origins'
import { mapInBatches, namesIn, objectIn } from '../files'
import { LogTail } from './log-tail'
import { TeammateTranscripts } from './teammate-transcripts'

interface Helper {
  tail: LogTail
  origin?: Origin
}

const timeOf = ({ message, timestamp }: JsonObject) => (message ? Date.parse(asText(timestamp) ?? '') || 0 : 0)
const startOf = (records: JsonObject[]) => records.map(timeOf).find(Boolean) ?? 0

/** Version 2.1.63 can append records that were made in quick succession in the wrong order. */
const byTime = (records: JsonObject[]) => records.sort((a, b) => timeOf(a) - timeOf(b))
const inOrderWritten = (records: JsonObject[]) =>
  records.some(({ version }) => version === '2.1.63') ? byTime(records) : records

/** Merges logs by time. Each keeps its own order, and a record with no time stays behind the one before it. */
function inTimeOrder(logs: JsonObject[][]): JsonObject[] {
  const timed = logs.flatMap((records) => {
    let time = 0
    return records.map((record) => ({ record, time: (time = Math.max(time, timeOf(record))) }))
  })
  return timed.sort((a, b) => a.time - b.time).map(({ record }) => record)
}

/** A log with the transcripts of its sub-agents and teammates, read as the one stream that their process would have printed. */
export class Transcript {
  readonly warnings = new Warnings()
  readonly subagentFolder: string
  readonly #main: LogTail
  readonly #helpers = new Map<string, Helper>()
  readonly #filter = new RecordFilter()
  readonly #origins = new Origins()
  readonly #teammates: TeammateTranscripts

  /** `knownTeammates` gives those with a process of their own whom the log itself may not name. */
  constructor(
    readonly path: string,
    private readonly knownTeammates: () => OwnProcess[] = () => [],
  ) {
    this.#main = new LogTail(path, (skipped) => this.warnings.add(skipped))
    this.subagentFolder = join(dirname(path), basename(path, '.jsonl'), 'subagents')
    this.#teammates = new TeammateTranscripts(dirname(path))
  }

  get changedAt(): number {
    return this.#main.file.changedAt
  }

  /** The records that are new since the last call. */
  async read(isFinal = false): Promise<JsonObject[]> {
    // Listed first, so that the call which started each is in the main log by the time that is read.
    const names = (await namesIn(this.subagentFolder)).filter((name) => /^agent-.+\.jsonl$/.test(name))
    const main = inOrderWritten(await this.#main.read(isFinal))
      .map((record) => this.#filter.take(record))
      .filter((record) => record !== undefined)
    main.forEach((record) => this.#origins.note(record))
    const paths = [
      ...names.map((name) => join(this.subagentFolder, name)),
      ...this.#origins.besideMain.map((agentId) => join(dirname(this.path), `agent-${agentId}.jsonl`)),
      ...(await this.#teammates.find([...this.#origins.ownProcesses, ...this.knownTeammates()])),
    ]
    const read = await mapInBatches(paths, async (path) => ({ path, records: await this.#readHelper(path, isFinal) }))
    const others: JsonObject[][] = []
    // One transcript may be known only by a call in an earlier one.
    const news = read
      .filter(({ records }) => records.length > 0)
      .sort((a, b) => startOf(a.records) - startOf(b.records))
    for (const { path, records } of news) others.push(await this.#withOrigin(path, records))
    return others.length > 0 ? inTimeOrder([main, ...others]) : main
  }

  async #readHelper(path: string, isFinal: boolean): Promise<JsonObject[]> {
    const helper = this.#helpers.get(path) ?? {
      tail: new LogTail(path, (skipped) => this.warnings.add(skipped, `${basename(path)}, `)),
    }
    this.#helpers.set(path, helper)
    const records = await helper.tail.read(isFinal).catch(() => [])
    return byTime(records.filter(({ message }) => message))
  }

  async #withOrigin(path: string, records: JsonObject[]): Promise<JsonObject[]> {
    const helper = this.#helpers.get(path) as Helper
    const agentId = basename(path, '.jsonl').replace('agent-', '')
    const origin = (helper.origin ??= this.#origins.of(
      agentId,
      await objectIn(path.replace(/\.jsonl$/, '.meta.json')),
      records,
    ))
    const placed = records.map((record) => ({ ...record, ...origin }))
    placed.forEach((record) => this.#origins.note(record))
    return placed
  }
}
