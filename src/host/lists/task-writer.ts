// The writes to a Task list's folder. Each takes the locks, and the steps, that Claude Code takes for it.
import { randomBytes } from 'node:crypto'
import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { isTaskFileName, type TaskFile } from '../../core/formats/claude/task-files'
import { asText, defined, isObject, parseJson, sameJson, textsIn, type JsonObject } from '../../core/json'
import { checkEdit, retitled, type Edit, type EditableFields } from '../../core/steering/edits'
import type { ListedTask } from '../../core/tasks/events'
import type { Task } from '../../core/tasks/model'
import type { TaskFolder } from '../claude/task-folder'
import { errorCode } from '../system/file-errors'
import { objectIn, textIn } from '../system/files'
import { withLock } from '../system/locks'
import { replaceFile } from '../storage/replace-file'

type Edge = 'blocks' | 'blockedBy'

export const fileOf = (folder: string, id: string) => join(folder, `${id}.json`)

/** Writes a file with the usual permissions, through a draft whose name no reader of the folder takes for a task. */
export function put(path: string, text: string): Promise<void> {
  return replaceFile(path, text, { draft: `${path}.tmp.${process.pid}.${randomBytes(6).toString('hex')}`, mode: 0o666 })
}

export const putTask = (path: string, task: JsonObject) => put(path, JSON.stringify(task, null, 2))

export function filed(task: ListedTask): JsonObject {
  const { id, content, description = '', activeForm, status, owner, blockedBy, metadata } = task
  return { id, subject: content, description, activeForm, status, owner, blockedBy, metadata }
}

export async function withListLock<Result>(folder: string, work: () => Promise<Result>): Promise<Result> {
  await mkdir(folder, { recursive: true })
  await writeFile(join(folder, '.lock'), '', { flag: 'a' })
  return withLock(join(folder, '.lock'), work)
}

/** Reads the task only once it is locked, and keeps every field that `change` does not name. False if it is gone. */
export function update(folder: string, id: string, change: (task: JsonObject) => JsonObject): Promise<boolean> {
  const path = fileOf(folder, id)
  return withLock(path, async () => {
    const text = await readFile(path, 'utf8').catch((error: unknown) => {
      if (errorCode(error) !== 'ENOENT') throw error
    })
    if (text === undefined) return false
    const task = parseJson(text.replace(/^\ufeff/, ''))
    if (!isObject(task)) throw new Error(`${id}.json is not a whole task`)
    const changed = { ...task, ...change(task) }
    if (!sameJson(changed, task)) await putTask(path, changed)
    return true
  })
}

export function edges(task: JsonObject, edge: Edge, add: string[], remove: string[]): JsonObject {
  return { [edge]: [...new Set([...textsIn(task[edge]), ...add])].filter((id) => !remove.includes(id)) }
}

function stored({ owner, subject, ...fields }: Partial<EditableFields>, before: JsonObject = {}): JsonObject {
  const title = subject === undefined ? undefined : retitled(asText(before.subject) ?? '', subject)
  return { ...defined({ subject: title, ...fields }), ...(owner !== undefined && { owner: owner.trim() || undefined }) }
}

async function highWaterMark(folder: string): Promise<number> {
  return parseInt((await textIn(join(folder, '.highwatermark'))) ?? '', 10) || 0
}

function add(folder: string, fields: EditableFields, blockedBy: string[]): Promise<string> {
  return withListLock(folder, async () => {
    const ids = (await readdir(folder)).filter(isTaskFileName).map((name) => parseInt(name, 10))
    // The high-water mark is read after the names, since a deletion raises it before it removes the file.
    const id = String(ids.reduce((a, b) => Math.max(a, b), await highWaterMark(folder)) + 1)
    await putTask(fileOf(folder, id), { id, ...stored(fields), blocks: [], blockedBy })
    return id
  })
}

/** Keeps a deleted task's id from being given again. The list must be locked. */
export async function retireId(folder: string, id: string): Promise<void> {
  if (Number(id) > (await highWaterMark(folder))) await put(join(folder, '.highwatermark'), id)
}

async function remove(folder: string, id: string, linked: string[]): Promise<void> {
  await withListLock(folder, () => retireId(folder, id))
  await withLock(fileOf(folder, id), () => rm(fileOf(folder, id), { force: true }))
  await removeEdgesTo(
    folder,
    [id],
    linked.map((other) => `${other}.json`),
  )
}

/** With no `names`, it looks in every file. */
export async function removeEdgesTo(folder: string, ids: string[], names?: string[]): Promise<void> {
  for (const name of names ?? (await readdir(folder)).filter(isTaskFileName)) {
    const { blocks, blockedBy } = await objectIn(join(folder, name))
    if (![...textsIn(blocks), ...textsIn(blockedBy)].some((id) => ids.includes(id))) continue
    const without = (task: JsonObject) => ({
      ...edges(task, 'blocks', [], ids),
      ...edges(task, 'blockedBy', [], ids),
    })
    await update(folder, name.replace('.json', ''), without)
  }
}

/**
 * Throws an `EditRefused` before any write if the edit does not suit the list, which has just been read.
 * Resolves to the task's id, and then those of the others that it may have changed.
 */
export async function writeEdit(folder: string, edit: Edit, read: TaskFolder): Promise<[string, ...string[]]> {
  const { tasks } = read
  checkEdit(edit, tasks)
  if (edit.type === 'delete') {
    const { taskFiles } = read
    const hasEdge = ({ blocks, blockedBy }: TaskFile) => blocks.includes(edit.id) || blockedBy.includes(edit.id)
    // Its own file has just been read, and may have an edge whose other end has not.
    const { blocks = [], blockedBy = [] } = taskFiles.find(({ id }) => id === edit.id) ?? {}
    const isNamed = ({ id }: TaskFile) => blocks.includes(id) || blockedBy.includes(id)
    const linked = taskFiles.filter((file) => hasEdge(file) || isNamed(file)).map(({ id }) => id)
    await remove(folder, edit.id, linked)
    return [edit.id, ...linked]
  }

  const block = [...new Set(edit.block)]
  const unblock = edit.type === 'change' ? edit.unblock : []
  const id = edit.type === 'add' ? await add(folder, edit.fields, block) : edit.id
  if (edit.type === 'change') {
    const change = (task: JsonObject) => ({ ...stored(edit.fields, task), ...edges(task, 'blockedBy', block, unblock) })
    if (!(await update(folder, id, change))) throw new Error(`task ${id} has just been deleted`)
  }
  // An edge is stored at both its ends.
  for (const blocker of block) await update(folder, blocker, (task) => edges(task, 'blocks', [id], []))
  for (const blocker of unblock.filter((other) => tasks.some((task) => task.id === other))) {
    await update(folder, blocker, (task) => edges(task, 'blocks', [], [id]))
  }
  return [id, ...block, ...unblock]
}

/** A task's owner and status, as its file has them. */
export type Holding = Pick<Task, 'owner' | 'status'>

/**
 * Gives a task the fields that `choose` returns, which sees the task as it is within the locks, and may throw to refuse.
 * Claude Code claims a task under the list's lock or under the task's, so both are held. False if the task is gone.
 */
export function writeHolding(folder: string, id: string, choose: (now: Holding) => Partial<Holding>): Promise<boolean> {
  return withListLock(folder, () =>
    update(folder, id, ({ owner, status }) =>
      choose({ owner: asText(owner) || undefined, status: asText(status) ?? '' }),
    ),
  )
}

/** Fills a new list. The tasks' ids must be numbers. */
export function writeList(folder: string, tasks: ListedTask[]): Promise<void> {
  return withListLock(folder, async () => {
    for (const task of tasks) {
      const blocks = tasks.flatMap(({ id, blockedBy }) => (blockedBy.includes(task.id) ? id : []))
      await putTask(fileOf(folder, task.id), { ...filed(task), blocks })
    }
  })
}
