import { plural } from '../text'

const MAX_WARNINGS = 100

/** Warnings about skipped lines. A file of noise must not fill memory, or the screen, with them. */
export class Warnings {
  #count = 0
  readonly #first: string[] = []

  add(warning: string): void {
    if (++this.#count <= MAX_WARNINGS) this.#first.push(warning)
  }

  get all(): string[] {
    const unlisted = this.#count - MAX_WARNINGS
    return unlisted > 0 ? [...this.#first, `${plural(unlisted, 'more line')} skipped`] : [...this.#first]
  }
}
