import type { Omission } from '../../../core/agent/info'
import { notice, warning } from '../../../core/formats/claude/read-notices'
import { rulesIn, type Grant } from '../../../core/requests/grants'
import type { Problem } from '../../../core/log/problems'
import { brokenSettings } from '../../../core/conversation/responses'
import { checkFolder } from '../../system/folders'
import type { Session } from '../../sessions/session'
import { brokenSettingsFiles } from '../../trust/admission'
import { placeOf, type Place } from '../../trust/place'
import { withoutRepositoryCode } from '../../trust/repository'
import { TrustGate } from '../../trust/trust-gate'
import { NO_POLICY } from '../../../core/trust/policy'
import type { ClaudeContext } from './context'
import type { Launch } from './launch'
import type { TabSettings } from './tab-settings'

const RESTRICTED = notice("Started without this folder's settings, MCP servers, skills and CLAUDE.md.")
const NO_SIDELOADING = warning(
  "Your organisation's managed settings (disableSideloadFlags) forbid Taskdeck's MCP server. The agent runs without it, so its sub-agents keep no lists of their own.",
)

/** Decides what each of an agent's processes is launched with. */
export class LaunchPlanner {
  readonly gate: TrustGate
  readonly omissions = new Set<Omission>()
  /** Whether the next launch asks about the folder, whatever has been answered. */
  asksAgain = false
  #place?: Place

  constructor(
    private readonly context: ClaudeContext,
    private readonly settings: TabSettings,
    private readonly session: Session,
    changed: () => void,
  ) {
    this.gate = new TrustGate(context.trust, changed)
  }

  /** Waits for the answer to the trust question, where one is needed. */
  async next(signal: AbortSignal): Promise<Launch> {
    const { session, settings } = this
    const { mark, own, demo } = this.context
    await session.loaded
    const appEnv = settings.environment(this.context.env())
    const { policy, env } = demo ? { policy: NO_POLICY, env: appEnv } : await this.#admit(appEnv, signal)
    const options = settings.launch(session.conversation)
    return {
      options: this.omissions.has('subagent-lists') ? { ...options, subagentLists: false } : options,
      sessionId: session.id,
      renewsSystemPrompt: settings.renewsSystemPrompt,
      isWorker: settings.isWorker,
      claudeProgram: this.context.settings.current.claudeProgram,
      ...{ env, mark, own, policy },
    }
  }

  /** Whether the launch failed because managed settings forbid our MCP server. If so, the next one leaves it out. */
  makesDoWithout({ detail = '' }: Problem): boolean {
    // A terminal may have wrapped the line anywhere.
    const isRefused = /--mcp-config.*disableSideloadFlags/.test(detail.replace(/\s/g, ''))
    const { isWorker, options } = this.settings
    if (!isRefused || isWorker || this.omissions.has('subagent-lists') || options.subagentLists === false) return false
    this.omissions.add('subagent-lists')
    this.session.fold.take(NO_SIDELOADING)
    return true
  }

  noteGrant({ update }: Grant): void {
    if (this.#place && update.destination === 'localSettings')
      this.context.trust.addOwnRules(this.#place, rulesIn(update))
  }

  async #admit(env: Launch['env'], signal: AbortSignal): Promise<Pick<Launch, 'policy' | 'env'>> {
    const { folder, worktreeFolder } = this.settings.folders
    await checkFolder(this.settings.options.folder)
    const place = (this.#place = await placeOf(folder, env))
    const destination = { place, worktree: worktreeFolder, env }
    const policy = await this.gate.admit(destination, signal, this.asksAgain).finally(() => (this.asksAgain = false))
    const { fold } = this.session
    if (policy.isRestricted && !this.omissions.has('folder-settings')) fold.take(RESTRICTED)
    this.omissions[policy.isRestricted ? 'add' : 'delete']('folder-settings')
    for (const path of await brokenSettingsFiles(destination, policy)) fold.take(brokenSettings(path))
    return { policy, env: policy.isRestricted ? await withoutRepositoryCode(place.folder, env) : env }
  }
}
