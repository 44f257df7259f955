// Ways in which a change on disk could fail to reach a client.
import { mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, expect, vi } from 'vitest'
import { TaskFolder } from '../../src/host/claude/task-folder'
import { PhaseWatch } from '../../src/host/logs/phase-watch'
import { StoredLists } from '../../src/host/sources/mcp/stored-lists'
import { TodoStore } from '../../src/host/storage/todo-store'
import { coalesce } from '../../src/host/system/coalesce'
import { fixture } from '../support/fixtures.js'
import { connectTo, test as base } from '../support/host.js'

/** While `time` is set, the files are real but their times stand still, as they do within one step of a disk's clock. */
const disk = vi.hoisted(() => ({ time: undefined, reads: 0 }))
vi.mock('node:fs/promises', async (original) => {
  const real = await original()
  const stat = async (path) =>
    Object.assign(await real.stat(path), disk.time && { mtimeMs: disk.time, ctimeMs: disk.time })
  return { ...real, stat, readFile: (...args) => (disk.reads++, real.readFile(...args)) }
})
afterEach(() => {
  disk.time = undefined
  vi.useRealTimers()
})

const test = base.extend({
  folder: ({ sandbox }, use) => use(new TaskFolder(join(sandbox.env.CLAUDE_CONFIG_DIR, 'tasks', 'garden'))),
  task: ({ sandbox }, use) => use((id, subject) => sandbox.writeTask('garden', id, subject)),
})

const subjects = ({ tasks }) => tasks.map(({ content }) => content)
function stopClocks(diskIsBehindMs = 0) {
  vi.useFakeTimers({ toFake: ['Date'] })
  disk.time = Date.now() - diskIsBehindMs
}

test.for([
  ['that a watch names', new Set(['1.json']), 0],
  ['that a watch names, on a disk whose clock is behind', new Set(['1.json']), 60_000],
  ['that only the backstop finds', undefined, 0],
])('a second write of the same size and time is read: one %s', async ([, changed, behindMs], { folder, task }) => {
  stopClocks(behindMs)
  task(1, 'Dig')
  await folder.read()
  task(1, 'Sow')
  vi.setSystemTime(Date.now() + 15_000)
  const reading = await folder.read(changed)
  expect([subjects(reading), reading.isChanged]).toEqual([['Sow'], true])
})

test('a file that says the same is no change, and once it is old it is not opened again', async ({ folder, task }) => {
  stopClocks()
  task(1, 'Dig')
  const first = await folder.read()
  vi.setSystemTime(Date.now() + 15_000)
  const second = await folder.read()
  expect(second.isChanged).toBe(false)
  expect(second.tasks[0]).toBe(first.tasks[0])
  disk.reads = 0
  await folder.read()
  expect(disk.reads).toBe(0)
})

test('a task that goes as an empty file comes is a change', async ({ folder, task }) => {
  task(1, 'Dig')
  await folder.read()
  rmSync(join(folder.path, '1.json'))
  writeFileSync(join(folder.path, '2.json'), '')
  expect(await folder.read(new Set(['1.json', '2.json']))).toMatchObject({ tasks: [], isChanged: true })
})

test('a change is not forgotten when the reading that was told of it fails', async ({ folder, task }) => {
  task(1, 'Dig')
  await folder.read()
  task(1, 'Dig deeper')
  renameSync(folder.path, `${folder.path}-aside`)
  writeFileSync(folder.path, '')
  await expect(folder.read(new Set(['1.json']))).rejects.toThrow()
  rmSync(folder.path)
  renameSync(`${folder.path}-aside`, folder.path)
  task(2, 'Sow')
  expect(subjects(await folder.read(new Set(['2.json'])))).toEqual(['Dig deeper', 'Sow'])
})

test.for([true, false])('an MCP list of the same size and time is read (named: %s)', async (isNamed, { sandbox }) => {
  const store = new TodoStore(sandbox.env.TASKDECK_HOME, undefined, { add: expect.unreachable })
  const todos = (content) => [{ id: '1', content, status: 'pending', priority: 'low' }]
  const list = (content) => ({
    session_id: 'a',
    todos: todos(content),
    last_updated: 1,
    writer: { pid: 1, folder: '' },
  })
  const stored = new StoredLists(store)
  stopClocks()
  await store.write(list('Dig'))
  await stored.read(undefined)
  // In place, which stands for a replacement that is given the inode of an earlier one.
  const [name] = readdirSync(store.folder)
  writeFileSync(join(store.folder, name), JSON.stringify({ version: 1, ...list('Sow') }))
  expect(await stored.read(isNamed ? new Set([name]) : undefined)).toEqual([list('Sow')])
  expect(await stored.read(undefined)).toEqual([])
})

test('a progress file of the same size and time is read', async ({ sandbox }) => {
  const path = join(sandbox.project, '.claude', 'progress.json')
  const text = `${fixture('progress.json')}`
  mkdirSync(join(path, '..'))
  disk.time = Date.now() + 60_000
  writeFileSync(path, text)
  const watch = new PhaseWatch(sandbox.project, () => {})
  sandbox.beforeDispose(() => watch.close())
  await expect.poll(() => JSON.stringify(watch.phase)).toContain('Pressing')
  writeFileSync(path, text.replace('Pressing', 'Bottling'))
  await expect.poll(() => JSON.stringify(watch.phase)).toContain('Bottling')
})

test('a change still goes out when the one client that had the agent in view has just gone', async ({
  host,
  sandbox,
}) => {
  const first = await host.start(undefined, { listName: 'garden' })
  const other = await connectTo(host.inner, sandbox)
  await host.start(undefined, { listName: 'kitchen' })
  const { feed, tabs } = host.inner
  const tab = tabs.get(first.info().id)
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
  feed.flush()
  tab.name = 'Renamed'
  feed.touch(tab.id)
  other.disconnect()
  vi.advanceTimersByTime(1_000)
  vi.useRealTimers()
  expect(first.info().name).toBe('Renamed')
})

test('readings never overlap, even when one asks for the next as it begins', async () => {
  const steps = []
  let again
  const read = coalesce(async () => {
    steps.push('begin')
    if (steps.length === 1) again = read()
    await new Promise(setImmediate)
    steps.push('end')
  })
  await read()
  await again
  expect(steps).toEqual(['begin', 'end', 'begin', 'end'])
})

test('a folder is listed again unless known files have only been updated', async ({ folder, task }) => {
  task(1, 'Dig')
  task(2, 'Sow')
  await folder.read()
  task(1, 'Dig deep')
  task(3, 'Water')
  expect(subjects(await folder.read(new Set(['1.json'])))).toEqual(['Dig deep', 'Sow'])
  rmSync(join(folder.path, '2.json'))
  expect(subjects(await folder.read(new Set(['2.json'])))).toEqual(['Dig deep', 'Water'])
})
