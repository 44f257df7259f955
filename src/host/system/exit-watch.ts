import { takesSignals } from './processes'

const CHECK_MS = 1_000

/** Says when one of some processes that are not our children has gone. A killed one changes no file. */
export class ExitWatch {
  #timer?: NodeJS.Timeout

  constructor(private readonly onExit: () => void) {}

  follow(pids: number[]): void {
    clearInterval(this.#timer)
    if (pids.length > 0) this.#timer = setInterval(() => pids.every(takesSignals) || this.onExit(), CHECK_MS).unref()
  }
}
