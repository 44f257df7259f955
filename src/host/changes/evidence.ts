// The ledger as it stands, sorted into scopes.
import { attribute, type Attribution, type OwnedStep } from '../../core/changes/attribution'
import { isWork, type Span } from '../../core/changes/ledger'
import { partsByScope, type FoundPart } from '../../core/changes/run-work'
import { entryIdIn, EVERYTHING } from '../../core/changes/scopes'
import { nameOf, selectAll, selectFrom, Tasks, withParts, type Selection } from '../../core/changes/selection'
import { clip, oneLine } from '../../core/text'
import type { StoredLedger } from './ledger-file'
import { startFolderOf, type ChangesOwner } from './owner'

const MAX_QUOTE = 60

/** Whether a checkpoint is yet to close the open span, and what it held at the last look. */
export interface Present {
  isRecording: boolean
  live?: Span
}

/** A message can hold calls that have yet to run. The next task call would end the open span, so none after it has. */
function openSpanOf({ open, notes }: StoredLedger, { isRecording, live }: Present): Span[] {
  if (!open || !isRecording) return []
  const start = notes.findLastIndex(({ id, at }) => (open.from.callId ? id === open.from.callId : at <= open.from.at))
  const firstWork = notes.findIndex((note, position) => position > start && isWork(note))
  const move = firstWork === -1 ? undefined : notes.slice(firstWork).find(({ kind }) => kind === 'move')
  const to = { at: Number.MAX_SAFE_INTEGER }
  const seen = { ...open, company: live?.company, steps: live?.steps ?? [], to: { ...to, callId: move?.id } }
  return [seen, { from: seen.to, to, steps: [] }]
}

export class Evidence {
  readonly root: string
  readonly tasks: Tasks
  readonly attribution: Attribution
  readonly scopes: Map<string, Selection>
  /** What the agent's runs have changed, by scope. */
  readonly ofRuns: Map<string, FoundPart[]>

  constructor(
    readonly ledger: StoredLedger,
    private readonly owner: ChangesOwner,
    present: Present,
  ) {
    const { session } = owner
    const start = session.fold.facts.startFolder ?? startFolderOf(owner)
    this.root = ledger.repository?.root ?? start
    this.tasks = new Tasks(session.fold.lists)
    const spans = [...ledger.spans, ...openSpanOf(ledger, present)]
    this.attribution = attribute(ledger.notes, spans, { root: this.root, start })
    this.scopes = selectAll(this.attribution, ledger, this.tasks)
    // A task that the agent takes up itself after the run has ended is its own again, to commit or undo.
    const isTakenUp = (scope: string, { run }: FoundPart) =>
      scope !== EVERYTHING && run.outcome && this.scopes.get(scope)?.steps.some((own) => this.#timeOf(own) > run.at)
    const parts = [...partsByScope(ledger.runs ?? [])]
    this.ofRuns = new Map(parts.filter(([scope, found]) => !found.some((part) => isTakenUp(scope, part))))
  }

  /** The agent's own work in its folder, which can be committed or undone. */
  select(scope: string): Selection {
    const entryId = entryIdIn(scope)
    if (entryId === undefined) return this.scopes.get(scope) ?? { steps: [], works: [] }
    return selectFrom(this.attribution, this.positionOf(entryId))
  }

  /** What a reader is shown: that, and the work of its runs. */
  shown(scope: string): Selection {
    const [own, parts] = [this.select(scope), this.ofRuns.get(scope)]
    if (!parts) return own
    return { ...own, steps: withParts(own.steps, parts, (step) => this.#timeOf(step)) }
  }

  /** That of the first note after a message. Turns that a rewind has left behind count, since their changes may stand. */
  positionOf(entryId: number): number {
    this.#messageAt(entryId)
    const later = new Set(this.#entries.slice(entryId).flatMap((entry) => (entry.kind === 'tool' ? entry.callId : [])))
    const first = this.ledger.notes.findIndex(({ id }) => later.has(id))
    return first === -1 ? Infinity : first
  }

  /** For the middle of a sentence. */
  nameOf(scope: string): string {
    const entryId = entryIdIn(scope)
    if (entryId === undefined) return nameOf(scope, this.tasks)
    return `the changes since "${clip(oneLine(this.#messageAt(entryId)), MAX_QUOTE)}"`
  }

  #timeOf({ position }: OwnedStep): number {
    return this.ledger.notes[position]?.at ?? 0
  }

  get #entries() {
    return this.owner.session.fold.log.entries
  }

  #messageAt(entryId: number): string {
    const entry = this.#entries[entryId]
    if (entry?.kind !== 'prompt') throw new Error('That message is no longer in the log.')
    return entry.text
  }
}
