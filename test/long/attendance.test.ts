// A task's clock runs only while the agent that has the task is at work.
import { beforeEach, expect } from 'vitest'
import { TASKS_SOURCE } from '../../src/core/tasks/model.ts'
import { standingsOf } from '../../src/core/tasks/standing.ts'
import { test } from '../support/host.js'
import { hasSaved } from '../support/sandbox.js'
import { call, gate, say } from '../support/scripted-model.js'
import { begin, create, delegate, teammate, todoItems, update } from '../support/task-calls.js'
import { hasTmux, leadUnderTmux } from '../support/tmux.js'

beforeEach(({ sandbox }) => sandbox.prepareTerminal())

const taskList = (agent) => agent.lists().find(({ source }) => source === TASKS_SOURCE)
const clocksOn = (list) =>
  (list ? standingsOf(list) : []).map(
    ({ task, state }) => `${task.content} ${state}${task.runningSince === undefined ? '' : ', counting'}`,
  )
const clocks = (agent) => () => clocksOn(taskList(agent))

/** The lead begins "Plan", and "Label" under a name that nobody has, and rests. Alice stays at work on "Dig". */
function scriptTeam(model, ...aliceGoesOn) {
  const lead = [create('Plan'), create('Dig'), create('Label'), begin(1)]
  const labelled = update(3, { owner: 'me', status: 'in_progress' })
  model.on('form a team', ...lead, update(2, { owner: 'alice' }), labelled, teammate('alice', 'ALICE go'), say('Up'))
  for (const phrase of ['ALICE go', 'task_assignment']) model.on(phrase, begin(2), ...aliceGoesOn)
}

const LEAD_RESTS = ['Plan stalled', 'Dig active, counting', 'Label stalled']

test("a teammate's sub-agent works for that teammate, not for the lead", async ({ host, model }) => {
  const held = gate()
  scriptTeam(model, delegate('Helper', 'HELPER go'))
  model.on('HELPER go', held)
  const lead = await host.start('form a team', { teams: true })
  await held.reached
  await expect.poll(() => lead.info().subagents.length).toBe(1)
  await expect.poll(clocks(lead)).toEqual(LEAD_RESTS)
})

test("a task that names nobody, and that nobody was seen to begin, is no teammate's", async ({
  host,
  model,
  sandbox,
}) => {
  scriptTeam(model, gate())
  const lead = await host.start('form a team', { teams: true })
  await expect.poll(clocks(lead)).toEqual(LEAD_RESTS)
  sandbox.writeTask(lead.info().link.key, 4, 'Stray', { status: 'in_progress' })
  await expect.poll(clocks(lead)).toEqual([...LEAD_RESTS, 'Stray stalled'])
})

test("the lead's own todo list rests with the lead", async ({ host, model }) => {
  const write = call('mcp__taskdeck__todo_write', { session_id: 'mine', todos: todoItems('> Think') })
  model.on('form a team', write, teammate('alice', 'ALICE go'), say('Up'))
  model.on('ALICE go', gate())
  const lead = await host.start('form a team', { teams: true })
  await expect.poll(() => lead.info().team?.members.map(({ state }) => state)).toEqual(['idle', 'working'])
  expect(clocksOn(lead.lists().find(({ source }) => source !== TASKS_SOURCE))).toEqual(['Think stalled'])
})

test('on a named list, every tab sees the lead at rest and its teammate at work', async ({ host, model, sandbox }) => {
  scriptTeam(model, gate())
  const other = await host.start(undefined, { listName: 'garden', folder: sandbox.makeFolder('other') })
  const lead = await host.start('form a team', { teams: true, listName: 'garden' })
  for (const agent of [lead, other]) await expect.poll(clocks(agent)).toEqual(LEAD_RESTS)
  sandbox.writeTask('garden', 4, 'By tab', { status: 'in_progress', owner: lead.info().name })
  for (const agent of [lead, other]) await expect.poll(clocks(agent)).toEqual([...LEAD_RESTS, 'By tab stalled'])
})

test.skipIf(!hasTmux)('a lead under tmux rests, with a tab or without', async ({ host, model, sandbox }) => {
  scriptTeam(model, gate())
  const other = await host.start(undefined, { listName: 'garden', folder: sandbox.makeFolder('other') })
  const { sessionId } = leadUnderTmux(sandbox, 'form a team', { CLAUDE_CODE_TASK_LIST_ID: 'garden' })
  await expect.poll(() => hasSaved(sandbox, 'ALICE go')).toBe(true)
  await expect.poll(clocks(other)).toEqual(LEAD_RESTS)
  const lead = await host.open(sessionId)
  await expect
    .poll(() => clocks(lead)().map((line) => line.split(',')[0]))
    .toEqual(['Plan stalled', 'Dig active', 'Label stalled'])
})

test('a teammate that wakes while all rest does not set the lead going', async ({ host, model, sandbox }) => {
  scriptTeam(model, say('Alice rests'))
  model.on('Wake up', gate())
  const lead = await host.start('form a team', { teams: true })
  await expect.poll(() => hasSaved(sandbox, 'Alice rests')).toBe(true)
  await expect.poll(clocks(lead)).toEqual(['Plan stalled', 'Dig stalled', 'Label stalled'])
  await lead.reaches('idle')
  const letter = { from: 'user', text: 'Wake up', timestamp: new Date().toISOString(), read: false }
  sandbox.write(`claude-config/teams/${lead.info().team.name}/inboxes/alice.json`, [letter])
  await expect.poll(() => model.saw('Wake up')).toBe(true)
  await expect.poll(clocks(lead)).toEqual(LEAD_RESTS)
})
