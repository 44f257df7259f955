// Reads of files that another program may not have written yet.
import { access, readdir, readFile, realpath } from 'node:fs/promises'
import { decodeText } from '../../core/records/line-splitter'
import { asObject, parseJson, type JsonObject } from '../../core/json'

export const exists = (path: string) =>
  access(path).then(
    () => true,
    () => false,
  )
export const namesIn = (folder: string): Promise<string[]> => readdir(folder).catch(() => [])
export const realFolder = (folder: string) => realpath(folder).catch(() => folder)
export const textIn = (path: string) => readFile(path, 'utf8').catch(() => undefined)

export async function jsonIn(path: string): Promise<unknown> {
  return parseJson(await readFile(path).then(decodeText, () => ''))
}

export async function objectIn(path: string): Promise<JsonObject> {
  return asObject(await jsonIn(path))
}

const BATCH = 32

/** Like `Promise.all` over a map, without opening more files at once than the system allows. */
export async function mapInBatches<Item, Result>(
  items: Item[],
  map: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = []
  for (let start = 0; start < items.length; start += BATCH) {
    results.push(...(await Promise.all(items.slice(start, start + BATCH).map(map))))
  }
  return results
}
