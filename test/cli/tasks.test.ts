import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { taskdeck } from '../support/command.js'
import { test } from '../support/host.js'
import { needs } from '../support/needs.js'
import { changed, init, jsonLines, made, turnEnd, wrote } from '../support/streams.js'

const LOG = jsonLines(
  init('abc'),
  made(1, 'Design'),
  made(2, 'Build'),
  made(3, 'Ship'),
  changed(1, { status: 'completed', owner: 'alice' }),
  changed(2, { status: 'in_progress', addBlockedBy: ['1'], addBlocks: ['3'] }),
  turnEnd(),
)

test('--json prints the contract', ({ sandbox }) => {
  writeFileSync(join(sandbox.home, 'run.jsonl'), `${LOG}oops\n`)
  const { status, stdout, stderr } = taskdeck(['tasks', 'run.jsonl', '--json'], { cwd: sandbox.home })
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' })
  expect(JSON.parse(stdout)).toEqual({
    version: 1,
    lists: [
      {
        id: 'abc',
        source: 'claude-tasks',
        scope: 'session',
        agent: 'main',
        current: true,
        linkedAgents: ['abc'],
        progress: { completed: 1, total: 3 },
        tasks: [
          { id: '1', content: 'Design', status: 'completed', owner: 'alice', blockedBy: [], blocked: false },
          { id: '2', content: 'Build', status: 'in_progress', blockedBy: ['1'], blocked: false },
          { id: '3', content: 'Ship', status: 'pending', blockedBy: ['2'], blocked: true },
        ],
      },
    ],
    warnings: ['line 13: not JSON, skipped'],
  })
})

test('the plain output is for people', () => {
  expect(taskdeck(['tasks', '-'], { input: LOG }).stdout.split('\n')).toEqual([
    'List abc: 1/3 tasks complete',
    '  [x] 1 Design (@alice)',
    '  [!] 2 Build (stalled: in progress, but the agent has stopped)',
    '  [#] 3 Ship (waits for 2)',
    '',
  ])
})

test.for([[[]], [['--json']]])('control characters never reach the terminal (%j)', ([flags]) => {
  const input = jsonLines(init('\x1b[2J'), wrote('- a\x1b]0;title\x07\x9b2J\rb\nc'))
  const { stdout } = taskdeck(['tasks', '-', ...flags], { input })
  expect(stdout).toContain('tasks')
  expect(stdout.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u)
})

test.for([
  [['tasks', '/absent.jsonl'], 1, 'absent.jsonl: it does not exist'],
  [['tasks', '-'], 1, 'not a known format'],
  [['tasks', '-', '--yaml'], 2, "unknown option '--yaml'"],
  [['/absent'], 2, 'absent: it does not exist'],
  [['.', '--prompt', ' '], 2, '--prompt needs some text'],
])('%j fails with status %d and its cause', ([args, status, cause]) => {
  expect(taskdeck(args, { input: 'plain text\n' })).toEqual({
    status,
    stdout: '',
    stderr: expect.stringContaining(cause),
  })
})

test('with no display, opening the window says so', () => {
  needs.linux()
  expect(taskdeck(['demo'])).toMatchObject({ status: 1, stderr: expect.stringContaining('needs a display') })
})
