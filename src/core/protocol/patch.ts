// JSON Merge Patch (RFC 7386): objects are patched field by field, null removes a field, and all else is replaced whole.
import { asObject, isObject, sameJson, type JsonObject } from '../json'

export type Patch = JsonObject

/** Undefined if nothing differs. */
export function patchBetween(before: object, after: object): Patch | undefined {
  const [old, now] = [asObject(before), asObject(after)]
  let patch: Patch | undefined
  for (const name in { ...old, ...now }) {
    const [was, is] = [old[name], now[name]]
    if (was === is) continue
    const change = isObject(was) && isObject(is) ? patchBetween(was, is) : sameJson(was, is) ? undefined : (is ?? null)
    if (change !== undefined) (patch ??= {})[name] = change
  }
  return patch
}

/** Whatever the patch does not touch stays the same object, so that its view is not drawn again. */
export function patched<Value extends object>(value: Value, patch: Patch): Value {
  const result = { ...asObject(value) }
  for (const [name, change] of Object.entries(patch)) {
    if (change === null) delete result[name]
    else result[name] = isObject(change) ? patched(asObject(result[name]), change) : change
  }
  return result as Value
}
