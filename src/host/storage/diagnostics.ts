import { join } from 'node:path'
import { z } from 'zod'
import { VersionedFile, type Troubles } from './versioned-file'

const MAX_TYPES = 50
const MAX_TYPE_LENGTH = 60
/** A new type of progress record could come many times a second. */
const SAVE_DELAY_MS = 2_000

const schema = z.object({ unknownMessages: z.array(z.object({ type: z.string(), count: z.number() })) })

export const DIAGNOSTICS_FORMAT = { version: 1, schema }
export const diagnosticsPath = (dataFolder: string) => join(dataFolder, 'diagnostics.json')

/** Counts the records from Claude Code that we cannot read, by type. `taskdeck doctor` reports them. */
export class Diagnostics {
  readonly unknownMessages: Map<string, number>
  readonly #file: VersionedFile<z.infer<typeof schema>>
  #timer?: NodeJS.Timeout

  constructor(
    dataFolder: string,
    troubles: Troubles,
    private readonly errors: Troubles,
  ) {
    this.#file = new VersionedFile(diagnosticsPath(dataFolder), DIAGNOSTICS_FORMAT, troubles)
    this.unknownMessages = new Map(this.#file.read()?.unknownMessages.map(({ type, count }) => [type, count]))
  }

  countUnknown(printedType: string): void {
    const counts = this.unknownMessages
    const isName = /^[\w/.-]+$/.test(printedType) && printedType.length <= MAX_TYPE_LENGTH
    const type = isName && (counts.has(printedType) || counts.size < MAX_TYPES) ? printedType : 'other'
    if (!counts.has(type))
      this.errors.add(`Claude Code sent a message of the unknown type ${type}. taskdeck doctor counts them.`)
    counts.set(type, (counts.get(type) ?? 0) + 1)
    this.#timer ??= setTimeout(() => this.#save(), SAVE_DELAY_MS).unref()
  }

  settled(): Promise<void> {
    if (this.#timer) this.#save()
    return this.#file.settled()
  }

  #save(): void {
    clearTimeout(this.#timer)
    this.#timer = undefined
    this.#file.write({ unknownMessages: [...this.unknownMessages].map(([type, count]) => ({ type, count })) })
  }
}
