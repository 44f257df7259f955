// A list's folder changes under a real agent, in all the ways that Claude Code and people change it.
import { mkdirSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { test as base } from '../support/host.js'
import { needs } from '../support/needs.js'
import { gate } from '../support/scripted-model.js'
import { begin, create, todos } from '../support/task-calls.js'

const test = base.extend({
  agent: async ({ host }, use) => use(await host.start(undefined, { listName: 'garden' })),
  folder: ({ sandbox }, use) => use(join(sandbox.env.CLAUDE_CONFIG_DIR, 'tasks', 'garden')),
  task: ({ sandbox }, use) =>
    use((id, subject, status = 'pending') => sandbox.writeTask('garden', id, subject, { status })),
})

/** Every `N/M` that a window was ever told, without repeats. */
function countsShown({ batches }) {
  const tasks = new Map()
  const changes = batches.flatMap((batch) => batch.changes.flatMap((change) => change.changes ?? []))
  const counts = changes.flatMap(({ type, tasks: changed, order }) => {
    if (type !== 'list-changed') return []
    for (const { id, status } of changed) tasks.set(id, status)
    const statuses = (order ?? [...tasks.keys()]).map((id) => tasks.get(id))
    return `${statuses.filter((status) => status === 'completed').length}/${statuses.length}`
  })
  return counts.filter((count, index) => count !== counts[index - 1])
}

test('a folder is followed before it exists, and after it is made again', async ({ agent, folder, task }) => {
  await expect.poll(() => agent.info().link?.key).toBe('garden')
  task(10, 'Ten')
  task(2, 'Two')
  await expect.poll(agent.tasks).toEqual(['- Two', '- Ten'])
  rmSync(join(folder, '..'), { recursive: true })
  await expect.poll(agent.tasks).toEqual([])
  task(1, 'Again')
  await expect.poll(agent.tasks).toEqual(['- Again'])
})

test('empty, half-written, temporary and lock files lose no task', async ({ agent, folder, task, sandbox }) => {
  task(1, 'One')
  await expect.poll(agent.tasks).toEqual(['- One'])
  sandbox.write('claude-config/tasks/garden/1.json', '{"id":"1","subj')
  sandbox.write('claude-config/tasks/garden/2.json', '')
  sandbox.write('claude-config/tasks/garden/1.json.tmp.7.ab', { subject: 'One', status: 'completed' })
  mkdirSync(join(folder, '1.json.lock'))
  task(3, 'Three')
  await expect.poll(agent.tasks).toEqual(['- One', '- Three'])
  await expect.poll(() => agent.info().link.trouble).toMatch(/1\.json: it is not a whole task/)

  renameSync(join(folder, '1.json.tmp.7.ab'), join(folder, '1.json'))
  task(2, 'Two')
  await expect.poll(agent.tasks).toEqual(['x One', '- Two', '- Three'])
  await expect.poll(() => agent.info().link.trouble).toBeUndefined()
})

test('the end of a burst is always read', async ({ agent, task }) => {
  for (let round = 0; round < 30; round++) {
    for (let id = 1; id <= 20; id++) task(id, `Round ${round}`)
    await new Promise(setImmediate)
  }
  await expect.poll(agent.tasks).toEqual(Array(20).fill('- Round 29'))
})

test('a wipe is one event, however its deletions arrive', async ({ host, agent, folder, task }) => {
  for (const id of [1, 2, 3]) task(id, `T${id}`, 'completed')
  await expect.poll(agent.tasks).toHaveLength(3)
  for (const id of [2, 1, 3]) {
    rmSync(join(folder, `${id}.json`))
    await agent.session().linked.refresh()
    host.inner.feed.flush()
  }
  await expect.poll(() => agent.lists()[0].wiped).toBe(true)
  expect(countsShown(host).slice(countsShown(host).indexOf('3/3'))).toEqual(['3/3'])

  task(4, 'Next')
  await expect.poll(agent.tasks).toEqual(['- Next'])
  expect(agent.earlier()).toEqual([['x T1', 'x T2', 'x T3']])
})

test('one finished task that is deleted for good does go', async ({ agent, folder, task }) => {
  for (const id of [1, 2]) task(id, `T${id}`, 'completed')
  await expect.poll(agent.tasks).toHaveLength(2)
  rmSync(join(folder, '1.json'))
  await expect.poll(agent.tasks).toEqual(['x T2'])
})

test('a task that began before we looked has no time', async ({ host, model, task }) => {
  task(1, 'Begun earlier', 'in_progress')
  task(2, 'Begun now')
  model.on('job', begin(2), gate())
  const agent = await host.start('job', { listName: 'garden' })
  await expect.poll(() => agent.lists()[0]?.tasks[1].beganAtCall).toBeDefined()
  expect(agent.lists()[0].tasks.map(({ runningSince }) => typeof runningSince)).toEqual(['undefined', 'number'])
})

test('a TodoWrite agent is not shown a Task list that it cannot see', async ({ host, model, sandbox, task }) => {
  sandbox.env.CLAUDE_CODE_TASK_LIST_ID = 'garden'
  task(1, 'Not its own')
  model.on('job', todos('- Its own'))
  const agent = await host.start('job', { taskTools: 'todos' })
  await agent.reaches('idle')
  expect(agent.lists()).toMatchObject([{ tasks: [{ content: 'Its own' }] }])
})

test.for([
  ['user settings beat the environment', ['env', 'user'], 'user'],
  ['local settings beat the project', ['user', 'project', 'local'], 'local'],
  ['the launcher beats them all', ['env', 'local', 'flag'], 'flag'],
])('%s, for us as for the CLI', async ([, sources, winner], { host, model, sandbox }) => {
  const files = {
    user: 'claude-config/settings.json',
    project: 'project/.claude/settings.json',
    local: 'project/.claude/settings.local.json',
  }
  for (const source of sources.filter((name) => name in files))
    sandbox.write(files[source], { env: { CLAUDE_CODE_TASK_LIST_ID: source } })
  if (sources.includes('env')) sandbox.env.CLAUDE_CODE_TASK_LIST_ID = 'env'
  sandbox.writeTask(winner, 1, 'Was there')
  model.on('job', create('Added'))
  const agent = await host.start('job', { listName: sources.includes('flag') ? 'flag' : undefined })
  await expect.poll(agent.tasks).toEqual(['- Was there', '- Added'])
})

test('an empty id in the settings cancels the one in the environment', async ({ host, model, sandbox }) => {
  sandbox.env.CLAUDE_CODE_TASK_LIST_ID = 'garden'
  sandbox.write('project/.claude/settings.json', { env: { CLAUDE_CODE_TASK_LIST_ID: '' } })
  model.on('job', create('Own'))
  const agent = await host.start('job')
  await agent.reaches('idle')
  sandbox.writeTask(agent.info().sessionId, 2, 'By hand')
  await expect.poll(agent.tasks).toEqual(['- Own', '- By hand'])
})

test('work by a session started elsewhere is not stalled', async ({ agent, model, sandbox }) => {
  needs.posix()
  const midway = gate()
  model.on('job', create('Dig'), begin(1), midway)
  sandbox.startOutside('job', { CLAUDE_CODE_TASK_LIST_ID: 'garden' })
  await expect.poll(agent.lists).toMatchObject([{ working: true, tasks: [{ status: 'in_progress' }] }])
  expect(agent.info().link.others).toEqual(['project (started elsewhere)'])
  midway.open()
  await expect.poll(agent.lists).toMatchObject([{ working: false }])
})
