import type { RotatedLog } from './error-log'

/** Trouble that belongs to no agent. It is shown until it is over or dismissed, and stays in the error log. */
export class Notices {
  all: string[] = []

  constructor(
    private readonly errors: RotatedLog,
    private readonly changed: () => void,
  ) {}

  add(text: string): void {
    if (this.all.includes(text)) return
    this.errors.add(text)
    this.#show([...this.all, text])
  }

  /** Rewords a notice in its place. One that has been dismissed stays away. */
  replace(text: string, newText: string): void {
    if (text !== newText && this.all.includes(text)) this.#show(this.all.with(this.all.indexOf(text), newText))
  }

  withdraw(text: string): void {
    this.#show(this.all.filter((other) => other !== text))
  }

  dismiss(): void {
    this.#show([])
  }

  #show(all: string[]): void {
    this.all = all
    this.changed()
  }
}
