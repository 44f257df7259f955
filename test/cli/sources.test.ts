import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { appendFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { json } from 'node:stream/consumers'
import { expect, onTestFinished } from 'vitest'
import { BIN, taskdeck } from '../support/command.js'
import { test } from '../support/host.js'
import { CLAUDE } from '../support/sandbox.js'
import { describeList } from '../support/shared.js'
import { at, jsonLines, wrote } from '../support/streams.js'
import { complete, create, todoItems } from '../support/task-calls.js'

const listsOf = (json) => JSON.parse(json).lists.map(describeList)
const read = ({ env, project }, ...args) =>
  listsOf(taskdeck(['tasks', ...args, '--json'], { env, cwd: project }).stdout)

/** Returns what gives the lists of the latest line printed. */
function watch({ env }, ...args) {
  const child = spawn(process.execPath, [BIN, 'tasks', ...args, '--json', '--watch'], { env })
  onTestFinished(() => child.kill())
  let latest
  createInterface(child.stdout).on('line', (line) => (latest = listsOf(line)))
  return () => latest
}

test("with no source, it prints the folder's latest unfinished list", async ({ sandbox, model }) => {
  expect(read(sandbox)).toEqual([])
  model.on('older job', create('Unfinished'))
  model.on('newer job', create('Finished'), complete(1))
  await sandbox.startOutside('older job').end()
  await sandbox.startOutside('newer job').end()
  expect(read(sandbox)).toEqual(['main: 1 Unfinished'])
})

test("a fork starts empty, although its transcript repeats its parent's calls", async ({ sandbox, model }) => {
  model.on('job', create('Inherited'))
  const parent = sandbox.startOutside('job')
  await parent.end()
  const args = ['-p', 'hello', '--resume', parent.sessionId, '--fork-session', '--output-format', 'json']
  const fork = spawn(CLAUDE.current, args, {
    cwd: sandbox.project,
    env: sandbox.env,
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  const { session_id } = await json(fork.stdout)
  expect(read(sandbox, '--session', session_id)).toEqual(['earlier main: 1 Inherited'])
  expect(read(sandbox, '--session', parent.sessionId)).toEqual(['main: 1 Inherited'])
})

test('--watch follows a running session', async ({ sandbox, model }) => {
  model.on('first job', create('One'))
  model.on('finish', complete(1))
  const outside = sandbox.startOutside('first job')
  const latest = watch(sandbox, '--session', outside.sessionId)
  await expect.poll(latest).toEqual(['main: 1 One'])
  outside.send('finish')
  await expect.poll(latest).toEqual(['main: 1 One done'])
})

test('--watch holds a half-written line, and starts over on a new file', async ({ sandbox }) => {
  const [path, second] = [join(sandbox.home, 'run.jsonl'), jsonLines(wrote('x A'))]
  sandbox.write('run.jsonl', jsonLines(wrote('> A')) + second.slice(0, 40))
  const latest = watch(sandbox, path)
  await expect.poll(latest).toEqual(['main: A active'])
  appendFileSync(path, second.slice(40))
  await expect.poll(latest).toEqual(['main: A done'])
  sandbox.write('run.jsonl', jsonLines(wrote('- B')))
  await expect.poll(latest).toEqual(['main: B'])
})

test('--watch on a log that has ended agrees with a plain read', async ({ sandbox }) => {
  const [call] = wrote('> A')
  sandbox.write('log.jsonl', jsonLines(at(1, call)))
  const child = spawn(process.execPath, [BIN, 'tasks', 'log.jsonl', '--format', 'line', '--watch'], {
    cwd: sandbox.home,
    env: {},
  })
  sandbox.beforeDispose(() => child.kill())
  const plain = taskdeck(['tasks', 'log.jsonl', '--format', 'line'], { cwd: sandbox.home }).stdout
  expect([`${await once(child.stdout, 'data')}`, plain]).toEqual([plain, '0/1 Stalled: A\n'])
})

test('--watch keeps a finished list when its folder is wiped', async ({ sandbox }) => {
  const folder = join(sandbox.env.CLAUDE_CONFIG_DIR, 'tasks', 'garden')
  sandbox.writeTask('garden', 1, 'Dig', { status: 'completed' })
  const latest = watch(sandbox, folder)
  await expect.poll(latest).toEqual(['main: 1 Dig done'])
  rmSync(folder, { recursive: true })
  sandbox.writeTask('garden', 2, 'Plant')
  await expect.poll(latest).toEqual(['earlier main: 1 Dig done', 'main: 2 Plant'])
})

test('a todos file is named after its agent', ({ sandbox }) => {
  sandbox.write('claude-config/todos/s1-agent-s1.json', todoItems('> Main'))
  sandbox.write('claude-config/todos/s1-agent-a7.json', todoItems('- Inner'))
  expect(read(sandbox, join(sandbox.env.CLAUDE_CONFIG_DIR, 'todos', 's1-agent-a7.json'))).toEqual(['a7: Inner'])
  expect(read(sandbox, sandbox.env.CLAUDE_CONFIG_DIR)).toEqual(['a7: Inner', 'main: Main active'])
  expect(read(sandbox, '--session', 's1')).toEqual(['main: Main active'])
})

test.for([
  [['tasks', '--session', '../../etc'], 1, 'has no such session'],
  [['tasks', '.', '--session', 'a'], 2, 'not both'],
  [['tasks', '..'], 1, 'neither a list folder nor a Claude folder'],
  [['open', 'nothing'], 1, 'neither a log file nor a session'],
  [['.', '--todos', '--list', 'a'], 2, 'cannot be shared'],
])('%j fails with status %d and its cause', ([args, status, cause], { sandbox }) => {
  const result = taskdeck(args, { env: sandbox.env, cwd: sandbox.project })
  expect(result).toEqual({ status, stdout: '', stderr: expect.stringContaining(cause) })
})

test("a sub-agent's records count in the order of their times, not of their lines", ({ sandbox }) => {
  const inSession = (...records) => jsonLines(records.flat().map((record) => ({ ...record, sessionId: 's1' })))
  sandbox.write('s1.jsonl', inSession(at(1, wrote('> Main'))))
  sandbox.write('s1/subagents/agent-a7.jsonl', inSession(at(3, wrote('x Inner')), at(2, wrote('> Inner'))))
  expect(read(sandbox, join(sandbox.home, 's1.jsonl'))).toEqual(['main: Main active', 'Sub-agent: Inner done'])
})

test("a session's id never leads out of Claude's folder", ({ sandbox }) => {
  sandbox.write('outside.jsonl', jsonLines(wrote('- Secret')))
  for (const id of ['../../outside', '../../../outside']) {
    const { status, stderr } = taskdeck(['tasks', '--session', id], { env: sandbox.env })
    expect([status, stderr]).toEqual([1, expect.stringContaining('has no such session')])
  }
})

test.for([
  [1, 'Doing Fix'],
  [11, 'Stalled: Fix'],
])(
  'a version with no session file, quiet for %i minutes, is read as the window reads it',
  ([minutes, line], { sandbox }) => {
    const records = at(Date.now() / 1000 - minutes * 60, wrote('> Fix'))
    const written = records.map((record, uuid) => ({ ...record, uuid: `${uuid}`, sessionId: 'old', version: '2.1.63' }))
    sandbox.write('claude-config/projects/any/old.jsonl', jsonLines(written))
    expect(taskdeck(['tasks', '--session', 'old', '--format', 'line'], { env: sandbox.env }).stdout).toContain(line)
  },
)
