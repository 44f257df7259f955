import { randomUUID } from 'node:crypto'
import { checkAnswer, type AgentRequest, type Answer } from '../../core/requests/requests'
import type { Finding } from '../../core/trust/findings'
import { NO_POLICY, type FolderPolicy } from '../../core/trust/policy'
import { LaunchCancelled } from '../system/launch-error'
import { knownPolicy, unseenFindings, type Destination } from './admission'
import type { TrustStore } from './trust-store'

/** Every process of an agent passes here before it starts, and waits if its folder needs an answer. */
export class TrustGate {
  #asking?: { question: Extract<AgentRequest, { kind: 'trust' }>; cancel: () => void }

  constructor(
    private readonly store: TrustStore,
    private readonly changed: () => void,
  ) {}

  get question(): AgentRequest | undefined {
    return this.#asking?.question
  }

  /** Rejects with `LaunchCancelled` if the user cancels, or the signal does. `asksAgain` sets any answer so far aside. */
  async admit(destination: Destination, signal: AbortSignal, asksAgain = false): Promise<FolderPolicy> {
    const answered = this.store.answerFor(destination.place)
    const known = asksAgain ? undefined : await knownPolicy(destination, this.store)
    if (known) return known
    const findings = await unseenFindings(destination, this.store)
    if (findings.length === 0) return NO_POLICY
    await this.#ask(
      destination,
      findings,
      () => (this.store.answerFor(destination.place) ?? answered) !== answered,
      signal,
    )
    return this.admit(destination, signal)
  }

  answer(answer: Answer): void {
    if (!this.#asking) return
    const { question, cancel } = this.#asking
    checkAnswer(question, answer)
    if (answer.type === 'trust') this.store.set(question.folder, answer.answer)
    else cancel()
  }

  /** The answer may come from another tab in the same folder. */
  #ask({ place }: Destination, findings: Finding[], isAnswered: () => boolean, signal: AbortSignal): Promise<void> {
    const { store } = this
    if (signal.aborted) throw new LaunchCancelled()
    return new Promise((resolve, reject) => {
      const end = (settle: () => void) => {
        store.listeners.delete(check)
        signal.removeEventListener('abort', cancel)
        this.#asking = undefined
        this.changed()
        settle()
      }
      const check = () => isAnswered() && end(resolve)
      const cancel = () => end(() => reject(new LaunchCancelled()))
      store.listeners.add(check)
      signal.addEventListener('abort', cancel)
      this.#asking = { question: { kind: 'trust', id: randomUUID(), folder: place.folder, findings }, cancel }
      this.changed()
      check()
    })
  }
}
