// Which items the switcher offers for a query, in what order, and how many of each kind.
import type { BackgroundInfo } from '../../core/agent/info'
import type { Said } from '../../core/log/said'
import { memoised } from '../../core/memoised'
import type { TodoListHead } from '../../core/protocol/results'
import type { AgentState } from '../../core/protocol/state'
import { agentItem, commandItems, listItem, saidItem, sessionItem, taskItems, type Item } from './items'
import type { Session } from './useSessions'

/** How many rows of a kind are offered before "more" is asked for. */
export const FIRST_LIMITS = { session: 25, list: 25, task: 15 }
export type Limits = typeof FIRST_LIMITS

/** Stands for the items of one kind that are beyond its limit. */
export interface MoreRow {
  kind: 'more'
  key: string
  of: keyof Limits
  count: number
  /** The first of them. */
  nextKey: string
}

export type Row = Item | MoreRow

export interface Findable {
  agents: AgentState[]
  sessions: Session[]
  lists: TodoListHead[]
  /** Where the query's words were said in open tabs. */
  said: Said[]
}

const namesOf = ({ id, client }: TodoListHead) => `${id} ${client} MCP list`
const kindOf = (background?: BackgroundInfo) => (background ? 'background session' : '')
const textOf = memoised((list: TodoListHead) => [namesOf(list), list.folder, ...list.tasks].join('\n').toLowerCase())

function rank(item: Item): number {
  if (item.kind === 'list') return 5
  if (item.kind !== 'agent' && item.kind !== 'session') return 3
  if (item.status === 'needs-you') return 0
  if (item.kind === 'agent') return 1
  return item.status === 'ended' ? 4 : 2
}

function matchingItems(words: string[], { agents, sessions, lists, said }: Findable): Item[] {
  const holdsAll = (text: string) => words.every((word) => text.includes(word))
  const matches = (...texts: string[]) => holdsAll(texts.join(' ').toLowerCase())
  const listOfAgent = new Map(lists.map((list) => [list.agentId, list]))
  const openSessions = new Set(agents.flatMap(({ info }) => (info.session?.memberId ? [] : info.facts.sessionId)))
  const agentMatches = ({ info }: AgentState) => {
    const list = listOfAgent.get(info.id)
    return matches(
      info.name,
      info.title ?? '',
      info.folder,
      info.machine ?? '',
      kindOf(info.session?.background),
      list ? namesOf(list) : '',
    )
  }
  const taskFound = ({ tasks }: TodoListHead) => (words.length > 0 ? tasks.find((task) => matches(task)) : undefined)
  return [
    ...agents.filter(agentMatches).map(agentItem),
    ...sessions
      .filter(({ id }) => !openSessions.has(id))
      .map(sessionItem)
      .filter(({ title, folder, key, session }) =>
        matches(title, session.title, folder, key, kindOf(session.background)),
      ),
    ...lists.filter((list) => !list.agentId && holdsAll(textOf(list))).map((list) => listItem(list, taskFound(list))),
    ...(words.length > 0
      ? [...agents.flatMap(taskItems), ...commandItems()].filter(({ title }) => matches(title))
      : []),
    ...said.flatMap((found) => {
      const agent = agents.find(({ info }) => info.id === found.agentId)
      return agent && !agentMatches(agent) ? saidItem(found, agent.info) : []
    }),
  ]
}

/** Where a kind's rows are cut off, one row says how many more there are. */
function withinLimits(items: Item[], limits: Limits): Row[] {
  const seen = { session: 0, list: 0, task: 0 }
  return items.flatMap((item): Row[] => {
    if (item.kind === 'agent' || item.kind === 'command' || item.kind === 'said') return [item]
    const beyond = seen[item.kind]++ - limits[item.kind]
    if (beyond !== 0) return beyond < 0 ? [item] : []
    const count = items.filter(({ kind }) => kind === item.kind).length - limits[item.kind]
    return [{ kind: 'more', key: `more ${item.kind}`, of: item.kind, count, nextKey: item.key }]
  })
}

export function findRows(query: string, findable: Findable, limits: Limits): Row[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean)
  // Ids such as 7, 17 and 70 all hold "7", so the list or tab with just that name comes first.
  const isNamed = ({ kind, title }: Item) =>
    (kind === 'list' || kind === 'agent') && title.toLowerCase() === words.join(' ')
  const place = (item: Item) => (isNamed(item) ? -1 : rank(item))
  const items = matchingItems(words, findable).sort((a, b) => place(a) - place(b))
  return withinLimits(items, limits)
}
