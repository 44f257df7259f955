import { DETACH_KEY } from '../../../core/agent/status'
import type { Unsent } from '../../../core/conversation/outbox'
import { warning } from '../../../core/formats/claude/read-notices'
import { defined } from '../../../core/json'
import { crash, type Problem } from '../../../core/log/problems'
import { asPaste } from '../../../core/text'
import { findClaude } from '../../claude/find-claude'
import { homeIn, TREE_VARIABLE, type Environment } from '../../system/environment'
import { exists } from '../../system/files'
import type { Run, Started } from '../../system/process-slot'
import { endProcessGroup } from '../../system/process-tree'
import type { Screen } from '../../system/screen'
import { loadTerminals } from '../../system/spawn-terminal'
import { knownPolicy } from '../../trust/admission'
import { placeOf } from '../../trust/place'
import type { ClaudeContext } from './context'
import type { Driver, DriverOwner } from './driver'
import { launchProblem } from './launch'
import type { TabSettings } from './tab-settings'

/**
 * `claude attach` in a pseudo-terminal: a view of a background session, whose own process is never ours.
 * It needs no watchdog, since it ends when its terminal closes.
 */
export class AttachDriver implements Driver {
  constructor(
    private readonly owner: DriverOwner,
    private readonly screen: Screen,
    private readonly settings: TabSettings,
    private readonly context: ClaudeContext,
  ) {}

  /** The person sends the paste, as in any terminal: Enter could answer a dialog unseen. */
  send({ id, text, images }: Unsent): void {
    if (!this.screen.pty || images?.length) throw new Error('A background session takes that only in its terminal.')
    this.owner.session.outbox.take(id)
    this.screen.type(asPaste(text))
  }

  resume(): void {
    const { session, slot, changed } = this.owner
    const jobId = session.running?.background?.jobId
    if (slot.isTaken || !jobId) return
    void slot.start(
      (run) => this.#launch(jobId, run),
      (error) => this.#ended(launchProblem(error)),
    )
    changed()
  }

  stop(): void {
    void this.owner.slot.stop()
    this.screen.pty = undefined
  }

  async #launch(jobId: string, { signal, whileCurrent }: Run): Promise<Started | undefined> {
    const { claudeProgram } = this.context.settings.current
    const { program, env } = await findClaude(this.settings.environment(this.context.env()), claudeProgram)
    const folder = await this.#folderToRunIn(env)
    const spawnTerminal = await loadTerminals()
    if (signal.aborted) return undefined
    // Where no supervisor runs, `attach` starts one, which would hand a mark down to every later background session.
    const unmarked = defined({ ...env, PWD: folder, [TREE_VARIABLE]: undefined })
    const root = spawnTerminal(
      { program, args: ['attach', jobId], folder, env: unmarked, intercepts: (input) => this.#detachesAt(input) },
      this.screen,
      whileCurrent((failure) => this.#ended(failure && crash(failure))),
    )
    return { stop: () => endProcessGroup(root) }
  }

  /**
   * `attach` starts nothing of a folder, so it asks no trust question. But ← leads on to Claude Code's agent view, which
   * readies a new session in its own folder. So a folder that is not trusted is kept out of it.
   */
  async #folderToRunIn(env: Environment): Promise<string> {
    const { folder } = this.settings.options
    const policy =
      (await exists(folder)) && (await knownPolicy({ place: await placeOf(folder, env), env }, this.context.trust))
    return policy && !policy.isRestricted ? folder : homeIn(env)
  }

  /** The agent view would take the key for "suspend", and leave a blank terminal with no shell to go back to. */
  #detachesAt(input: string): boolean {
    if (input === DETACH_KEY) this.#ended(undefined)
    return input === DETACH_KEY
  }

  /** A failure is only a notice, because the session itself has not failed. */
  #ended(problem: Problem | undefined): void {
    const { session, changed } = this.owner
    this.stop()
    if (problem) session.fold.take(warning(`Not attached. ${problem.cause}`, problem.detail))
    changed()
  }
}
