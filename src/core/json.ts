// Readers for JSON that another program wrote: a value of the wrong type reads as absent.

export type JsonObject = Record<string, unknown>

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

export const asObject = (value: unknown): JsonObject => (isObject(value) ? value : {})
export const asArray = (value: unknown): unknown[] => (Array.isArray(value) ? value : [])
export const asText = (value: unknown) => (typeof value === 'string' ? value : undefined)
export const asNumber = (value: unknown) => (typeof value === 'number' ? value : undefined)
export const objectsIn = (value: unknown) => asArray(value).filter(isObject)
export const textsIn = (value: unknown) => asArray(value).filter((item) => typeof item === 'string')

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

/** Models often send an array or an object as a string of JSON, and most tools accept that. */
export const unstringed = (value: unknown) => (typeof value === 'string' ? parseJson(value) : value)

/** A name that may have been sent as a number. Undefined if it is blank. */
export const asId = (value: unknown) => (typeof value === 'number' ? String(value) : asText(value)?.trim() || undefined)

/** Drops the undefined fields, so that spreading the result never erases a value. */
export function defined<T extends object>(fields: T): T {
  // Objects from `Object.fromEntries` are many times slower to make, and then to read.
  const kept = {} as T
  for (const name in fields) if (fields[name] !== undefined) kept[name] = fields[name]
  return kept
}

/** Whether JSON nests more than `levels` deep. Such values overflow the stack of whatever copies them. */
export function nestsDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false
  return levels === 0 || Object.values(value).some((inner) => nestsDeeperThan(inner, levels - 1))
}

export function sameJson(a: unknown, b: unknown): boolean {
  return a === b || JSON.stringify(a) === JSON.stringify(b)
}
