import { basename, dirname, join } from 'node:path'
import { Origins, type Origin, type OwnProcess } from '../../core/formats/claude/origins'
import { RecordFilter } from '../../core/formats/claude/record-filter'
import { asText, type JsonObject } from '../../core/json'
import { Warnings } from '../../core/records/warnings'
import { mapInBatches, namesIn, objectIn } from '../system/files'
import type { Changed } from '../system/folder-watch'
import { LogTail } from './log-tail'
import { TeammateTranscripts } from './teammate-transcripts'

export interface TranscriptOptions {
  /** The teammates with a process of their own whom the log itself may not name. */
  teammates?: () => OwnProcess[]
  /** Only its lists are wanted, and not its conversation. */
  onlyLists?: boolean
  /** Where lines that are no records are noted. */
  warnings?: Warnings
}

interface Member {
  path: string
  tail: LogTail
  /** Records that have been read, but are later than the main log has got. */
  waiting: JsonObject[]
  origin?: Origin
}

const timeOf = ({ message, timestamp }: JsonObject) => (message ? Date.parse(asText(timestamp) ?? '') || 0 : 0)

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
  readonly warnings: Warnings
  readonly subagentFolder: string
  readonly #main: LogTail
  readonly #members = new Map<string, Member>()
  readonly #filter = new RecordFilter()
  readonly #origins = new Origins()
  readonly #teammates: TeammateTranscripts

  constructor(
    readonly path: string,
    private readonly options: TranscriptOptions = {},
  ) {
    this.warnings = options.warnings ?? new Warnings()
    this.#main = new LogTail(path, (skipped) => this.warnings.add(skipped), options.onlyLists)
    this.subagentFolder = join(dirname(path), basename(path, '.jsonl'), 'subagents')
    this.#teammates = new TeammateTranscripts(dirname(path))
  }

  get changedAt(): number {
    return this.#main.file.changedAt
  }

  /** Whether members' transcripts lie beside the main one, among those of other sessions. */
  get hasNeighbours(): boolean {
    return this.#origins.besideMain.length + this.#ownProcesses.length > 0
  }

  get #ownProcesses(): OwnProcess[] {
    return [...this.#origins.ownProcesses, ...(this.options.teammates?.() ?? [])]
  }

  /** The records that are new since the last call, in batches, so that a long transcript is never in memory whole. */
  async *read({ isFinal = false, changed }: { isFinal?: boolean; changed?: Changed } = {}): AsyncGenerator<
    JsonObject[]
  > {
    // Members are read first, so that the call which started each is in the main log by the time that is read.
    const names = [...(changed ?? (await namesIn(this.subagentFolder)))].filter((name) =>
      /^agent-.+\.jsonl$/.test(name),
    )
    await this.#readMembers(
      [...names.map((name) => join(this.subagentFolder, name)), ...(await this.#neighbours())],
      isFinal,
    )
    for await (const batch of this.#main.read(isFinal)) {
      const known = this.#origins.besideMain.length + this.#origins.ownProcesses.length
      const main = inOrderWritten(batch)
        .map((record) => this.#filter.take(record))
        .filter((record) => record !== undefined)
      main.forEach((record) => this.#origins.note(record))
      if (this.#origins.besideMain.length + this.#origins.ownProcesses.length > known)
        await this.#readMembers(await this.#neighbours(), isFinal)
      const others = await this.#release(() => main.reduce((latest, record) => Math.max(latest, timeOf(record)), -1))
      yield others.length > 0 ? inTimeOrder([main, ...others]) : main
    }
    yield inTimeOrder(await this.#release(() => Infinity))
  }

  async #neighbours(): Promise<string[]> {
    const besideMain = this.#origins.besideMain.map((agentId) => join(dirname(this.path), `agent-${agentId}.jsonl`))
    return [...besideMain, ...(await this.#teammates.find(this.#ownProcesses))]
  }

  async #readMembers(paths: string[], isFinal: boolean): Promise<void> {
    await mapInBatches(paths, async (path) => {
      const newTail = () =>
        new LogTail(path, (skipped) => this.warnings.add(skipped, `${basename(path)}, `), this.options.onlyLists)
      const member = this.#members.get(path) ?? { path, tail: newTail(), waiting: [] }
      this.#members.set(path, member)
      try {
        for await (const records of member.tail.read(isFinal))
          member.waiting.push(...records.filter(({ message }) => message))
      } catch {
        // A member whose transcript is gone, or is not there yet, has nothing to add.
      }
      byTime(member.waiting)
    })
  }

  /** Each member's records up to a time, marked as that member's. */
  async #release(horizon: () => number): Promise<JsonObject[][]> {
    const startOf = ({ waiting: [first] }: Member) => (first ? timeOf(first) : Infinity)
    const waiting = [...this.#members.values()].filter((member) => member.waiting.length > 0)
    const until = waiting.length > 0 ? horizon() : 0
    const released: JsonObject[][] = []
    // Oldest first, since a member may be known only by a call in an earlier member's transcript.
    for (const member of waiting.filter((some) => startOf(some) <= until).sort((a, b) => startOf(a) - startOf(b))) {
      const meta = member.origin ? {} : await objectIn(member.path.replace(/\.jsonl$/, '.meta.json'))
      const origin = (member.origin ??= this.#origins.of(
        basename(member.path, '.jsonl').replace('agent-', ''),
        meta,
        member.waiting,
      ))
      const due = member.waiting.splice(0, member.waiting.findLastIndex((record) => timeOf(record) <= until) + 1)
      const placed = due.map((record) => ({ ...record, ...origin }))
      placed.forEach((record) => this.#origins.note(record))
      released.push(placed)
    }
    return released
  }
}
