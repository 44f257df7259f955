import { execFileSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { taskScope } from '../../src/core/changes/scopes.ts'
import { test } from '../support/host.js'
import { withRun } from '../support/runs.js'

/** The sandbox's git knows no identity, and here it has no Claude Code either. */
async function demoLead(host, sandbox) {
  sandbox.env.TASKDECK_CLAUDE = join(sandbox.home, 'absent')
  await host.ask({ type: 'start-demo' })
  const { id, demo } = host.inner.tabs.all.find(({ name }) => name === 'CSV export')
  const git = (...args) => execFileSync('git', args, { cwd: demo.project.folder, env: sandbox.env }).toString().trim()
  const lead = withRun(host, host.agent(id))
  const taskReaches = (taskId, fields) =>
    expect.poll(() => lead.run()?.tasks[taskId], { timeout: 60_000 }).toMatchObject(fields)
  const workerBegins = async (taskId) => {
    await taskReaches(taskId, { workerId: expect.any(String) })
    await expect.poll(() => lead.worker(taskId).tasks().length).toBeGreaterThan(0)
    return lead.worker(taskId)
  }
  return Object.assign(lead, { ...demo.project, git, taskReaches, workerBegins })
}

const filesIn = (folder) =>
  existsSync(folder)
    ? readdirSync(folder, { recursive: true, withFileTypes: true }).flatMap((entry) =>
        entry.isFile() ? entry.name : [],
      )
    : []

test(
  'the demo runs a list, mends a failed check, and stores nothing',
  { timeout: 180_000 },
  async ({ host, sandbox }) => {
    const claudeFiles = filesIn(sandbox.env.CLAUDE_CONFIG_DIR)
    const lead = await demoLead(host, sandbox)
    const first = await lead.workerBegins(1)
    expect(first.info()).toMatchObject({ isDemo: true, worker: { leadId: lead.info().id, taskId: '1' } })
    expect(lead.states()).toEqual(['working', 'waiting', 'waiting', 'waiting', 'waiting'])
    await lead.taskReaches(1, { state: 'checking' })
    await expect.poll(lead.states).toEqual(['merged', 'working', 'working', 'waiting', 'working'])
    await lead.taskReaches(2, { detail: 'fixing a failed check', output: expect.stringContaining('1 failed') })
    await lead.runReaches('finished')

    expect(lead.git('log', '--format=%s', 'main..csv-export').split('\n')).toHaveLength(5)
    expect(lead.git('show', 'csv-export:src/export/csv.ts')).toContain('replaceAll')
    const diff = await lead.ask('read-changes', { scope: taskScope(lead.run().listId, '2') })
    expect(diff.files.map(({ path }) => path)).toEqual(['src/export/csv.ts'])
    expect(host.state.notices).toEqual([])

    await lead.goTo(2)
    const cleared = host.agent(host.state.selectedId)
    expect(cleared.info()).toMatchObject({ isDemo: true, name: '2 Write the CSV encoder' })
    expect(cleared.entries('prompt')).toHaveLength(2)

    const { choices } = await lead.ask('preview-finish')
    await lead.ask('finish', { outcome: 'merge', previewId: choices.merge.id })
    expect(readFileSync(join(lead.folder, 'src/routes.ts'), 'utf8')).toContain('/orders.csv')
    expect(filesIn(sandbox.env.CLAUDE_CONFIG_DIR)).toEqual(claudeFiles)
    expect(readdirSync(sandbox.env.TASKDECK_HOME).filter((name) => /run|worktrees|changes/.test(name))).toEqual([])
  },
)

test('its workers can be stopped, taken over and talked to', { timeout: 120_000 }, async ({ host, sandbox }) => {
  const lead = await demoLead(host, sandbox)
  const worker = await lead.workerBegins(1)
  await lead.ask('steer-run', { act: 'stop' })
  expect(worker.info().isConnected).toBe(false)
  await lead.ask('steer-run', { act: 'resume' })
  await worker.reaches('working')
  await lead.ask('steer-task', { taskId: '1', act: 'take-over' })
  await worker.reaches('idle')
  await worker.turn('Go on')
  await lead.ask('steer-run', { act: 'pause' })
  await lead.ask('steer-task', { taskId: '1', act: 'merge' })
  await lead.taskReaches(1, { state: 'merged' })
  expect(lead.git('diff', '--name-only', 'main', 'csv-export')).toBe('src/export/columns.ts')
})

test('closing its lead takes the workers and every file away', async ({ host, sandbox }) => {
  const lead = await demoLead(host, sandbox)
  await lead.workerBegins(1)
  expect(host.inner.hasKeptAgents).toBe(false)
  await lead.ask('close')
  await expect.poll(() => existsSync(lead.home)).toBe(false)
  expect(host.inner.tabs.all.filter(({ worker }) => worker)).toEqual([])
  expect(host.inner.runs.all).toEqual([])
})

test('without git, the lead says why its list is not run', async ({ host, sandbox }) => {
  sandbox.env.PATH = sandbox.makeFolder('no-programs')
  const lead = await demoLead(host, sandbox)
  await expect.poll(lead.notices).toEqual([expect.stringMatching(/cannot run this list.*git is not installed/)])
  expect(lead.tasks()).toHaveLength(5)
})
