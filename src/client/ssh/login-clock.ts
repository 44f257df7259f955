import type { Ask } from './askpass'

/** How long a machine may take to answer, with room for a key agent that asks for a fingerprint. */
export const LOGIN_LIMIT_SECONDS = 30

/** Limits a login, but not the time that the user takes over its questions. ssh's ConnectTimeout counts a jump host's too. */
export class LoginClock {
  readonly #onLate: () => void
  #timer: NodeJS.Timeout | undefined
  #isStopped = false

  constructor(onLate: () => void) {
    this.#onLate = onLate
    this.#restart()
  }

  /** The same `ask`, with the clock held while a question is open. */
  around(ask: Ask): Ask {
    return (question, withdrawn) => {
      clearTimeout(this.#timer)
      withdrawn.addEventListener('abort', () => this.#restart())
      return ask(question, withdrawn)
    }
  }

  stop(): void {
    this.#isStopped = true
    clearTimeout(this.#timer)
  }

  #restart(): void {
    clearTimeout(this.#timer)
    if (!this.#isStopped) this.#timer = setTimeout(this.#onLate, LOGIN_LIMIT_SECONDS * 1000)
  }
}
