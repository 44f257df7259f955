// The diffs of a run's tasks, and its ending.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { EVERYTHING } from '../../src/core/changes/scopes.ts'
import { changesOf, contentOf, writing } from '../support/changes.js'
import { agentCommand } from '../support/command.js'
import { restart, test } from '../support/host.js'
import { leadWithPlan, scriptWorker, taskDone, worktreesLeft, writeHere } from '../support/runs.js'
import { gate } from '../support/scripted-model.js'
import { begin, complete } from '../support/task-calls.js'

const PLAN = { Dig: [], Plant: [1] }

const commentOn = (scope, text) => ({ comment: { id: text, scope, path: 'Dig.txt', side: 'new', quoted: [], text } })

test("a task's diff is live, then its commit's, and outlasts its worker, the host and the branch", async ({
  sandbox,
  model,
}) => {
  const { host } = await restart(sandbox)
  const lead = await leadWithPlan(host, sandbox, PLAN)
  const changes = changesOf(lead)
  const midway = gate()
  scriptWorker(sandbox, 1, writeHere('Dig.txt', 'shallow\n'), [midway, taskDone('Dug')])
  model.on('Dig deeper', writeHere('Dig.txt', 'deep\ndeeper\n'), taskDone('Dug deeper'))
  await lead.startRun({ holdsForReview: true })
  await expect.poll(() => changes.summary(1)).toMatchObject({ files: 1, added: 1, isOfRun: true })
  expect(await agentCommand(sandbox).printed('diff', lead.info().id, '1')).toContain('+shallow')
  await expect(lead.ask('finish', { outcome: 'keep' })).rejects.toThrow('The run is at work')

  midway.open()
  const placeOf = (task) => async () => (await changes.read(task)).places?.join()
  await expect.poll(placeOf(1)).toContain('is not merged')
  await lead.ask('save-comment', commentOn(changes.scopeOf(1), 'Dig deeper'))
  await lead.ask('send-comments')
  await expect.poll(() => lead.run().tasks[1].isHeld && changes.summary(1).added).toBe(2)
  expect(lead.entries('prompt').some(({ text }) => text.includes('Dig deeper'))).toBe(false)
  await lead.ask('steer-task', { taskId: '1', act: 'merge' })
  await expect.poll(() => lead.run().tasks[2].isHeld && !lead.run().isAtWork).toBe(true)
  await expect.poll(() => changes.files(EVERYTHING)).toEqual(['Dig.txt +2 -0'])
  await lead.reaches('idle')
  for (const type of ['commit', 'undo'])
    for (const scope of [1, EVERYTHING]) await expect(changes.ask(type, scope)).rejects.toThrow('the work of a run')

  const { choices, files } = await lead.ask('preview-finish')
  expect(files.map(({ path }) => path)).toEqual(['Dig.txt'])
  expect(choices.keep.effects).toContain('Leaves 1 task open that the branch does not have.')
  expect(choices.discard.losses).toEqual([
    '1 commit on garden alone: "Dig".',
    '1 commit of task 2 on no branch: "Plant".',
  ])
  await expect(lead.ask('finish', { outcome: 'merge' })).rejects.toThrow('1 commit of task 2')
  await lead.ask('finish', { outcome: 'discard', previewId: choices.discard.id, acceptsLosses: true })
  expect([worktreesLeft(sandbox), sandbox.git('branch'), host.state.order.length]).toEqual([[], '* main\n', 1])
  expect([changes.summary(1).isDiscarded, await placeOf(1)()]).toEqual([true, expect.stringContaining('was discarded')])
  await expect.poll(lead.tasks).toEqual(['- Dig', '- Plant'])

  const { agent } = await restart(sandbox, host)
  sandbox.git('reflog', 'expire', '--expire=now', '--all')
  sandbox.git('gc', '--prune=now', '--quiet')
  const patchOf = async (name) => atob((await changesOf(agent).ask('read-patch', name)).base64)
  expect(await patchOf(1)).toContain('+deep\n+deeper\n')
  expect([await patchOf(2), await patchOf(EVERYTHING)]).toEqual([expect.stringContaining('+Plant'), ''])

  model.on('Do it yourself', begin(1), writing(sandbox.project, 'Dig.txt', 'by hand\n'), complete(1))
  await agent.turn('Do it yourself')
  await changesOf(agent).ask('commit', 1)
  expect(sandbox.git('show', 'main:Dig.txt')).toBe('by hand\n')
  await agent.ask('close')
})

test('a run that began from uncommitted work is merged by a script, after the host has gone', async ({ sandbox }) => {
  const { host } = await restart(sandbox)
  const lead = await leadWithPlan(host, sandbox, PLAN, { checkpoints: false })
  const { id } = lead.info()
  sandbox.write('project/seeds.txt', 'beans\n')
  await lead.startRun({}, { includesUncommitted: true })
  await lead.runReaches('finished')
  await host.shutDown()

  const agent = agentCommand(sandbox)
  sandbox.write('project/notes.txt', 'mine\n')
  expect((await agent.printed('diff', id)).match(/^\+\w+/gm)).toEqual(['+Dig', '+Plant'])
  expect(await agent.printed('finish', id, 'merge')).toBe('Merged garden into main.')
  expect([contentOf(sandbox, 'Plant.txt'), contentOf(sandbox, 'seeds.txt')]).toEqual(['Plant\n', 'beans\n'])
  expect([sandbox.git('status', '--short'), sandbox.git('branch')]).toEqual(['?? notes.txt\n', '* main\n'])
  expect([worktreesLeft(sandbox), existsSync(join(sandbox.env.TASKDECK_HOME, 'changes', id, 'finishing'))]).toEqual([
    [],
    false,
  ])
  expect((await agent.printed('diff', id, '2')).match(/^\+\w+/gm)).toEqual(['+Plant'])
  expect(await agent('finish', id, 'merge')).toMatchObject({ status: 1, stderr: expect.stringContaining('no run') })
})
