// `taskdeck agent diff`, `commit` and `undo`, here and over ssh.
import { execFileSync } from 'node:child_process'
import { chmodSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { parseArguments } from '../../src/cli/arguments.ts'
import { contentOf, numbered, prepareRepository, settingLine, shell } from '../support/changes.js'
import { agentCommand, BIN } from '../support/command.js'
import { withFarMachine } from '../support/far.js'
import { test as base } from '../support/host.js'
import { needs } from '../support/needs.js'
import { begin, complete, create } from '../support/task-calls.js'

const test = withFarMachine(base)

const WORK = [
  [create('Edit'), create('Add'), create('--amend $(touch x)')],
  [begin(1), shell(`${settingLine(2, 'one')}; chmod +x a.txt`), complete(1)],
  [begin(2), shell("printf '\\0\\377' > 'größe 1.bin'; printf 'caf\\351\\n' > latin.txt"), complete(2)],
  [begin(3), shell(settingLine(20, 'three')), complete(3)],
]

test('a script reads, undoes and commits tasks, after the host has gone too', async ({ sandbox, model }) => {
  needs.posix()
  prepareRepository(sandbox)
  model.on('go', ...WORK)
  const agent = agentCommand(sandbox)
  const id = await agent.printed('start', '--prompt', 'go')
  await agent.printed('wait', id)
  await agent.printed('stop', '--all')

  const copy = join(sandbox.home, 'copy')
  sandbox.git('clone', '.', copy)
  const apply = (task) => `node "$0" agent diff ${id} ${task} | git apply`
  const script = [apply(1), apply(2), apply(3), `diff -r -x .git . "$1"`, `${apply('')} -R`, 'git status --short'].join(
    ' && ',
  )
  expect(execFileSync('sh', ['-c', script, BIN, sandbox.project], { cwd: copy, env: sandbox.env }).toString()).toBe('')

  expect(await agent('undo', id, '9')).toMatchObject({ status: 1, stderr: expect.stringContaining('has no task 9') })
  await agent.printed('undo', id, '2')
  await agent.printed('undo', id, '2', '--back')
  await agent.printed('undo', id, '2')
  expect((await agent.list())[0].lists[0].tasks.map(({ status }) => status)).toEqual([
    'completed',
    'pending',
    'completed',
  ])

  sandbox.write(
    'project/.git/hooks/commit-msg',
    '#!/bin/sh\n! grep amend "$1" || { echo first; echo second; exit 1; }\n',
  )
  chmodSync(join(sandbox.project, '.git/hooks/commit-msg'), 0o755)
  expect(await agent('commit', id)).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('first\nsecond'),
  })
  chmodSync(join(sandbox.project, '.git/hooks/commit-msg'), 0o644)
  expect(await agent.printed('commit', id)).toBe(sandbox.git('log', '--format=%h %s', '--reverse', '-2').trim())
  expect([sandbox.git('log', '--format=%s'), sandbox.git('status', '--short')]).toEqual([
    '--amend $(touch x)\nEdit\nStart\n',
    '',
  ])
})

test('on another machine, a Terminal is held and its tasks are committed there', async ({ sandbox, far }) => {
  await far.listen()
  far.prepareTerminal()
  far.write(join(far.project.slice(far.home.length), 'a.txt'), numbered(30))
  prepareRepository(far, {})
  far.model.on('go', ...WORK)
  const agent = agentCommand(sandbox, '--host', 'far')
  const id = await agent.printed('start', far.project, '--terminal', '--prompt', 'go')
  await agent.printed('wait', id)
  expect(await agent('diff', id, '3')).toMatchObject({
    stdout: expect.stringMatching(/^-line 20\n\+three$/m),
    stderr: '',
  })
  await agent.printed('undo', id, '1')
  await agent.printed('commit', id, '3', '-m', 'Far away')
  expect([far.git('log', '-1', '--format=%s'), far.git('show', 'HEAD:a.txt')]).toEqual([
    'Far away\n',
    contentOf(far, 'a.txt'),
  ])
})

test.for([['undo', 'a'], ['diff'], ['commit', 'a', '-m', 'No task'], ['undo', 'a', '1', '--back', '--file', 'x']])(
  'wrong usage exits with 2: %j',
  (args) => {
    expect(parseArguments(['agent', ...args])).toMatchObject({ type: 'print', status: 2 })
  },
)
