import { join } from 'node:path'
import type { Version } from '../../core/changes/files'
import type { Boundary, Span } from '../../core/changes/ledger'
import { sameJson } from '../../core/json'
import { MB } from '../../core/limits'
import { messageOf } from '../../core/text'
import { claimedCheckout } from '../git/checkout'
import { CheckpointStore, type Checkpoint } from '../git/checkpoints'
import { findRepository, notInRepository, type Repository } from '../git/repository'
import { inTurns } from '../system/in-turn'
import { whyNotTrusted } from '../trust/admission'
import type { LedgerFile, StoredLedger } from './ledger-file'
import { startFolderOf, type ChangesOwner } from './owner'

const CLOSE_LIMIT_MS = 3_000

/** What a checkpoint is asked for with. */
export interface Cut {
  boundary: Boundary
  /** Whether the span that it ends, and the one that it begins, lie between turns. The first is usually known. */
  endsRest?: boolean
  beginsRest: boolean
  /** What else may have written in the checkout since that time. */
  companySince: (at: number, root: string) => Promise<string | undefined>
  /** The agent can go on. Called once or more, whatever fails. */
  release: () => void
}

/** Takes one agent's checkpoints, one at a time, and turns them into the spans of its ledger. */
export class Recorder {
  /** Present once the agent has had a repository. It can be read even if no more checkpoints are taken. */
  store?: CheckpointStore
  /** Why the last checkpoint was not taken. */
  trouble?: string
  /** The open span, as it was at the last look. */
  live?: Span
  readonly #ledger: StoredLedger
  readonly #inTurn = inTurns()
  readonly #life = new AbortController()
  #isAdmitted = false
  /** What git last said against the folder. */
  #whyNoRepository?: string

  constructor(
    private readonly owner: ChangesOwner,
    private readonly file: LedgerFile,
    private readonly recorded: () => void,
  ) {
    this.#ledger = file.ledger
    this.#makeStore()
  }

  /** The folder's trust and its repository are to be checked again, as for each new process. */
  readmit(): void {
    this.#isAdmitted = false
  }

  /** The store, which an agent with no checkpoints needs too once it has a run. Reading it runs nothing of the folder's. */
  storeOn(repository: Repository): CheckpointStore {
    this.#ledger.repository ??= repository
    if (!this.store) this.#makeStore()
    return this.store as CheckpointStore
  }

  /** Ends the open span and begins the next. It never rejects: a failure shows as `trouble`. */
  cut(cut: Cut): Promise<void> {
    return this.#inTurn(async () => {
      try {
        await this.#cut(await this.#admitted(), cut)
        this.trouble = undefined
      } catch (error) {
        this.trouble = messageOf(error)
        this.#miss(cut)
      }
      cut.release()
      this.recorded()
    })
  }

  /** Sees what the open span holds so far. */
  look(companySince: Cut['companySince']): Promise<void> {
    return this.#inTurn(async () => {
      const { store } = this
      const { open } = this.#ledger
      if (!store || !open || !this.#isAdmitted || this.trouble) return
      const to = { at: Date.now() }
      this.live = await this.#spanUntil(store, open, await this.#take(store), to, companySince)
      this.recorded()
    }).catch(() => {})
  }

  /** The turn has gone on after all, as it does when a hook of the user's refuses to let it stop. */
  prolongTurn(): void {
    void this.#inTurn(() => delete this.#ledger.open?.isBetweenTurns)
  }

  /** For the user's own acts. What `work` changes in the folder belongs to no span. Rejects if git may not run here. */
  aside<Result>(cut: Cut, work: (store: CheckpointStore, now: Checkpoint) => Promise<Result>): Promise<Result> {
    return this.#inTurn(async () => {
      const store = await this.#admitted(true)
      const open = await this.#cut(store, cut)
      try {
        return await work(store, open.checkpoint)
      } finally {
        await this.#take(store).then(
          (checkpoint) => (open.checkpoint = checkpoint),
          () => (open.company = 'you changed files here'),
        )
        this.recorded()
      }
    })
  }

  /** Frees the room of all but the ledger's versions and these. */
  prune(more: Version[]): Promise<void> {
    return this.#inTurn(async () => {
      const { spans, undos, marks, open, runs = [] } = this.#ledger
      const holders = [...spans, ...undos, ...runs.flatMap(({ parts }) => parts), ...(this.live ? [this.live] : [])]
      const steps = holders.flatMap(({ steps = [] }) => steps)
      const versions = [...steps.flatMap(({ before, after }) => [before, after]), ...marks.map(({ after }) => after)]
      const kept = [...versions.filter((version) => version !== undefined), ...more]
      this.#ledger.bytes = (await this.store?.keepOnly(kept, open?.checkpoint)) ?? 0
    })
  }

  /** Resolves once every checkpoint so far is in the ledger. */
  settled(): Promise<void> {
    return this.#inTurn(() => {})
  }

  /** Gives the checkpoints that are under way a little time. What is missed then is taken at the next start. */
  async close(): Promise<void> {
    const timer = setTimeout(() => this.#life.abort(), CLOSE_LIMIT_MS)
    await this.settled()
    clearTimeout(timer)
    this.#life.abort()
  }

  #makeStore(): void {
    const { repository } = this.#ledger
    const { folder, dataFolder } = this.file
    this.store = repository && new CheckpointStore(join(folder, 'git'), repository, this.owner.env, dataFolder)
  }

  /** Taking a checkpoint runs the repository's filters, so it waits for trust. */
  async #admitted(checksAgain = false): Promise<CheckpointStore> {
    const { folders, env, trust } = this.owner
    if (this.store && this.#isAdmitted && !checksAgain) return this.store
    this.#isAdmitted = false
    const folder = startFolderOf(this.owner)
    // Git is asked again only once there is a `.git`, since this comes at every change of task.
    if (this.#whyNoRepository === notInRepository(folder) && !(await claimedCheckout(folder)))
      throw new Error(this.#whyNoRepository)
    const repository = await findRepository(folder, env())
    if ('why' in repository) throw new Error((this.#whyNoRepository = repository.why))
    const distrust = await whyNotTrusted(folders, env(), trust)
    if (distrust) throw new Error(distrust)
    const { root = repository.root } = this.#ledger.repository ?? {}
    if (root !== repository.root && this.#ledger.spans.some(({ steps }) => steps.length > 0))
      throw new Error(`The earlier checkpoints are of ${root}, but the folder is now in ${repository.root}.`)
    if (root !== repository.root) this.#ledger.open = undefined
    if (!this.store || !sameJson(repository, this.#ledger.repository)) {
      this.#ledger.repository = repository
      this.#makeStore()
    }
    this.#isAdmitted = true
    return this.store as CheckpointStore
  }

  #take(store: CheckpointStore, onCaptured?: () => void): Promise<Checkpoint> {
    const { checkpointFileMb, checkpointTotalMb } = this.owner.settings.current
    const roomBytes = Math.max(0, checkpointTotalMb * MB - this.owner.neighbours.bytes)
    return store.take({ fileBytes: checkpointFileMb * MB, roomBytes }, onCaptured, this.#life.signal)
  }

  async #cut(store: CheckpointStore, cut: Cut): Promise<OpenCheckpoint> {
    const ledger = this.#ledger
    const { open } = ledger
    const checkpoint = await this.#take(store, cut.release)
    cut.release()
    const span = open && (await this.#spanUntil(store, open, checkpoint, cut.boundary, cut.companySince))
    if (span) ledger.spans.push({ ...span, isBetweenTurns: span.isBetweenTurns ?? cut.endsRest })
    this.live = undefined
    return (ledger.open = { checkpoint, from: cut.boundary, isBetweenTurns: cut.beginsRest || undefined })
  }

  async #spanUntil(
    store: CheckpointStore,
    { checkpoint: start, ...open }: OpenCheckpoint,
    end: Checkpoint,
    to: Boundary,
    companySince: Cut['companySince'],
  ): Promise<Span> {
    const steps = await store.stepsBetween(start, end)
    const root = this.#ledger.repository?.root ?? ''
    const company = steps.length > 0 ? (open.company ?? (await companySince(open.from.at, root))) : undefined
    return { ...open, to, steps, company }
  }

  /** The open span goes on past a checkpoint that was not taken, and so may take in the user's edits. */
  #miss({ beginsRest }: Cut): void {
    const { open } = this.#ledger
    this.live = undefined
    if (open && beginsRest) open.company ??= 'a checkpoint is missing'
  }
}

type OpenCheckpoint = NonNullable<StoredLedger['open']>
