import { plural } from '../../../core/text'
import type { Notices } from '../../storage/notices'
import type { StoredTodos } from '../../storage/todo-store'

/** A client can write any number of lists. A list gets a tab by itself only while fewer than this many have one. */
export const MAX_LIST_TABS = 10
/** A screen reader reads the notice out at each change, so a burst must not change it for every list. */
const RECOUNT_MS = 1_000

/** The one notice that says how many lists have no tab. It lasts while a list that the cap kept out has none. */
export class TabCapNotice {
  /** The ids of the lists that the cap kept out. */
  #refused = new Set<string>()
  #count = 0
  /** Kept after the person has dismissed the notice, so that the next refusal does not bring it back. */
  #text?: string
  #recount?: NodeJS.Timeout

  constructor(private readonly notices: Notices) {}

  /** `refused`: the lists that the cap has just kept out. `hadRoom`: another has just got a tab. */
  update(withoutTab: StoredTodos[], refused: StoredTodos[], hadRoom: boolean): void {
    const stillOut = withoutTab.filter(({ session_id }) => this.#refused.has(session_id))
    this.#refused = new Set([...stillOut, ...refused].map(({ session_id }) => session_id))
    this.#count = withoutTab.length
    // Reaching the cap anew is news, even to someone who dismissed the notice the last time.
    const isDismissed = this.#text !== undefined && !this.notices.all.includes(this.#text)
    if (this.#refused.size === 0 || (hadRoom && isDismissed)) this.close()

    if (this.#text !== undefined) this.#recount ??= setTimeout(() => this.#reword(), RECOUNT_MS).unref()
    else if (refused.length > 0) this.notices.add((this.#text = this.#words()))
  }

  close(): void {
    clearTimeout(this.#recount)
    if (this.#text !== undefined) this.notices.withdraw(this.#text)
    this.#text = this.#recount = undefined
  }

  #reword(): void {
    const text = this.#words()
    if (this.#text !== undefined) this.notices.replace(this.#text, text)
    this.#text = text
    this.#recount = undefined
  }

  #words(): string {
    const count = plural(this.#count, 'MCP list has', 'MCP lists have')
    return `${count} no tab: at most ${MAX_LIST_TABS} open by themselves. To open one, search the switcher for its id, a task or its client.`
  }
}
