import { join } from 'node:path'
import { expect } from 'vitest'
import { restart, test } from '../support/host.js'
import { CLAUDE, hasSaved } from '../support/sandbox.js'
import { say } from '../support/scripted-model.js'
import { create } from '../support/task-calls.js'

test.for([
  ['current', 'conversation'],
  ['current', 'terminal'],
  ['2.1.63', 'conversation'],
  ['2.1.63', 'terminal'],
])(
  'on %s, a %s in a worktree is followed, and goes on there after a restart',
  async ([version, kind], { sandbox, model }) => {
    sandbox.env.TASKDECK_CLAUDE = CLAUDE[version]
    sandbox.prepareTerminal()
    sandbox.commitProject()
    model.on('first job', create('One'), say('Noted'))
    model.on('second job', (conversation) => say(conversation.includes('Noted') ? 'I remember' : 'I forgot'))
    const said = (agent) => () => agent.entries('text').map(({ text }) => text)
    const { host } = await restart(sandbox)
    const first = await host.start('first job', { kind, worktree: 'side', folder: sandbox.project })
    await expect.poll(said(first)).toContain('Noted')
    await expect
      .poll(() => [first.info().branch, first.tasks(), hasSaved(sandbox, 'Noted')])
      .toEqual(['worktree-side', ['- One'], true])

    const { agent } = await restart(sandbox, host)
    await agent.ask('send', { text: 'second job' })
    await expect.poll(said(agent)).toContain('I remember')
    expect(agent.info()).toMatchObject({
      branch: 'worktree-side',
      workFolder: join(sandbox.project, '.claude', 'worktrees', 'side'),
    })
  },
)

test('a version with no worktrees says so, and starts nothing', async ({ sandbox, host, model }) => {
  sandbox.env.TASKDECK_CLAUDE = CLAUDE['2.0.76']
  sandbox.commitProject()
  const agent = await host.start('job', { worktree: 'side' })
  await agent.reaches('failed')
  expect([agent.info().problem.detail, agent.info().branch, model.requests]).toEqual([
    'Version 2.0.76 has no --worktree.',
    undefined,
    [],
  ])
})

test('the branch follows the checkout, from a folder within it', async ({ sandbox, host }) => {
  const agent = await host.start(undefined, { folder: sandbox.makeFolder('project/src') })
  sandbox.commitProject()
  await expect.poll(() => agent.info().branch).toBe('main')
  sandbox.git('switch', '--detach')
  await expect.poll(() => agent.info().branch).toBe(sandbox.git('rev-parse', 'HEAD').slice(0, 7))
})

test('a .git that is no repository has no worktree, and no branch until git agrees', async ({ sandbox, host }) => {
  sandbox.write('project/.git/HEAD', 'ref: refs/heads/posing\n')
  await expect(host.start('job', { worktree: 'side' })).rejects.toThrow('is not in a git repository')
  const agent = await host.start('job')
  await agent.reaches('idle')
  expect(agent.info().branch).toBeUndefined()
  sandbox.git('init')
  await expect.poll(() => agent.info().branch).toBe('posing')
})
