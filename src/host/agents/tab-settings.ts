import type { RunnableKind } from '../../core/api'
import type { LaunchOptions } from '../../core/claude/launch'
import { LIST_VARIABLE } from '../../core/claude/list-names'
import { defined } from '../../core/json'
import { claudeFolder, type Environment } from '../claude/environment'
import type { Evidence } from '../claude/link'
import type { TrackedSession } from '../sessions/tracked-session'
import type { ClaudeTab } from '../storage/tab-format'

/** How a tab's next process is to be launched. It learns from the session, so that a resume changes nothing. */
export class TabSettings {
  kind: ClaudeTab['kind']
  options: LaunchOptions
  pickedList?: string
  #seenList?: string
  /** A first mode comes from the user's own settings. Only a switch from it needs passing on. */
  #lastMode: string | null = null

  constructor(private readonly tab: ClaudeTab) {
    this.kind = tab.kind
    this.options = tab.options
    this.pickedList = tab.pickedList
    this.#seenList = tab.seenList
  }

  get stored(): ClaudeTab {
    return {
      ...this.tab,
      kind: this.kind,
      options: this.options,
      seenList: this.#seenList,
      pickedList: this.pickedList,
    }
  }

  change(options: Partial<LaunchOptions>): void {
    this.options = { ...this.options, ...options }
  }

  /** `isOurs`: a process of ours is behind the session, so what changes is the person's choice. */
  learnFrom({ conversation, linked, isLoading }: TrackedSession, isOurs: boolean): void {
    const { chosenModel, mode } = conversation.facts
    const { link } = linked
    if (link?.isCertain) this.#seenList = link.namespaceId
    if (link?.team && this.kind === 'terminal') this.change({ teams: true })
    if (chosenModel) this.change({ model: chosenModel })
    // Bypassing permissions is never carried over unasked.
    const isSwitch = mode && this.#lastMode && mode !== this.#lastMode && mode !== 'bypassPermissions'
    if (isSwitch && isOurs && !isLoading) this.change({ mode })
    this.#lastMode = mode ?? this.#lastMode
  }

  /** A session that was started elsewhere goes on with the tools, the list and the team that it had. */
  adopt({ tasks, linked: { link } }: TrackedSession, wanted: RunnableKind): void {
    this.change({ taskTools: tasks.hasTaskTools === false ? 'todos' : 'tasks', listName: link?.namespaceId })
    this.kind = link?.team ? 'terminal' : wanted
  }

  /** Whatever the app's environment says now, the agent stays in its Claude folder and on its list. */
  environment(appEnv: Environment): Environment {
    const { tab } = this
    const folder = claudeFolder(appEnv) === tab.claudeFolder ? {} : { CLAUDE_CONFIG_DIR: tab.claudeFolder }
    return defined({ ...appEnv, ...folder, [LIST_VARIABLE]: tab.listFromEnvironment })
  }

  /** What these settings say of the session's list. Undefined if it has no Task list. */
  evidence({ tasks, running }: TrackedSession, isOurs: boolean): Partial<Evidence> | undefined {
    const { taskTools, listName } = this.options
    if (!(tasks.hasTaskTools ?? taskTools !== 'todos')) return undefined
    if (this.kind === 'watched' || (running && !isOurs)) return { seen: this.#seenList, picked: this.pickedList }
    const launched = { byFlag: listName, byEnvironment: this.tab.listFromEnvironment }
    return { launched, isPiped: this.kind === 'conversation' }
  }
}
