/** A flood of changes costs one look in this time. */
const LOOK_MS = 20

/** Lets a request wait until something holds of the host's state. */
export class Conditions {
  readonly #looks = new Set<() => void>()
  #timer?: NodeJS.Timeout

  /** Something may have changed. */
  touch(): void {
    if (this.#looks.size === 0 || this.#timer) return
    this.#timer = setTimeout(() => {
      this.#timer = undefined
      for (const look of this.#looks) look()
    }, LOOK_MS)
  }

  /** Rejects with what `holds` throws, or once the signal is aborted. */
  async until(holds: () => unknown, signal?: AbortSignal): Promise<void> {
    while (!holds()) {
      signal?.throwIfAborted()
      await new Promise<void>((resolve) => {
        const look = () => {
          this.#looks.delete(look)
          signal?.removeEventListener('abort', look)
          resolve()
        }
        this.#looks.add(look)
        signal?.addEventListener('abort', look)
      })
    }
  }
}
