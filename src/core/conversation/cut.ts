import { Branches } from '../formats/claude/branches'
import { ClaudeReader } from '../formats/claude/claude-reader'
import { readEvents } from '../formats/claude/read-events'
import type { Branching } from '../formats/events'
import { asObject, asText, objectsIn, type JsonObject } from '../json'
import type { TaskEvent } from '../tasks/events'
import { TASKS_SOURCE } from '../tasks/model'
import { reversalsOf, type Reversal, type TaskCall } from '../tasks/reversal'
import { teammateName } from '../team/mail'
import { imagesSchema, type Image } from './input'

/** Reads a transcript for what a rewind to the start of one turn takes back, whether that has been made yet or not. */
export class Cut {
  /** Those of the message that began the turn. */
  images: Image[] = []
  /** The TodoWrite lists as they were then. Known once the cut is made. */
  todos?: Extract<TaskEvent, { type: 'rewound' }>
  readonly #branches = new Branches()
  readonly #reader = new ClaudeReader()
  /** By turn id. A teammate's calls are not the agent's own. */
  readonly #calls = new Map<string, TaskCall[]>()
  /** When each turn began, but for commands, which may never reach the model. */
  readonly #times = new Map<string, number>()
  #live: string[] = []
  #left: string[] = []

  constructor(
    private readonly sessionId: string,
    private readonly turnId: string,
  ) {}

  /** Whether the turn is part of the conversation still. */
  get isLive(): boolean {
    return this.#live.includes(this.turnId)
  }

  /** Known once the cut is made. */
  get reversals(): Reversal[] {
    return reversalsOf(this.#callsOf(this.#live), this.#callsOf(this.#left))
  }

  /** The ids of the Task list's tasks that the agent had itself begun, and not ended. Known once the cut is made. */
  get begunIds(): string[] {
    const statuses = new Map(
      this.#callsOf(this.#live).flatMap((call) =>
        call.type === 'updated' && call.fields.status ? [[call.id, call.fields.status] as const] : [],
      ),
    )
    return [...statuses].flatMap(([id, status]) => (status === 'in_progress' ? id : []))
  }

  /** When the last turn that is left began, or 0. Known once the cut is made. */
  get lastTurnAt(): number {
    return this.#live.flatMap((id) => this.#times.get(id) ?? []).at(-1) ?? 0
  }

  read(record: JsonObject): void {
    // A transcript may hold records that were copied from another session.
    record.sessionId = this.sessionId
    if (record.uuid === this.turnId) this.images = imagesIn(record)
    for (const event of this.#branches.place(record, readEvents(record))) {
      if (event.kind === 'branching') this.#follow(event)
      if (event.kind === 'prompt' && event.turnId && !/^[/!]/.test(event.text))
        this.#times.set(event.turnId, event.writtenAt ?? 0)
      const result = event.kind === 'call-result' ? event.data : undefined
      for (const caused of this.#reader.readEvent(event, event.writtenAt)) {
        if (caused.type === 'rewound') this.todos = caused
        if (!('list' in caused) || caused.list.source !== TASKS_SOURCE) continue
        if (teammateName(caused.by?.callId) !== undefined) continue
        const formerStatus = asText(asObject(result?.statusChange).from)
        this.#calls.get(this.#live.at(-1) ?? '')?.push({ ...caused, formerStatus })
      }
    }
  }

  /** Goes on as if Claude Code had noted the rewind. */
  assume(): void {
    this.read({ type: 'last-prompt', explicit: true, cutUuid: this.turnId })
  }

  #callsOf(turnIds: string[]): TaskCall[] {
    return turnIds.flatMap((id) => this.#calls.get(id) ?? [])
  }

  #follow({ turnId, move }: Branching): void {
    if (!this.#calls.has(turnId)) this.#calls.set(turnId, [])
    this.#live = move?.live ?? this.#live.concat(turnId)
    // Once the conversation has gone on from the cut, there is nothing left to take back.
    this.#left = move?.left.includes(this.turnId) ? move.left : []
    this.todos = undefined
  }
}

function imagesIn({ message }: JsonObject): Image[] {
  return objectsIn(asObject(message).content).flatMap(({ type, source }) => {
    const { media_type: mediaType, data: base64 } = asObject(source)
    return (type === 'image' && imagesSchema.safeParse([{ mediaType, base64 }]).data) || []
  })
}
