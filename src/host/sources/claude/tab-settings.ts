import type { RunnableKind } from '../../../core/agent/info'
import { flagValueSchema, type LaunchOptions } from '../../../core/launch/arguments'
import { LIST_VARIABLE } from '../../../core/formats/claude/list-names'
import { BYPASS, modeName } from '../../../core/launch/modes'
import { warning } from '../../../core/formats/claude/read-notices'
import type { Conversation } from '../../../core/conversation/conversation'
import { MODEL_BY_MODE, type Facts } from '../../../core/agent/facts'
import { defined } from '../../../core/json'
import { claudeFolder, type Environment } from '../../system/environment'
import type { Evidence } from '../../lists/link'
import type { Session } from '../../sessions/session'
import type { ClaudeTab } from '../../storage/tab-format'
import type { Folders } from '../../trust/admission'

type InForce = Pick<Facts, 'model' | 'mode' | 'effort'>

/** How a tab's next process is to be launched. It learns from the session, so that a resume changes nothing. */
export class TabSettings {
  kind: ClaudeTab['kind']
  options: LaunchOptions
  pickedList?: string
  #seenList?: string
  renewsSystemPrompt?: boolean
  /** What is in force, or last was, as Claude Code names it. `options.model` is the user's name for the model. */
  #model?: string
  #mode?: string
  /** The facts as we last saw them. Only a change in them is news of our process. */
  #seen: Facts = {}

  constructor(private readonly tab: ClaudeTab) {
    this.kind = tab.kind
    this.options = tab.options
    this.pickedList = tab.pickedList
    this.#seenList = tab.seenList
    this.renewsSystemPrompt = tab.renewsSystemPrompt
    this.#model = tab.lastModel
    this.#mode = tab.lastMode
  }

  get isWorker(): boolean {
    return this.tab.worker !== undefined
  }

  /** The folder whose trust counts, and the worktree of it that the agent works in. */
  get folders(): Folders {
    const { worker, worktreeFolder } = this.tab
    const { folder } = this.options
    return worker ? { folder: worker.leadFolder, worktreeFolder: folder } : { folder, worktreeFolder }
  }

  get stored(): ClaudeTab {
    return {
      ...this.tab,
      kind: this.kind,
      options: this.options,
      seenList: this.#seenList,
      pickedList: this.pickedList,
      renewsSystemPrompt: this.renewsSystemPrompt,
      lastModel: this.#model,
      lastMode: this.#mode,
    }
  }

  change(options: Partial<LaunchOptions>): void {
    this.options = { ...this.options, ...options }
  }

  /** Sets the model, the mode or the effort for the next process. */
  choose({ model, mode, effort }: InForce): void {
    this.change(defined({ model, mode, effort }))
    this.#model = model ?? this.#model
    this.#mode = mode ?? this.#mode
  }

  /** What our process has now or, with none, what the next will get. Where it is absent, Claude's own settings decide. */
  inForce({ model, mode, effort }: Facts, isRunning: boolean): InForce {
    // A mode that only the transcript tells of was somebody else's choice, so it never bypasses permissions.
    const inherited = mode === BYPASS ? 'default' : mode
    return {
      model: this.#model ?? this.options.model ?? model,
      mode: (isRunning ? this.#mode : undefined) ?? this.options.mode ?? this.#mode ?? inherited,
      effort: isRunning ? effort : (this.options.effort ?? effort),
    }
  }

  /** The options for a process that is about to start. They give it the model and the mode that were shown. */
  launch(conversation: Conversation): LaunchOptions {
    const { fold } = conversation
    const { model, mode } = this.inForce(fold.facts, false)
    if (fold.facts.mode === BYPASS && mode !== BYPASS) {
      const text = `This session last ran with all permissions bypassed. It goes on in "${modeName(mode ?? '')}".`
      fold.take(warning(text))
    }
    this.#model = model
    this.#setMode(mode)
    conversation.learn({ model, mode, chosenModel: undefined })
    this.#seen = fold.facts
    // A transcript's model becomes an argument, so it is checked like one.
    return { ...this.options, model: this.options.model ?? flagValueSchema.safeParse(model).data }
  }

  /** `isOurs`: a process of ours is behind the session, so what changes is the person's choice. */
  learnFrom({ fold: { facts }, linked: { link }, isLoading }: Session, isOurs: boolean): void {
    if (link?.isCertain) this.#seenList = link.namespaceId
    if (link?.team && this.kind === 'terminal') this.change({ teams: true })
    const before = this.#seen
    this.#seen = facts
    if (!isOurs || isLoading) return
    if (facts.mode && facts.mode !== before.mode) this.#setMode(facts.mode)
    if (facts.model && facts.model !== before.model) this.#setModel(facts.model)
    if (facts.chosenModel && (facts.chosenModel !== before.chosenModel || facts.chosenModel === facts.model))
      this.change({ model: facts.chosenModel })
  }

  /** Bypassing permissions is passed on only where the user launched the agent with it. */
  #setMode(mode: string | undefined): void {
    this.#mode = mode
    if (mode !== BYPASS) this.change({ mode: flagValueSchema.safeParse(mode).data })
  }

  /** The first model that Claude Code reports is the one that the user named. A second is a switch, so drop that name. */
  #setModel(model: string): void {
    const chosen = this.options.model
    if (chosen !== this.#model && chosen !== MODEL_BY_MODE) this.change({ model: undefined })
    this.#model = model
  }

  /** A session that was started elsewhere goes on with the tools, the list and the team that it had. */
  adopt({ tasks, linked: { link } }: Session, wanted: RunnableKind): void {
    this.change({ taskTools: tasks.hasTaskTools === false ? 'todos' : 'tasks', listName: link?.namespaceId })
    this.renewsSystemPrompt = true
    this.kind = link?.team ? 'terminal' : wanted
  }

  /** Whatever the app's environment says now, the agent stays in its Claude folder and on its list. */
  environment(appEnv: Environment): Environment {
    const { tab } = this
    // Naming the default folder would make Claude Code look for its login and `.claude.json` in another place.
    const isDefault = claudeFolder({ ...appEnv, CLAUDE_CONFIG_DIR: undefined }) === tab.claudeFolder
    const named = isDefault ? undefined : tab.claudeFolder
    const folder = claudeFolder(appEnv) === tab.claudeFolder ? {} : { CLAUDE_CONFIG_DIR: named }
    return defined({ ...appEnv, ...folder, [LIST_VARIABLE]: tab.listFromEnvironment })
  }

  /** What these settings say of the session's list. Undefined if it has no Task list. */
  evidence({ tasks, running }: Session, isOurs: boolean): Partial<Evidence> | undefined {
    const { taskTools, listName } = this.options
    if (!(tasks.hasTaskTools ?? taskTools !== 'todos')) return undefined
    if (this.kind === 'watched' || (running && !isOurs)) return { seen: this.#seenList, picked: this.pickedList }
    const launched = {
      byFlag: listName ?? (this.isWorker ? '' : undefined),
      byEnvironment: this.tab.listFromEnvironment,
    }
    return { launched, isPiped: this.kind === 'conversation' }
  }
}
