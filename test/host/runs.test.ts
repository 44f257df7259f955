import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { test } from '../support/host.js'
import { needs } from '../support/needs.js'
import { claudesIn } from '../support/processes.js'
import {
  commitsOn,
  DIAMOND,
  leadWithPlan,
  PLAN_IT,
  scriptWorker,
  taskDone,
  TOLD,
  worktreesLeft,
  writeHere,
} from '../support/runs.js'
import { call, gate, say } from '../support/scripted-model.js'
import { asLines, begin, create } from '../support/task-calls.js'

const checkoutOf = (sandbox) => ({
  status: sandbox.git('--no-optional-locks', 'status', '--porcelain', '--branch'),
  head: sandbox.git('rev-parse', 'HEAD'),
  index: readFileSync(join(sandbox.project, '.git', 'index')),
  readme: readFileSync(join(sandbox.project, 'README.md'), 'utf8'),
})
const filesOn = (sandbox, commit) => sandbox.git('ls-tree', '-r', '--name-only', commit).trim().split('\n')
const rewrite = (path, content) => [call('Read', { file_path: path }), writeHere(path, content)]

test('a diamond runs in parallel, a commit for each task, and leaves the checkout as it was', async ({
  host,
  sandbox,
  model,
}) => {
  needs.posix()
  const lead = await leadWithPlan(host, sandbox, DIAMOND)
  sandbox.write('project/README.md', 'Half an edit\n')
  sandbox.write('project/staged.txt', 'Staged\n')
  sandbox.git('add', 'staged.txt')
  const before = checkoutOf(sandbox)
  const [planting, fencing] = [gate(), gate()]
  scriptWorker(sandbox, 2, create('Sow'), begin(1), [planting, writeHere('Plant.txt', 'x')], taskDone('Did Plant'))
  scriptWorker(sandbox, 3, [fencing, writeHere('Fence.txt', 'x')], taskDone('Did Fence'))
  const setup = 'echo "$TASKDECK_TASK" > made-by-setup; test -f "$TASKDECK_PROJECT/staged.txt"'
  await lead.startRun({ setup, check: 'test -f made-by-setup && touch made-by-check' })

  await Promise.all([planting.reached, fencing.reached])
  await expect.poll(lead.states).toEqual(['merged', 'working', 'working', 'waiting'])
  await expect.poll(lead.tasks).toEqual(['x Dig', '> Plant', '> Fence', '- Water'])
  expect(lead.run().tasks[4].detail).toBe('for 2, 3')
  expect(lead.worker(2).info()).toMatchObject({ name: '2 Plant', worker: { leadId: lead.info().id, taskId: '2' } })
  const [list] = lead.lists()
  expect(list.tasks[1]).toMatchObject({ owner: '2 Plant', runningSince: expect.any(Number) })
  const own = () => lead.lists().find(({ parent }) => parent?.taskId === '2' && parent.listId === list.id)
  await expect.poll(() => own() && asLines(own().tasks)).toEqual(['> Sow'])
  expect(existsSync(join(lead.run().tasks[3].folder, 'Dig.txt'))).toBe(true)
  await expect.poll(() => lead.worker(2).entries('prompt')).toHaveLength(1)
  const [{ text: brief }] = lead.worker(2).entries('prompt')
  expect(brief).toMatch(/^Task #2: Plant\n\nAbout Plant\n/)
  for (const part of [PLAN_IT, '4. Water (after 2, 3)', '1. Dig\nDid Dig']) expect(brief).toContain(part)

  planting.open()
  await expect.poll(lead.states).toEqual(['merged', 'merged', 'working', 'waiting'])
  fencing.open()
  await lead.runReaches('finished')
  expect(commitsOn(sandbox, 'garden')).toEqual(['Dig', 'Plant', 'Fence', 'Water'])
  expect(sandbox.git('log', '-1', '--format=%an: %b', 'garden').trim()).toBe('Ada: Did Water')
  expect(filesOn(sandbox, 'garden')).toEqual(['Dig.txt', 'Fence.txt', 'Plant.txt', 'README.md', 'Water.txt'])
  expect(sandbox.git('diff', '--name-only', 'garden~2', 'garden~1').trim()).toBe('Fence.txt')
  expect(lead.tasks()).toEqual(['x Dig', 'x Plant', 'x Fence', 'x Water'])
  expect(lead.run().costUsd).toBeGreaterThan(lead.run().tasks[1].costUsd)
  expect(checkoutOf(sandbox)).toEqual(before)
  expect(worktreesLeft(sandbox)).toEqual([])
  expect(host.state.order).toEqual([lead.info().id])
  expect(claudesIn(sandbox)).toHaveLength(1)
  expect(model.saw('Taskdeck is running tasks 1, 2, 3, 4 of your list')).toBe(true)
  expect(host.attentions.map(({ body }) => body)).toEqual(['4 tasks merged into garden.'])
  expect(host.state.notices).toEqual([])

  const log = host.agent((await lead.goTo(3)).agentId)
  await expect.poll(() => log.entries('prompt')[0]?.text).toMatch(/^Task #3: Fence/)
})

test('a conflict and a failed check go back to their workers, and both are merged afterwards', async ({
  host,
  sandbox,
  model,
}) => {
  needs.posix()
  const lead = await leadWithPlan(host, sandbox, { Roses: [], Tulips: [], Weeds: [] })
  const later = gate()
  scriptWorker(sandbox, 1, writeHere('bed.txt', 'roses\n'), taskDone('Roses'))
  scriptWorker(sandbox, 2, [later, writeHere('bed.txt', 'tulips\n')], taskDone('Tulips'))
  scriptWorker(sandbox, 3, writeHere('lawn.txt', 'dandelion\n'), taskDone('Weeds'))
  // At first it only says that it has resolved the conflict.
  const resolve = rewrite('bed.txt', 'roses\ntulips\n')
  const isSecond = (conversation) => conversation.split(TOLD.conflict).length > 2
  model.on(
    TOLD.conflict,
    (conversation) => (isSecond(conversation) ? resolve[0] : taskDone('Surely')),
    (conversation) => (isSecond(conversation) ? resolve[1] : say('There.')),
    taskDone('Both'),
  )
  model.on(TOLD.check, ...rewrite('lawn.txt', 'grass\n'), taskDone('Weeded'))
  await lead.startRun({ check: '! grep -rn --include=*.txt "dandel[i]on" .' })
  await expect.poll(() => lead.states()[0]).toBe('merged')
  later.open()

  await lead.runReaches('finished')
  expect(commitsOn(sandbox, 'garden').sort()).toEqual(['Roses', 'Tulips', 'Weeds'])
  expect(sandbox.git('show', 'garden:bed.txt', 'garden:lawn.txt')).toBe('roses\ntulips\ngrass\n')
  expect(sandbox.git('log', '--patch', 'garden')).not.toMatch(/dandelion|<<<<<<</)
  expect(model.saw('lawn.txt:1:dandelion')).toBe(true)
  expect(worktreesLeft(sandbox)).toEqual([])
})
