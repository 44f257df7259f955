import { existsSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { mainList } from '../../src/core/tasks/progress'
import { test } from '../support/host.js'
import {
  commitsOn,
  leadWithPlan,
  PLAN_IT,
  prepareRun,
  scriptWorker,
  taskDone,
  withRun,
  writeHere,
} from '../support/runs.js'
import { CLAUDE } from '../support/sandbox.js'
import { gate } from '../support/scripted-model.js'
import { hooks } from '../support/settings.js'
import { asLines, create, todos } from '../support/task-calls.js'

const preview = (lead) => lead.ask('preview-run', { listId: mainList(lead.lists()).id })

test('a run that cannot be is refused with its cause, and changes nothing', async ({ host, sandbox }) => {
  const lead = await leadWithPlan(host, sandbox, { Dig: [], Plant: [1] })
  sandbox.git('branch', 'old/work')
  const refusals = [
    [{ branch: 'main' }, {}, 'The branch main exists already'],
    [{ branch: 'old' }, {}, 'The branch old/work exists already'],
    ...['a..b', '-x', 'HEAD', 'two words'].map((branch) => [{ branch }, {}, `Git does not take "${branch}"`]),
    [{ parallel: 0 }, {}, 'Invalid parallel'],
    [{}, { blockedBy: { 1: ['2'] } }, 'in a cycle: 1, 2'],
    [{}, { taskIds: ['2'] }, 'each waits for one that is not in the run'],
    [{}, { taskIds: ['9'] }, 'The list has no task 9.'],
  ]
  for (const [options, more, cause] of refusals) await expect(lead.startRun(options, more)).rejects.toThrow(cause)
  sandbox.write('.gitconfig', '[user]\nuseConfigOnly = true\n')
  await expect(lead.startRun()).rejects.toThrow('Set user.name and user.email')
  expect(sandbox.git('branch', '--format=%(refname:short)')).toBe('main\nold/work\n')
  rmSync(join(sandbox.project, '.git'), { recursive: true })
  await expect(lead.startRun()).rejects.toThrow('is not in a git repository')
  expect([lead.run(), lead.lists()[0].tasks[0].blockedBy, lead.entries('prompt').length]).toEqual([undefined, [], 1])
})

test.for([{ disableSideloadFlags: true }, { deniedMcpServers: [{ serverName: 'taskdeck' }] }])(
  'a run is refused where workers would not get our server: %j',
  async (settings, { host, sandbox }) => {
    const extraArguments = `--managed-settings '${JSON.stringify(settings)}'`
    const lead = await leadWithPlan(host, sandbox, { Dig: [] }, { extraArguments })
    await expect(lead.startRun()).rejects.toThrow("Workers report through Taskdeck's MCP server")
    expect(sandbox.git('branch')).toBe('* main\n')
  },
)

test('a selection runs from uncommitted work, with the blockers of the sheet, and the rest runs later', async ({
  host,
  sandbox,
}) => {
  const lead = await leadWithPlan(host, sandbox, { Dig: [], Plant: [1], Fence: [] }, { subagentLists: false })
  sandbox.write('project/notes.txt', 'Unsaved\n')
  expect(await preview(lead)).toMatchObject({
    options: { parallel: 3, branch: 'taskdeck-run', mode: 'acceptEdits' },
    taskIds: ['1', '2', '3'],
    from: 'main',
    uncommitted: { count: 1, paths: ['notes.txt'] },
  })
  const chosen = { taskIds: ['1', '2'], blockedBy: { 1: ['2'], 2: [] }, includesUncommitted: true }
  const starts = await Promise.allSettled([1, 2].map(() => lead.startRun({ check: 'cat notes.txt' }, chosen)))
  expect(starts.map(({ reason }) => reason?.message)).toEqual([undefined, expect.stringContaining('has a run already')])
  await lead.runReaches('finished')
  expect(commitsOn(sandbox, 'garden')).toEqual(['Start from uncommitted work', 'Plant', 'Dig'])
  expect(sandbox.git('status', '--porcelain')).toBe('?? notes.txt\n')
  expect(lead.tasks()).toEqual(['x Dig', 'x Plant', '- Fence'])

  // Another run would start without this one's work.
  await expect(preview(lead)).rejects.toThrow('Finish that one first')
  await lead.ask('finish', { outcome: 'keep' })
  const { options, taskIds } = await preview(lead)
  expect([options.branch, options.check, taskIds]).toEqual(['garden-2', 'cat notes.txt', ['3']])
  await lead.startRun({ branch: 'garden-2' })
  await expect.poll(() => lead.run().counts.merged === 1 && lead.run().state).toBe('finished')
  expect(lead.run().tasks[1]).toMatchObject({ state: 'merged', isEarlier: true })
})

test.for(Object.keys(CLAUDE))(
  'on %s, a TodoWrite list is copied to a named list, and run',
  async (version, { host, sandbox, model }) => {
    sandbox.env.TASKDECK_CLAUDE = CLAUDE[version]
    prepareRun(sandbox, { Beds: [], Dig: [], Plant: [] })
    model.on(PLAN_IT, todos('- Beds', '>   Dig', '-   Plant', 'x Measure'))
    const lead = withRun(host, await host.start(PLAN_IT, { taskTools: 'todos' }))
    await lead.reaches('idle')
    const [, dig, plant] = lead.lists()[0].tasks
    expect((await preview(lead)).notes).toEqual([expect.stringContaining('copied to a named list')])
    await lead.startRun({}, { blockedBy: { [plant.id]: [dig.id] } })
    await lead.runReaches('finished')
    await expect.poll(lead.tasks).toEqual(['x Beds', 'x   Dig', 'x   Plant', 'x Measure'])
    expect(mainList(lead.lists())).toMatchObject({ id: lead.run().listId, scope: 'namespace' })
    expect(lead.earlier()).toHaveLength(1)
    expect(commitsOn(sandbox, 'garden')).toEqual(['Dig', 'Plant'])
  },
)

test("a worker has its lead's trust and subfolder, but neither its list nor its leave to skip permissions", async ({
  host,
  sandbox,
}) => {
  const settings = { ...hooks({ SessionStart: 'pwd >> ~/hooked' }), env: { CLAUDE_CODE_TASK_LIST_ID: 'shared' } }
  sandbox.write('project/beds/.claude/settings.json', settings)
  sandbox.env.IS_SANDBOX = '1'
  const options = { folder: join(sandbox.project, 'beds'), trust: true, mode: 'bypassPermissions' }
  const lead = await leadWithPlan(host, sandbox, { Dig: [] }, options)
  const resting = gate()
  scriptWorker(sandbox, 1, create('Own step'), writeHere('Dig.txt', 'x'), [resting, taskDone('Dug')])
  await lead.startRun({ mode: undefined }, { isScripted: true })
  await expect.poll(() => lead.run().tasks[1].why).toMatch(/asks: .*Dig\.txt/)
  expect(lead.worker(1).info().folder).toBe(join(lead.run().tasks[1].folder, 'beds'))
  await expect.poll(lead.worker(1).tasks).toEqual(['- Own step'])
  expect(readdirSync(join(sandbox.env.CLAUDE_CONFIG_DIR, 'tasks', 'shared'))).not.toContain('2.json')

  // The run keeps its list whatever becomes of the lead's session.
  await lead.worker(1).answer({ type: 'allow' })
  await resting.reached
  await lead.turn('/clear')
  resting.open()
  await lead.runReaches('finished')
  expect(asLines(lead.lists().find(({ id }) => id === lead.run().listId).tasks)).toEqual(['x Dig'])
  expect(existsSync(join(sandbox.project, 'beds', 'Dig.txt'))).toBe(false)
  expect(sandbox.git('show', 'garden:beds/Dig.txt')).toBe('x')
})

test('a lead that is cleared goes on showing its run', async ({ host, sandbox }) => {
  const lead = await leadWithPlan(host, sandbox, { Dig: [], Plant: [1] })
  const digging = gate()
  scriptWorker(sandbox, 1, [digging, taskDone('Dug')])
  await lead.startRun()
  await digging.reached
  await lead.reaches('idle')
  await lead.turn('/clear')
  await expect.poll(lead.tasks).toEqual(['> Dig', '- Plant'])
  digging.open()
  await lead.runReaches('finished')
  expect(asLines(lead.lists().find(({ id }) => id === lead.run().listId).tasks)).toEqual(['x Dig', 'x Plant'])
  expect(lead.tasks()).toEqual(['x Dig', 'x Plant'])
})
