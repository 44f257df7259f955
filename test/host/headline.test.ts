// Which task stands for an agent, on a list that others are on too.
import { execFileSync } from 'node:child_process'
import { expect } from 'vitest'
import { viewpointOf } from '../../src/core/agent/viewpoint.ts'
import { tasksInHand } from '../../src/core/tasks/headline.ts'
import { mainList } from '../../src/core/tasks/progress.ts'
import { summarise } from '../../src/core/tasks/unfinished.ts'
import { BIN } from '../support/command.js'
import { test } from '../support/host.js'
import { hasSaved } from '../support/sandbox.js'
import { gate, say } from '../support/scripted-model.js'
import { begin, create, teammate, update } from '../support/task-calls.js'

const inHand = (agent) => () =>
  (agent.lists().length > 0 ? tasksInHand(mainList(agent.lists()), viewpointOf(agent.info())) : []).map(
    ({ standing: { task, state }, whose = 'own' }) => `${whose} ${state} ${task.content}`,
  )
const summary = (agent) => summarise(agent.lists(), viewpointOf(agent.info())).currentTask

test("an agent's own task comes first, then live work, and another's has its name", async ({
  host,
  model,
  sandbox,
}) => {
  model.on('first job', create('Dig'), create('Plant'), begin(1), say('Resting'))
  model.on('second job', begin(2), gate())
  const start = (prompt, name) => host.start(prompt, { listName: 'garden', folder: sandbox.makeFolder(name) })
  const ann = await start('first job', 'ann')
  await ann.reaches('idle')
  const [bob, cy] = [await start('second job', 'bob'), await start(undefined, 'cy')]
  await expect.poll(inHand(bob)).toEqual(['own active Plant', 'ann stalled Dig'])
  await expect.poll(inHand(ann)).toEqual(['own stalled Dig', 'bob active Plant'])
  await expect.poll(inHand(cy)).toEqual(['bob active Plant', 'ann stalled Dig'])
  expect([ann, bob, cy].map(summary)).toEqual(['Dig', 'Plant', 'Plant (bob)'])

  await expect.poll(() => hasSaved(sandbox, 'Updated task #2')).toBe(true)
  const line = (agent) =>
    `${execFileSync(process.execPath, [BIN, 'tasks', '--format', 'line', '--session', agent.info().sessionId], { env: sandbox.env })}`
  expect(line(bob)).toBe('0/2 Doing Plant (+1)\n')
})

test("with nothing in hand, the next task is the agent's own before any other", async ({ host, sandbox }) => {
  sandbox.writeTask('garden', 1, 'Dig', { owner: 'ann' })
  const agent = await host.start(undefined, { listName: 'garden' })
  await expect.poll(agent.tasks).toHaveLength(1)
  expect(summary(agent)).toBe('Dig (ann)')
  sandbox.writeTask('garden', 2, 'Plant')
  await expect.poll(() => summary(agent)).toBe('Plant')
  sandbox.writeTask('garden', 3, 'Water', { owner: 'project' })
  await expect.poll(() => summary(agent)).toBe('Water')
  sandbox.writeTask('garden', 4, 'Weed', { status: 'in_progress' })
  await expect.poll(() => summary(agent)).toBe('Weed (Owner unknown)')
})

test("a lead and a teammate's own tab each name their own task", async ({ host, model, sandbox }) => {
  sandbox.prepareTerminal()
  const handOut = update(1, { owner: 'bob', status: 'in_progress' })
  const tasks = ['Dig', 'Plan', 'Plant'].map((title) => create(title))
  model.on(
    'form a team',
    ...tasks,
    teammate('alice', 'ALICE go'),
    teammate('bob', 'BOB go'),
    handOut,
    begin(2),
    say('Up'),
  )
  model.on('ALICE go', begin(3), gate())
  for (const phrase of ['BOB go', 'task_assignment']) model.on(phrase, gate())
  const lead = await host.start('form a team', { teams: true })
  await expect.poll(inHand(lead)).toEqual(['own stalled Plan', 'bob active Dig', 'alice active Plant'])
  const alice = host.agent((await lead.goTo(3)).agentId)
  await expect.poll(inHand(alice)).toEqual(['own active Plant', 'bob active Dig', 'team-lead stalled Plan'])
})
