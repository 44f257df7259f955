// `taskdeck agent finish`, here and over ssh.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { contentOf, prepareRepository, shell } from '../support/changes.js'
import { agentCommand } from '../support/command.js'
import { withFarMachine } from '../support/far.js'
import { test as base } from '../support/host.js'
import { gate, say } from '../support/scripted-model.js'

const test = withFarMachine(base)

const WORK = shell('echo one > one.txt; git add -A; git commit -m One; echo two > two.txt')

const lines = (machine, ...args) =>
  machine
    .git(...args)
    .trim()
    .split('\n')
const branches = (machine) => lines(machine, 'branch', '--format=%(refname:short)')

test('a worktree is kept, discarded and merged, and its agent goes on in a new one each time', async ({
  sandbox,
  model,
}) => {
  prepareRepository(sandbox)
  const midway = gate()
  model.on('go', WORK, [midway, say('Done')])
  model.on('again', WORK, say('Done again'))
  const agent = agentCommand(sandbox)
  const refusalOf = async (...args) => {
    const { status, stderr } = await agent('finish', 'side', ...args)
    return status === 1 && stderr
  }
  const workAgain = () => agent.printed('send', 'side', 'again').then(() => agent.printed('wait', 'side'))
  const worktree = join(sandbox.project, '.claude/worktrees/side')
  await agent.printed('start', '--worktree', 'side', '--prompt', 'go')
  await expect.poll(() => existsSync(join(worktree, 'two.txt'))).toBe(true)
  expect(await refusalOf('keep')).toContain('side is at work')
  midway.open()
  await agent.printed('wait', 'side')

  expect(await agent.printed('finish', 'side', 'keep', '-m', '--amend $(touch x)')).toBe('Kept the branch kept-side.')
  expect([lines(sandbox, 'worktree', 'list').length, existsSync(worktree)]).toEqual([1, false])
  expect(await refusalOf('keep')).toContain('side has no run and no worktree to finish.')

  await workAgain()
  expect(JSON.stringify(model.requests.at(-1))).toContain('The user has finished your worktree. Kept the branch')
  expect(await refusalOf('discard')).toMatch(/--force.*\n1 commit on worktree-side alone: "One".\n.*1 file: two.txt/)
  expect(await agent.printed('finish', 'side', 'discard', '--force')).toMatch(/^Discarded worktree-side, which was at/)

  await workAgain()
  await agent.printed('stop', '--all')
  sandbox.write('project/mine.txt', 'still mine\n')
  const twice = await Promise.all([1, 2].map(() => agent('finish', 'side', 'merge')))
  expect(twice.map(({ status }) => status).sort()).toEqual([0, 1])
  expect([contentOf(sandbox, 'two.txt'), sandbox.git('status', '--short')]).toEqual(['two\n', ' M mine.txt\n'])
  expect([branches(sandbox), lines(sandbox, 'worktree', 'list').length]).toEqual([['kept-side', 'main'], 1])
  expect(lines(sandbox, 'log', '--format=%s', 'kept-side')).toEqual(['--amend $(touch x)', 'One', 'Start'])
  expect((await agent('finish', 'side', 'squash')).status).toBe(2)
})

test("on another machine, a Terminal's work is merged from the branch that it switched to", async ({
  sandbox,
  far,
}) => {
  await far.listen()
  far.prepareTerminal()
  prepareRepository(far)
  far.model.on('go', shell('git switch --create feature'), WORK, say('Done'))
  const agent = agentCommand(sandbox, '--host', 'far')
  await agent.printed('start', far.project, '--terminal', '--worktree', 'side', '--prompt', 'go')
  await agent.printed('wait', 'side')
  expect(await agent.printed('finish', 'side', 'merge')).toBe('Merged feature into main.')
  expect([contentOf(far, 'two.txt'), branches(far), lines(far, 'worktree', 'list').length]).toEqual([
    'two\n',
    ['feature', 'main'],
    1,
  ])
})
