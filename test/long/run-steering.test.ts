import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { restart, test } from '../support/host.js'
import { needs } from '../support/needs.js'
import { claudesIn, hasIdler, idler } from '../support/processes.js'
import {
  commitsOn,
  leadWithPlan,
  scriptWorker,
  taskDone,
  TOLD,
  withRun,
  worktreesLeft,
  writeHere,
} from '../support/runs.js'
import { useSubscription } from '../support/sandbox.js'
import { call, gate, httpError, say } from '../support/scripted-model.js'
import { create, update } from '../support/task-calls.js'

const steering = (lead) => (act, taskId) =>
  taskId ? lead.ask('steer-task', { act, taskId: `${taskId}` }) : lead.ask('steer-run', { act })

test('a worker that does not report is reminded once, and then only its dependants wait for the user', async ({
  host,
  sandbox,
  model,
}) => {
  const lead = await leadWithPlan(host, sandbox, { Dig: [], Plant: [1], Fence: [] })
  scriptWorker(sandbox, 1, writeHere('Dig.txt', 'x'), say('That is all.'))
  scriptWorker(sandbox, 3, call('Bash', { command: 'node -e 1' }), taskDone('Nothing to change'))
  model.on(TOLD.reminder, say('I said so.'))
  await lead.startRun()
  await expect.poll(lead.states).toEqual(['needs-you', 'waiting', 'needs-you'])
  await expect.poll(() => lead.run().isAtWork).toBe(false)
  expect(lead.run().needs).toMatch(/^Task 1: .* even after a reminder/)
  await expect.poll(() => lead.worker(1).entries('prompt')).toHaveLength(2)
  await expect
    .poll(() => host.attentions.map(({ title }) => title.replace(/\p{Cf}/gu, '')).sort())
    .toEqual(['3 Fence needs you', 'Plan the garden needs you'])

  await lead.worker(3).answer({ type: 'allow' })
  await expect.poll(lead.states).toEqual(['needs-you', 'waiting', 'merged'])
  model.on('Do report', taskDone('Dug'))
  await lead.worker(1).ask('send', { text: 'Do report' })
  await lead.runReaches('finished')
  expect(commitsOn(sandbox, 'garden')).toEqual(['Fence', 'Dig', 'Plant'])
})

test('a check that keeps failing needs the user, who takes the task over and hands it in', async ({
  host,
  sandbox,
  model,
}) => {
  const lead = await leadWithPlan(host, sandbox, { Dig: [] })
  const steer = steering(lead)
  model.on(TOLD.check, taskDone('Again'))
  await lead.startRun({ check: 'cat spade.txt' })
  await expect.poll(lead.states).toEqual(['needs-you'])
  expect(lead.run().tasks[1]).toMatchObject({
    why: 'Its check still fails: it exited with status 1.',
    output: expect.stringContaining('spade.txt'),
  })
  await expect.poll(() => lead.worker(1).entries('prompt')).toHaveLength(4)
  expect(commitsOn(sandbox, 'garden')).toEqual([])
  expect(lead.tasks()).toEqual(['> Dig'])

  await Promise.all([steer('take-over', 1), steer('take-over', 1)])
  writeFileSync(join(lead.run().tasks[1].folder, 'spade.txt'), 'Mine\n')
  await Promise.all([steer('merge', 1), steer('merge', 1)])
  await lead.runReaches('finished')
  expect(sandbox.git('show', 'garden:spade.txt', 'garden:Dig.txt')).toBe('Mine\nDig\n')
  expect(commitsOn(sandbox, 'garden')).toEqual(['Dig'])
})

test('a task that is held for review is checked again only if the branch or its files have changed', async ({
  host,
  sandbox,
}) => {
  needs.posix()
  const lead = await leadWithPlan(host, sandbox, { Dig: [], Fence: [] })
  const steer = steering(lead)
  const checks = () => readFileSync(join(sandbox.home, 'checks'), 'utf8').trim().split('\n').sort()
  await lead.startRun({ holdsForReview: true, parallel: 1, check: 'echo $TASKDECK_TASK >> ~/checks' })
  await expect.poll(() => Object.values(lead.run().tasks).map(({ isHeld }) => isHeld)).toEqual([true, true])
  expect(commitsOn(sandbox, 'garden')).toEqual([])

  sandbox.git('switch', 'garden')
  await steer('merge', 1)
  await expect.poll(() => lead.run().tasks[1].why).toContain(`is checked out in ${sandbox.project}`)
  sandbox.git('switch', 'main')
  await steer('retry', 1)
  await expect.poll(lead.states).toEqual(['merged', 'needs-you'])
  await lead.worker(2).ask('save-draft', { text: 'One more thing' })
  await steer('merge', 2)
  await lead.runReaches('finished')
  expect(checks()).toEqual(['1', '2', '2'])
  expect(commitsOn(sandbox, 'garden')).toEqual(['Dig', 'Fence'])
  expect(existsSync(lead.run().tasks[2].folder), 'a worker with a draft stays').toBe(true)
  expect(host.state.notices).toEqual([expect.stringMatching(/^Task 2 is merged.*still in use/)])
})

test('a run is paused, widened, stopped and taken up after a restart, and new tasks join it', async ({
  host,
  sandbox,
  model,
}) => {
  needs.posix()
  const lead = await leadWithPlan(host, sandbox, { Dig: [], Plant: [], Fence: [] })
  const steer = steering(lead)
  const [digging, planting] = [gate(), gate()]
  scriptWorker(sandbox, 1, [digging, writeHere('Dig.txt', 'x')], taskDone('Dug'))
  scriptWorker(sandbox, 2, writeHere('Plant.txt', 'x'), [planting, say('Never said')])
  scriptWorker(sandbox, 4, taskDone('Watered'))
  model.on(TOLD.carryOn, taskDone('Planted'))
  const setup = `echo $TASKDECK_TASK >> ~/setups; test $TASKDECK_TASK != 3 -o -e ~/go || ${idler('setup')}`
  await lead.startRun({ parallel: 1, setup })
  await digging.reached
  await steer('pause')
  digging.open()
  await expect.poll(lead.states).toEqual(['merged', 'waiting', 'waiting'])
  await expect.poll(() => lead.run().isAtWork).toBe(false)

  await lead.ask('change-run', { parallel: 2 })
  await steer('resume')
  await planting.reached
  const isSettingUp = () => hasIdler(sandbox, 'setup')
  await expect.poll(isSettingUp).toBe(true)
  model.on('And water', create('Water'), update(4, { addBlockedBy: ['2'] }))
  await lead.turn('And water')
  await expect.poll(() => lead.run().tasks[4]?.detail).toBe('for 2')
  await steer('stop')
  expect([isSettingUp(), claudesIn(sandbox).length]).toEqual([false, 1])
  expect(lead.states()).toEqual(['merged', 'waiting', 'waiting', 'waiting'])
  await expect(lead.ask('close')).rejects.toThrow('has a run, on the branch garden')

  sandbox.write('go', '')
  const again = await restart(sandbox, host)
  const restored = withRun(again.host, again.agent)
  expect(restored.run()).toMatchObject({ state: 'stopped', isAtWork: false })
  await steering(restored)('resume')
  await restored.runReaches('finished')
  expect(commitsOn(sandbox, 'garden').sort()).toEqual(['Dig', 'Fence', 'Plant', 'Water'])
  expect(sandbox.git('show', 'garden:Plant.txt')).toBe('x')
  expect(readFileSync(join(sandbox.home, 'setups'), 'utf8').match(/\d/g).sort()).toEqual(['1', '2', '3', '3', '4'])
  expect(worktreesLeft(sandbox)).toEqual([])
})

test('a failed set-up, a task that another has taken and a closed worker each need the user', async ({
  host,
  sandbox,
  model,
}) => {
  needs.posix()
  const lead = await leadWithPlan(host, sandbox, { Dig: [], Plant: [1], Fence: [] })
  const steer = steering(lead)
  const fencing = gate()
  scriptWorker(sandbox, 3, writeHere('Fence.txt', 'x'), [fencing, say('Never said')])
  model.on(TOLD.carryOn, taskDone('Fenced'))
  await lead.startRun({ setup: 'test $TASKDECK_TASK != 1 || ! echo No spade >&2' })
  await expect.poll(() => lead.run().tasks[1]).toMatchObject({ state: 'needs-you', output: 'No spade' })

  const edit = { type: 'change', id: '2', fields: { owner: 'Bob' }, block: [], unblock: [] }
  await lead.ask('edit-task', { listId: lead.run().listId, edit })
  await steer('skip', 1)
  await expect.poll(() => lead.run().tasks[2].why).toMatch(/Bob.* has taken it/)
  await steer('retry', 2)
  await fencing.reached
  await lead.worker(3).ask('close')
  await expect.poll(() => lead.run().tasks[3].why).toBe('Its worker was closed. Its worktree is kept.')
  await steer('retry', 3)
  await lead.runReaches('finished')
  expect(lead.states()).toEqual(['skipped', 'merged', 'merged'])
  expect(lead.tasks()).toEqual(['- Dig', 'x Plant', 'x Fence'])
  expect(sandbox.git('show', 'garden:Fence.txt')).toBe('x')
  expect(model.saw('1. Dig\nSkipped, so none of its work is there.')).toBe(true)
  expect(worktreesLeft(sandbox)).toEqual([])
})

test('a usage limit and a spending limit pause the run, and fail no task', async ({ host, sandbox, model }) => {
  const { headers, resetsAt } = useSubscription(sandbox, 'rejected')
  const lead = await leadWithPlan(host, sandbox, { Dig: [], Plant: [1] })
  const steer = steering(lead)
  scriptWorker(sandbox, 1, httpError(429, 'rate_limit_error', 'Limit reached', headers))
  model.on(TOLD.carryOn, taskDone('Dug'))
  await lead.startRun({ limitUsd: 0.001 })
  await lead.runReaches('paused')
  expect(lead.run()).toMatchObject({ why: 'You have reached your Claude usage limit.', resumesAt: resetsAt })
  expect(lead.states()).toEqual(['waiting', 'waiting'])

  await steer('resume')
  await expect.poll(lead.states).toEqual(['merged', 'waiting'])
  expect(lead.run()).toMatchObject({ state: 'paused', why: 'The run has reached its spending limit of $0.001.' })
  await expect(steer('resume')).rejects.toThrow('Raise the limit first')
  await lead.ask('change-run', { limitUsd: null })
  await lead.runReaches('finished')
})
