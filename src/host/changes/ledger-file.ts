// Where an agent's ledger and checkpoints are stored. Any change to this shape needs a new version, and a migration.
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { emptyLedger, ledgerSchema, openSpanSchema } from '../../core/changes/ledger'
import { scopeSummarySchema } from '../../core/changes/review'
import { checkpointSchema } from '../git/checkpoints'
import { VersionedFile, type Troubles } from '../storage/versioned-file'

/** Sooner than a tab is saved, since records that a saved tab has seen are not noted again. */
const SAVE_DELAY_MS = 1_000

const text = z.string()
const repositorySchema = z.object({
  root: text,
  folder: text,
  gitFolder: text,
  commonFolder: text,
  hash: text,
  ignoreFile: text,
})

const schema = ledgerSchema.extend({
  repository: repositorySchema.optional(),
  /** The span that the last checkpoint began. */
  open: openSpanSchema.extend({ checkpoint: checkpointSchema }).optional(),
  /** What the checkpoints take on disk. */
  bytes: z.number(),
  /** Kept so that a start need not run git for every task of every tab. */
  summaries: z.record(z.string(), scopeSummarySchema),
})
export type StoredLedger = z.infer<typeof schema>

export class LedgerFile {
  /** Change it in place, and then call `saveSoon`. */
  readonly ledger: StoredLedger
  readonly folder: string
  readonly #file: VersionedFile<StoredLedger>
  #timer?: NodeJS.Timeout
  #isClosed = false

  constructor(
    readonly dataFolder: string,
    agentId: string,
    troubles: Troubles,
  ) {
    this.folder = changesFolder(dataFolder, agentId)
    this.#file = new VersionedFile(join(this.folder, 'ledger.json'), { version: 1, schema }, troubles)
    this.ledger = this.#file.read() ?? { ...emptyLedger(), bytes: 0, summaries: {} }
  }

  saveSoon(): void {
    this.#timer ??= setTimeout(() => void this.save(), SAVE_DELAY_MS).unref()
  }

  save(): Promise<void> {
    clearTimeout(this.#timer)
    this.#timer = undefined
    if (!this.#isClosed) this.#file.write(this.ledger)
    return this.#file.settled()
  }

  async close(): Promise<void> {
    const saved = this.#timer ? this.save() : this.#file.settled()
    this.#isClosed = true
    await saved
  }
}

export const changesFolder = (dataFolder: string, agentId: string) => join(dataFolder, 'changes', agentId)

export const removeChanges = (dataFolder: string, agentId: string) =>
  rm(changesFolder(dataFolder, agentId), { recursive: true, force: true })
