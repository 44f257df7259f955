import { realpathSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import type { TrustAnswer } from '../../core/trust/policy'
import { VersionedFile, type Troubles } from '../storage/versioned-file'
import { coveringFolders, type Place } from './place'

const schema = z.object({
  /** By real path, newest first. */
  answers: z.array(z.object({ folder: z.string(), answer: z.enum(['trusted', 'restricted']) })),
  /** The rules that the user's own "Always allow" has put in a project's settings. They are no reason to ask for trust. */
  ownRules: z.array(z.object({ project: z.string(), rule: z.string() })),
})
type Stored = z.infer<typeof schema>

function realPathOf(folder: string): string {
  try {
    return realpathSync.native(folder)
  } catch {
    return folder
  }
}

/** The user's answers to "Trust this folder?". */
export class TrustStore {
  readonly listeners = new Set<() => void>()
  #stored: Stored
  readonly #file: VersionedFile<Stored>

  constructor(dataFolder: string, troubles: Troubles) {
    this.#file = new VersionedFile(join(dataFolder, 'trust.json'), { version: 1, schema }, troubles)
    this.#stored = this.#file.read() ?? { answers: [], ownRules: [] }
  }

  get answers(): Stored['answers'] {
    return this.#stored.answers
  }

  /** The nearest answer that reaches the place. Trust reaches another folder only within what git calls a repository. */
  answerFor(place: Place): Stored['answers'][number] | undefined {
    return coveringFolders(place)
      .flatMap((folder) => this.answers.filter((some) => some.folder === folder))
      .find(({ folder, answer }) => place.isInRepository || folder === place.folder || answer === 'restricted')
  }

  /** With no answer, the folder will be asked about again. */
  set(named: string, answer: TrustAnswer | undefined): void {
    const folder = realPathOf(named)
    const others = this.answers.filter((other) => other.folder !== folder && other.folder !== named)
    this.#store({ answers: answer ? [{ folder, answer }, ...others] : others })
  }

  isOwnRule({ project }: Place, rule: string): boolean {
    return this.#stored.ownRules.some((own) => own.project === project && own.rule === rule)
  }

  addOwnRules(place: Place, rules: string[]): void {
    const added = rules.filter((rule) => !this.isOwnRule(place, rule)).map((rule) => ({ project: place.project, rule }))
    this.#store({ ownRules: [...this.#stored.ownRules, ...added] })
  }

  settled(): Promise<void> {
    return this.#file.settled()
  }

  #store(change: Partial<Stored>): void {
    this.#stored = { ...this.#stored, ...change }
    this.#file.write(this.#stored)
    for (const listener of [...this.listeners]) listener()
  }
}
