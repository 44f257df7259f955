import { basename, dirname, join } from 'node:path'
import { Origins, type Origin, type OwnProcess } from '../../core/formats/claude/origins'
import { RecordFilter } from '../../core/formats/claude/record-filter'
import { parentsFirst } from '../../core/formats/claude/record-order'
import { startOf, withEnd } from '../../core/formats/claude/workflow-agents'
import { asText, type JsonObject } from '../../core/json'
import { Warnings } from '../../core/records/warnings'
import { mapInBatches, objectIn } from '../system/files'
import type { Changed } from '../system/folder-watch'
import { LogTail } from './log-tail'
import { SubagentFiles } from './subagent-files'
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

const byTime = (records: JsonObject[]) => records.sort((a, b) => timeOf(a) - timeOf(b))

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
  readonly #subagents: SubagentFiles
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
    this.#subagents = new SubagentFiles(join(dirname(path), basename(path, '.jsonl'), 'subagents'))
    this.#teammates = new TeammateTranscripts(dirname(path))
  }

  get changedAt(): number {
    return this.#main.file.changedAt
  }

  /** The folders in which its members' transcripts lie, or may appear. */
  get memberFolders(): string[] {
    return [...this.#subagents.folders, ...this.#teammates.folders]
  }

  /** Whether a teammate has just been started, whose transcript may appear in any project's folder. */
  get awaitsTeammate(): boolean {
    return this.#teammates.isAwaiting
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
    await this.#readMembers([...(await this.#subagents.among(changed)), ...(await this.#neighbours())], isFinal)
    for await (const batch of this.#main.read(isFinal)) {
      const known = this.#origins.besideMain.length + this.#origins.ownProcesses.length
      const main = parentsFirst(batch).flatMap((record) => this.#filter.take(record))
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
      member.waiting = parentsFirst(byTime(member.waiting))
    })
  }

  /** Each member's records up to a time, marked as that member's. */
  async #release(horizon: () => number): Promise<JsonObject[][]> {
    const beginningOf = ({ waiting: [first] }: Member) => (first ? timeOf(first) : Infinity)
    const waiting = [...this.#members.values()].filter((member) => member.waiting.length > 0)
    const until = waiting.length > 0 ? horizon() : 0
    const released: JsonObject[][] = []
    // Oldest first, since a member may be known only by a call in an earlier member's transcript.
    for (const member of waiting
      .filter((some) => beginningOf(some) <= until)
      .sort((a, b) => beginningOf(a) - beginningOf(b))) {
      const opening = member.origin ? [] : await this.#identify(member)
      const due = member.waiting.splice(0, member.waiting.findLastIndex((record) => timeOf(record) <= until) + 1)
      const placed = due.map((record) => ({ ...record, ...member.origin }))
      placed.forEach((record) => this.#origins.note(record))
      released.push(this.#subagents.runOf(member.path) ? [...opening, ...placed.flatMap(withEnd)] : placed)
    }
    return released
  }

  /** Finds whose transcript it is. Returns the records that must stand for its launch, if there was no call. */
  async #identify(member: Member): Promise<JsonObject[]> {
    const { path, waiting } = member
    const agentId = basename(path, '.jsonl').replace('agent-', '')
    const meta = await objectIn(path.replace(/\.jsonl$/, '.meta.json'))
    const runId = this.#subagents.runOf(path)
    member.origin = this.#origins.of(agentId, runId ? { toolUseId: agentId, ...meta } : meta, waiting)
    if (!runId || meta.toolUseId) return []
    const callId = this.#origins.workflowCallOf(runId)
    return startOf({ agentId, callId, description: asText(meta.description) }, waiting[0] ?? {})
  }
}
