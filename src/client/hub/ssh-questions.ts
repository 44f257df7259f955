import { randomUUID } from 'node:crypto'
import type { SshQuestion } from '../../core/protocol/links'

/** What ssh waits for the person to answer. An answer passes through, and is kept nowhere. */
export class SshQuestions {
  readonly #open = new Map<string, { question: SshQuestion; settle: (answer?: string) => void }>()

  constructor(private readonly changed: () => void) {}

  get all(): SshQuestion[] {
    return [...this.#open.values()].map(({ question }) => question)
  }

  ask(question: Omit<SshQuestion, 'id'>, withdrawn: AbortSignal): Promise<string | undefined> {
    const id = randomUUID()
    withdrawn.addEventListener('abort', () => this.answer(id))
    return new Promise((settle) => {
      this.#open.set(id, { question: { ...question, id }, settle })
      this.changed()
    })
  }

  answer(id: string, answer?: string): void {
    this.#open.get(id)?.settle(answer)
    if (this.#open.delete(id)) this.changed()
  }
}
