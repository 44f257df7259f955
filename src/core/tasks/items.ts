// The items of a list that is written whole, as loosely as sources accept them.
import { asId, asText, defined, isObject, unstringed, type JsonObject } from '../json'
import type { Item } from './events'

const STATUS_SPELLINGS = Object.entries({
  pending: /^(pending|todo|notstarted|)$/,
  in_progress: /^inprogress$/,
  completed: /^(completed?|done)$/,
  cancelled: /^cancell?ed$/,
  blocked: /^blocked$/,
})

const TEXT_KEYS = ['content', 'step', 'text', 'title', 'subject', 'task', 'description']
const OTHER_KEYS = [
  'id',
  'status',
  'completed',
  'priority',
  'owner',
  'assignee',
  'activeForm',
  'active_form',
  'description',
  'metadata',
  '_meta',
]

/** A word that we do not know is kept as it is. */
export function statusIn(value: unknown): string {
  const word = typeof value === 'string' ? value.trim() : (JSON.stringify(value ?? undefined) ?? '')
  const letters = word.toLowerCase().replace(/[\s_-]/g, '')
  return STATUS_SPELLINGS.find(([, spelling]) => spelling.test(letters))?.[0] ?? word
}

const textKeyOf = (item: JsonObject) =>
  TEXT_KEYS.find((key) => typeof item[key] === 'string' || typeof item[key] === 'number')

function itemFrom(item: JsonObject): Item {
  const textKey = textKeyOf(item)
  const extras = Object.entries(item).filter(
    ([key, value]) => key !== textKey && !OTHER_KEYS.includes(key) && value !== null,
  )
  const metadata = { ...Object.fromEntries(extras), ...(isObject(item.metadata) && item.metadata) }
  return defined({
    id: asId(item.id),
    content: textKey ? String(item[textKey]) : '',
    status: statusIn(item.status ?? (unstringed(item.completed) ? 'completed' : undefined)),
    activeForm: asText(item.activeForm) ?? asText(item.active_form),
    description: textKey === 'description' ? undefined : asText(item.description),
    priority: asId(item.priority),
    owner: asId(item.owner) ?? asId(item.assignee),
    metadata: Object.keys(metadata).length > 0 ? metadata : undefined,
  })
}

/** Undefined for what is no list. */
export function itemsIn(sent: unknown): Item[] | undefined {
  const list = unstringed(sent)
  if (!Array.isArray(list)) return undefined
  return list.flatMap((item: unknown) =>
    isObject(item) ? itemFrom(item) : typeof item === 'string' ? itemFrom({ content: item }) : [],
  )
}

export const hasTitle = (item: JsonObject) => textKeyOf(item) !== undefined

export const hasKnownStatus = ({ status }: JsonObject) =>
  Boolean(status) && STATUS_SPELLINGS.some(([known]) => known === statusIn(status))
