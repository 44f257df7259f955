import { plural } from '../text'

/** Something in a log that is no record. */
export interface Skipped {
  text: string
  /** Absent for what is plainly harmless, such as a blank line or a prefix before a record. */
  warning?: string
  /** The text looks like JSON, and so could have held a task record. */
  isDamaged?: boolean
  overwrites?: boolean
  /** Why nothing can be read, should the input turn out to hold no record that we know. */
  cause?: string
}

const MAX_NAMED = { noise: 100, damage: 10_000 }

/** Warnings about skipped lines. A file of noise must not fill memory with them, nor crowd out those that matter. */
export class Warnings {
  /** The first cause that was given. */
  cause?: string
  readonly #counts = { noise: 0, damage: 0 }
  readonly #named: string[] = []

  add({ warning, isDamaged, cause }: Skipped, prefix = ''): void {
    this.cause ??= cause
    const kind = isDamaged ? 'damage' : 'noise'
    if (warning && ++this.#counts[kind] <= MAX_NAMED[kind]) this.#named.push(prefix + warning)
  }

  get all(): string[] {
    const unnamed = this.#counts.noise + this.#counts.damage - this.#named.length
    return unnamed > 0 ? [...this.#named, `${plural(unnamed, 'more line')} skipped`] : [...this.#named]
  }
}
