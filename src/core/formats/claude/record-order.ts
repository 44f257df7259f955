import { asObject, objectsIn, type JsonObject } from '../../json'

/** The records in their order, except that none comes before its parent, and no result before its call. */
export function parentsFirst(records: JsonObject[]): JsonObject[] {
  const blocksOf = ({ message }: JsonObject) => objectsIn(asObject(message).content)
  const idsOf = (record: JsonObject) => [record.uuid, ...blocksOf(record).map(({ id }) => id)]
  const toCome = new Set(records.flatMap(idsOf))
  toCome.delete(undefined)
  const waiting = new Map<unknown, JsonObject[]>()
  const ordered = new Set<JsonObject>()
  for (const first of records) {
    const due = [first]
    for (let record; (record = due.pop());) {
      const awaited = [record.parentUuid, blocksOf(record)[0]?.tool_use_id].find((id) => toCome.has(id))
      if (awaited !== undefined) {
        waiting.set(awaited, [record, ...(waiting.get(awaited) ?? [])])
        continue
      }
      ordered.add(record)
      for (const id of idsOf(record)) if (toCome.delete(id)) due.push(...(waiting.get(id) ?? []))
    }
  }
  // Records that wait for each other keep the order of the file.
  return [...ordered, ...records.filter((record) => !ordered.has(record))]
}
