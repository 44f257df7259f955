/** The items with `item` taken out if it is there, and added if it is not. */
export function toggled<T>(items: T[], item: T): T[] {
  return items.includes(item) ? items.filter((other) => other !== item) : [...items, item]
}
