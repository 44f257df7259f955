// A bare array of todos, which is all that a file in `todos/` holds.
import { asObject, isObject, type JsonObject } from '../json'
import { hasKnownStatus, hasTitle, itemsIn } from '../tasks/items'

/** Whether a value is plainly an item of a todo list, with nothing around it to say so. Issues and pages have titles too. */
export const looksLikeItem = (value: unknown) =>
  isObject(value) &&
  (typeof value.content === 'string' ? 'status' in value : typeof value.title === 'string' && hasKnownStatus(value))

/** Among items, this is one that has lost its title. */
export const looksUntitled = (value: unknown) => isObject(value) && !hasTitle(value) && hasKnownStatus(value)

function asItem(element: unknown): JsonObject | string {
  if (isObject(element) && looksLikeItem(element)) return element
  const [item] = itemsIn([element]) ?? []
  if (!item) return `is ${Array.isArray(element) ? 'an array' : JSON.stringify(element)}`
  return isObject(element) && !hasTitle(element) ? 'has no title' : { ...item }
}

/** One plain item shows an array to be a list, so the others need only a title. */
export function plainListIn(elements: unknown[]): (JsonObject | string)[] | undefined {
  const isItem = (value: unknown) => looksLikeItem(value) || (looksUntitled(value) && 'content' in asObject(value))
  return elements.some(isItem) ? elements.map(asItem) : undefined
}
