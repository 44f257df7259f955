import { setTimeout as delay } from 'node:timers/promises'
import { terminalArguments } from '../../../core/launch/arguments'
import { keepsNoSessionFile } from '../../../core/formats/claude/versions'
import type { Unsent } from '../../../core/conversation/outbox'
import { crash, type Problem } from '../../../core/log/problems'
import { asPaste } from '../../../core/text'
import type { Screen } from '../../system/screen'
import type { Driver, DriverOwner } from './driver'
import { prepare, problemUnlessCancelled } from './launch'
import type { Run, Started } from '../../system/process-slot'
import { loadTerminals } from '../../system/spawn-terminal'
import { guard } from '../../system/watchdog'

/** A terminal that has drawn something, but has no session file after this long, is asking a question. */
const START_LIMIT_MS = 3_000
const START_POLL_MS = 250

/** Claude Code's own interface in a pseudo-terminal. All that we know of it comes from its files. */
export class TerminalDriver implements Driver {
  /** The prompt of a launch that ended before its session began. */
  #stranded: Unsent[] = []

  constructor(
    private readonly owner: DriverOwner,
    private readonly screen: Screen,
  ) {
    if (owner.session.life.state === 'piped') owner.session.follow()
  }

  /** A running terminal gets the text as a paste, and the person sends it: Enter could answer a dialog unseen. */
  send({ id, text, images }: Unsent): void {
    if (images?.length) throw new Error('A Terminal takes images only as it runs. Resume it, and drop them there.')
    if (this.screen.pty) {
      this.owner.session.outbox.take(id)
      this.screen.type(asPaste(text))
    } else if (!this.owner.slot.isTaken) this.#start()
  }

  resume(): void {
    if (this.owner.slot.isTaken) return
    this.owner.session.outbox.move(this.#stranded, 'held')
    this.#start()
  }

  stop(): void {
    const { session, slot } = this.owner
    if (slot.isTaken) this.#notePromptTaken()
    void slot.stop()
    this.screen.pty = undefined
    session.outbox.move(session.outbox.pending, 'not-sent')
    session.setTerminal(undefined)
  }

  #start(): void {
    this.#stranded = []
    void this.owner.slot.start(
      (run) => this.#launch(run),
      (error) => this.#ended(problemUnlessCancelled(error)),
    )
    this.owner.session.fold.take({ kind: 'problem' })
  }

  async #launch({ signal, whileCurrent }: Run): Promise<Started | undefined> {
    const { outbox } = this.owner.session
    const launch = await this.owner.planner.next(signal)
    const plan = await prepare(launch)
    const { program, env, capabilities } = plan
    const spawnTerminal = await loadTerminals()
    if (signal.aborted) return undefined
    // A launch takes one prompt.
    const [prompt, ...others] = outbox.at('held')
    const root = spawnTerminal(
      { program, args: terminalArguments(plan, prompt?.text), folder: launch.options.folder, env },
      this.screen,
      whileCurrent((failure) => this.#ended(failure && crash(failure))),
    )
    this.owner.session.setTerminal(root.pid)
    this.owner.changed()
    outbox.move(others, 'not-sent')
    outbox.move(prompt ? [prompt] : [], 'starting')
    void this.#seeItStart(signal, !keepsNoSessionFile(capabilities.version))
    return { stop: guard(launch.own, launch.mark, root) }
  }

  #ended(problem: Problem | undefined): void {
    const { session, planner, changed } = this.owner
    // Declining Claude Code's opening question ends it with no fault, and leaves the prompt untaken.
    if (problem || session.outbox.at('starting').length > 0) this.#stranded = session.outbox.pending
    this.stop()
    if (problem && planner.makesDoWithout(problem)) this.resume()
    else if (problem) session.fold.take({ kind: 'problem', problem }, Date.now())
    changed()
  }

  /** Drops the prompt from the outbox once the session has begun, as its session file or else its transcript shows. */
  #notePromptTaken(): void {
    const { running, outbox, fold } = this.owner.session
    const last = fold.log.entries.findLast((entry) => entry.kind === 'prompt')
    for (const { id, text } of outbox.at('starting')) if (running || last?.text.trim() === text.trim()) outbox.take(id)
  }

  async #seeItStart(ended: AbortSignal, writesSessionFile: boolean): Promise<void> {
    const { session } = this.owner
    const startedAt = Date.now()
    const isStarting = () =>
      !ended.aborted && (writesSessionFile ? !session.running : session.outbox.pending.length > 0)
    while (isStarting()) {
      const isLate = writesSessionFile && Date.now() - startedAt > START_LIMIT_MS
      const isHeld = isLate && (await this.screen.lastLines(1)) !== ''
      if (!ended.aborted && session.life.state === 'unannounced') session.life.isHeld = isHeld
      this.owner.changed()
      await delay(START_POLL_MS, undefined, { ref: false })
      if (!ended.aborted) this.#notePromptTaken()
    }
    this.owner.changed()
  }
}
