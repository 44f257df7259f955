import { extname } from 'node:path'
import { choose } from '../../core/changes/choice'
import type { Hunk } from '../../core/changes/files'
import { hunksIn } from '../../core/changes/from-calls'
import { commentsMessage, listed, onRunBranch, REPORT_AGAIN } from '../../core/changes/messages'
import type { Comment, ReviewInfo, ScopeChanges, ScopeSummary } from '../../core/changes/review'
import { whereIs } from '../../core/changes/run-work'
import { EVERYTHING, undoneScope } from '../../core/changes/scopes'
import { Tasks } from '../../core/changes/selection'
import { notice } from '../../core/formats/claude/read-notices'
import { groupBy } from '../../core/group-by'
import type { JsonObject } from '../../core/json'
import { holdAnswer, holdIn } from '../../core/launch/holds'
import { decodeText } from '../../core/records/line-splitter'
import { capitalised } from '../../core/text'
import type { ObjectStore } from '../git/objects'
import { Acts } from './acts'
import { startFolderOf } from './owner'
import type { ReadFile } from './scope-reader'

/** The agent that a comment goes to. */
export interface Recipient {
  id: string
  isWorker: boolean
  send: (text: string) => Promise<void>
}

/** An agent's changes, as its clients read, mark and comment on them. */
export class Review extends Acts {
  #awaiting = { lists: {}, summaries: {}, count: 0 }
  /** The changes of its run's workers, by the scopes of their tasks. */
  #workers = new Map<string, Review>()

  /** Until a task has passed, its diff is all that its worker has changed. */
  showWorkers(workers: Map<string, Review>): void {
    const isSame =
      workers.size === this.#workers.size && [...workers].every(([scope, one]) => this.#workers.get(scope) === one)
    this.#workers = workers
    if (!isSame) this.changes.owner.changed()
  }

  /** The review that has a scope's files, and its name for them. */
  holderOf(scope: string): { review: Review; scope: string } {
    const worker = this.changes.ledger.summaries[scope]?.isOfRun ? undefined : this.#workers.get(scope)
    return worker ? { review: worker, scope: EVERYTHING } : { review: this, scope }
  }

  protected get scopes(): ReviewInfo['scopes'] {
    const { summaries } = this.changes.ledger
    if (this.#workers.size === 0) return summaries
    const live = [...this.#workers].flatMap(([scope, { changes }]): [string, ScopeSummary][] => {
      const summary = summaries[scope]?.isOfRun ? undefined : changes.ledger.summaries[EVERYTHING]
      return summary ? [[scope, { ...summary, commit: undefined, undoneIn: undefined, isOfRun: true }]] : []
    })
    return { ...summaries, ...Object.fromEntries(live) }
  }

  get info(): ReviewInfo {
    const { ledger, owner, moments, whyNoCheckpoints, fault } = this.changes
    return {
      root: ledger.repository?.root ?? startFolderOf(owner),
      whyNoCheckpoints: whyNoCheckpoints ?? fault,
      scopes: this.scopes,
      undos: ledger.undos.map(({ id, title }) => ({ scope: undoneScope(id), title: capitalised(title) })),
      comments: ledger.comments,
      awaiting: this.#countAwaiting(),
      isWriting: moments.isWriting,
      untold: ledger.untold.filter(({ isOfRewind, isOfFinish }) => !isOfRewind && !isOfFinish).length,
    }
  }

  /** Answers one of our hooks, once the agent can go on. */
  async hold(payload: JsonObject): Promise<JsonObject> {
    const { ledger, moments, owner } = this.changes
    const hold = holdIn(payload)
    if (hold) await moments.hold(hold)
    if (hold?.at !== 'turn-start' || ledger.untold.length === 0) return holdAnswer(undefined)
    const told = ledger.untold.map(({ text }) => text).join('\n')
    ledger.untold = []
    owner.session.fold.take({ ...notice('The agent was told what became of its changes.'), detail: told })
    this.#changed()
    return holdAnswer(told)
  }

  /** The agent hears it with its next message. */
  tellOfFinish(text: string): void {
    const { ledger } = this.changes
    ledger.untold = [...ledger.untold, { text, isOfFinish: true }]
    this.#changed()
  }

  /** Resolves once the ledger and the summaries hold all that the agent has done so far. */
  async settled(): Promise<void> {
    await this.changes.recorder.settled()
    await this.changes.summarise()
  }

  async read(scope: string): Promise<ScopeChanges> {
    const { changes } = this
    const read = await changes.exclusively(() => changes.reader.read(scope, changes.evidence()))
    // A repository that has gone still has its changes to show.
    changes.exclusively(() => changes.followHead()).catch(() => {})
    return read
  }

  hunks(scope: string, fileId: string, isSinceMark = false): Promise<Hunk[]> {
    return this.#withFile(scope, fileId, (file) => {
      const { ledger, owner } = this.changes
      const { log } = owner.session.fold
      if (file.callIds) return file.callIds.flatMap((callId) => hunksIn(log.detailOf(callId).diff ?? []))
      const mark = ledger.marks.find((some) => isSinceMark && some.scope === scope && some.path === file.path)
      return this.#objects.hunks(mark ? { ...file, before: mark.after } : file)
    })
  }

  content(scope: string, fileId: string, side: 'before' | 'after'): Promise<string> {
    return this.#withFile(scope, fileId, async (file) => {
      const version = file[side]
      if (!version || version.unkeptBytes !== undefined) throw new Error(`That version of ${file.path} is not kept.`)
      const bytes = await this.#objects.read(version)
      if (file.kind !== 'image') return decodeText(bytes)
      const type = extname(file.path).slice(1).toLowerCase().replace('svg', 'svg+xml')
      return `data:image/${type};base64,${bytes.toString('base64')}`
    })
  }

  patch(scope: string, added?: string[]): Promise<{ base64: string; notes: string[] }> {
    const { changes } = this
    return changes.exclusively(async () => {
      const evidence = changes.evidence()
      const { steps, works } = evidence.shown(scope)
      const isUnseen = works.length > 0 && works.every(({ isCovered }) => !isCovered) && !evidence.ofRuns.has(scope)
      if (!changes.recorder.store || isUnseen)
        throw new Error(`No checkpoint saw that work, so there is no patch. ${changes.whyNoCheckpoints ?? ''}`.trim())
      const unread = evidence.ofRuns.get(scope)?.find(({ part }) => !part.steps)
      if (unread) throw new Error(whereIs(unread))
      const { chosen, notes } = choose(steps, scope, evidence.tasks, added)
      const joined = await this.#objects.join(chosen.map(({ step }) => step))
      const unkept = joined.filter(({ before, after }) => (before?.unkeptBytes ?? after?.unkeptBytes) !== undefined)
      if (unkept.length > 0)
        notes.push(`Left out, as too large to have been kept: ${listed(unkept.map(({ path }) => path))}.`)
      const patch = await this.#objects.patch(joined.filter((step) => !unkept.includes(step)))
      const { notes: caveats } = await changes.reader.read(scope, evidence)
      return { base64: patch.toString('base64'), notes: [...notes, ...caveats] }
    })
  }

  async mark(scope: string, fileIds: string[], isReviewed: boolean): Promise<void> {
    const { changes } = this
    await changes.exclusively(async () => {
      const { files } = await changes.reader.read(scope, changes.evidence())
      const [wanted, present] = [new Set(fileIds), new Set(files.map(({ id }) => id))]
      const chosen = files.filter(({ id }) => wanted.has(id))
      const paths = new Set(chosen.map(({ path }) => path))
      const kept = changes.ledger.marks.filter(
        ({ fileId, path, ...mark }) =>
          mark.scope !== scope || !paths.has(path) || (present.has(fileId) && !wanted.has(fileId)),
      )
      const added = isReviewed ? chosen.map(({ id, path, after }) => ({ scope, fileId: id, path, after })) : []
      changes.ledger.marks = [...kept, ...added]
    })
    changes.touch()
    await changes.summarise()
  }

  saveComment(comment: Comment): Promise<void> {
    const { comments } = this.changes.ledger
    const index = comments.findIndex(({ id }) => id === comment.id)
    return this.#setComments(index === -1 ? [...comments, comment] : comments.with(index, comment))
  }

  deleteComment(id: string): Promise<void> {
    return this.#setComments(this.changes.ledger.comments.filter((comment) => comment.id !== id))
  }

  /** Each recipient gets its comments as one message. Those that cannot be sent stay. */
  async sendComments(recipientOf: (scope: string) => Recipient): Promise<void> {
    const { ledger, owner } = this.changes
    const groups = groupBy(ledger.comments, ({ scope }) => recipientOf(scope).id)
    // Taken before the wait, so that a double click cannot send them twice.
    ledger.comments = []
    const tasks = new Tasks(owner.session.fold.lists)
    const outcomes = await Promise.allSettled(
      [...groups.values()].map(async (comments) => {
        const { send, isWorker } = recipientOf(comments[0]?.scope ?? '')
        await send(commentsMessage(comments, tasks, isWorker ? [REPORT_AGAIN] : this.#placesOf(comments))).catch(
          (error: unknown) => {
            ledger.comments = [...comments, ...ledger.comments]
            throw error
          },
        )
      }),
    )
    await this.#setComments(ledger.comments)
    const failure = outcomes.find((outcome) => outcome.status === 'rejected')
    if (failure) throw failure.reason
  }

  /** A lead must be told that the code in question may not be in its folder. */
  #placesOf(comments: Comment[]): string[] {
    const parts = this.changes.evidence().ofRuns
    const runs = comments.flatMap(({ scope }) => parts.get(scope)?.map(({ run }) => run) ?? [])
    const branches = new Set(runs.flatMap(({ branch, outcome }) => (outcome === 'merge' ? [] : branch)))
    return [...branches].map(onRunBranch)
  }

  get #objects(): ObjectStore {
    const { store } = this.changes.recorder
    if (!store) throw new Error('This agent has no checkpoints.')
    return store.objects
  }

  #withFile<Result>(
    scope: string,
    fileId: string,
    work: (file: ReadFile) => Result | Promise<Result>,
  ): Promise<Result> {
    const { changes } = this
    return changes.exclusively(async () => {
      const file =
        changes.reader.remembered(scope, fileId) ??
        (await changes.reader.read(scope, changes.evidence())).files.find(({ id }) => id === fileId)
      if (!file) throw new Error('That file has changed since it was listed.')
      return work(file)
    })
  }

  #setComments(comments: Comment[]): Promise<void> {
    this.changes.ledger.comments = comments
    return this.changes.file.save()
  }

  #changed(): void {
    this.changes.file.saveSoon()
    this.changes.owner.changed()
  }

  /** `info` is asked for at every change of the agent, so this is worked out only when its inputs have changed. */
  #countAwaiting(): number {
    const { summaries } = this.changes.ledger
    const { lists } = this.changes.owner.session.fold
    if (this.#awaiting.lists === lists && this.#awaiting.summaries === summaries) return this.#awaiting.count
    const unread = Object.entries(summaries).filter(
      ([, { files, isReviewed, commit }]) => files && !isReviewed && !commit?.isOurs,
    )
    const tasks = new Tasks(lists)
    const count = unread.filter(([scope]) => tasks.get(scope)?.task.status === 'completed').length
    this.#awaiting = { lists, summaries, count }
    return count
  }
}
