import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { spawn } from '@lydell/node-pty'
import { expect } from 'vitest'
import { BIN, taskdeck } from '../support/command.js'
import { fixture, fixturePath } from '../support/fixtures.js'
import { test } from '../support/host.js'
import { needs } from '../support/needs.js'
import { withSlashes } from '../support/paths.js'
import { gate } from '../support/scripted-model.js'
import { hasShared, PUBLIC_SAMPLES } from '../support/shared.js'
import { init, jsonLines, made, wrote } from '../support/streams.js'
import { begin, create } from '../support/task-calls.js'

const print = (format, ...records) =>
  taskdeck(['tasks', '-', '--format', format], { input: jsonLines(init(), records) }).stdout

test('one line says what the strip would, and tmux can take none of it for markup', () => {
  expect(print('line', wrote('x A', '> Fix #[fg=red]#(id)\n#12', '> C'))).toBe(
    '1/3 Stalled: Fix # [fg=red]# (id) #12 (+1)\n',
  )
  expect(print('line')).toBe('No tasks\n')
  expect(taskdeck(['tasks', fixturePath('progress.json'), '--format', 'line']).stdout).toBe(
    '2/5 Phase 2: Pressing · 2B: Second batch\n',
  )
})

test.for([
  ['text', 'Phase 2: Pressing · 2B: Second batch: 2 complete, total unknown'],
  ['line', '2 complete, total unknown · Phase 2: Pressing · 2B: Second batch'],
  ['markdown', 'Phase 2: Pressing · 2B: Second batch (2 complete, total unknown)'],
])('as %s, a progress file with no total says that it has none', ([format, expected]) => {
  const input = JSON.stringify({ ...JSON.parse(fixture('progress.json')), total_chunks: null })
  expect(taskdeck(['tasks', '-', '--format', format], { input })).toEqual({
    status: 0,
    stdout: `${expected}\n`,
    stderr: '',
  })
})

test.for([
  [
    'progress.json',
    '{\n"chunk": "A",\n"total_chunks": 2,\n}',
    0,
    'A: 0/2',
    'line 3: not valid JSON (a trailing comma)',
  ],
  ['progress.json', '{\n"chunk": "A"\n"total_chunks": 2\n}', 1, '', 'json: line 2: not valid JSON (a missing comma)'],
  ['list.json', '[{"content":"A","status":"done"},\n{"content":null}]', 0, '[x] A', 'line 2: item 2 has no title'],
  ['s-agent-s.json', '[{"content":"A","status":"done"},\nnull]', 0, '[x] A', 'line 2: item 2 is null'],
])('%s holding %j has its fault named', ([name, text, status, printed, fault], { sandbox }) => {
  sandbox.write(name, text)
  expect(taskdeck(['tasks', name], { cwd: sandbox.home, env: sandbox.env })).toEqual({
    status,
    stdout: expect.stringContaining(printed),
    stderr: expect.stringContaining(fault),
  })
})

test('Markdown is a checklist in which task text stays text', () => {
  expect(
    print('markdown', wrote('> Phase', 'x   [a](https://b.c) <i>', '>   # Ask @ann', '-   1. *Go*')).split('\n'),
  ).toEqual([
    '- [ ] Phase',
    '  - [x] \\[a\\](https\\://b.c) \\<i\\>',
    '  - [ ] \\# Ask @&#8288;ann (in progress)',
    '  - [ ] 1\\. \\*Go\\*',
    '',
  ])
})

test('the checklist has colour only on a terminal', async () => {
  needs.posix()
  const args = ['tasks', fixturePath('formats/opencode.jsonl')]
  const onTerminal = (env) =>
    new Promise((resolve) => {
      let text = ''
      const pty = spawn(process.execPath, [BIN, ...args], { env })
      pty.onData((data) => (text += data).includes('bottles') && resolve(text))
    })
  expect(await onTerminal({})).toContain('\x1b[32m[x]\x1b[39m Wash the apples')
  expect((await onTerminal({ NO_COLOR: '1' })) + taskdeck(args).stdout).not.toContain('\x1b')
})

test('a closed pipe ends it quietly', () => {
  needs.posix()
  const input = jsonLines(wrote(...Array.from({ length: 9_000 }, (_, n) => `- A task with a long title, number ${n}`)))
  const script = '"$0" "$1" tasks - | head -n 1; exit "${PIPESTATUS[0]}"'
  const { status, stdout, stderr } = spawnSync('bash', ['-c', script, process.execPath, BIN], {
    input,
    encoding: 'utf8',
  })
  expect({ status, stdout, stderr }).toEqual({ status: 0, stdout: expect.stringContaining('0/9000'), stderr: '' })
})

test("the status line recipe works in Claude Code's own interface", async ({ host, sandbox, model }) => {
  sandbox.prepareTerminal()
  const sessionId = `$(node -p 'JSON.parse(fs.readFileSync(0)).session_id')`
  const statusLine = {
    type: 'command',
    command: `node '${withSlashes(BIN)}' tasks --format line --session "${sessionId}"`,
    refreshInterval: 1,
  }
  sandbox.write('project/.claude/settings.json', { statusLine })
  model.on('job', create('Dig'), create('Plant'), begin(1), gate())
  const agent = await host.start('job', { kind: 'terminal' })
  await expect.poll(agent.screen).toContain('0/2 Doing Dig')
})

test('the limits hold in a small heap, and the rest is read', ({ sandbox }) => {
  const MIB = 1024 * 1024
  const tooMany = Array.from({ length: 10_050 }, (_, n) => made(n + 1, `Task ${n}`))
  const pieces = [
    jsonLines(init(), tooMany),
    `{"type":"user","text":"${'x'.repeat(80 * MIB)}"}\n`,
    `${'['.repeat(30 * MIB)}\n`,
    `${'{"a":"'.repeat(MIB)}\n`,
    `${'{} '.repeat(MIB / 8)}\n`,
    fixture('formats/acp-v1.jsonl'),
  ]
  sandbox.write('large.jsonl', pieces.join(''))
  const env = { NODE_OPTIONS: '--max-old-space-size=256' }
  const { stdout, stderr } = taskdeck(['tasks', join(sandbox.home, 'large.jsonl'), '--json'], {
    env,
    maxBuffer: 64 * MIB,
  })
  expect(stderr).toBe('')
  const { lists, warnings } = JSON.parse(stdout)
  expect(lists.map(({ progress }) => progress.total)).toEqual([10_000, 3])
  expect(warnings).toEqual([
    'line 20102: over 64 MiB, skipped',
    'line 20103: nested over 64 levels deep, skipped',
    'line 20104: not JSON, skipped',
    'list s1: Over the limit of 10,000 tasks: 50 left out.',
  ])
})

test.skipIf(!hasShared)('the public Claude folders give their right results', () => {
  const listsIn = (name) => JSON.parse(taskdeck(['tasks', join(PUBLIC_SAMPLES, name), '--json']).stdout).lists
  const [{ tasks }, ...others] = listsIn('claude-home-dependencies')
  const waits = tasks.flatMap(({ id, blocked, blockedBy }) => (blocked ? `${id}←${blockedBy}` : []))
  expect([tasks.length, others, waits.join(' ')]).toEqual([
    21,
    [],
    '1←11 2←1 3←11 9←10 12←1,3 13←12 14←15 15←2 16←1,3 19←1,2,3',
  ])
  expect(listsIn('claude-home-team')).toMatchObject([{ scope: 'team', progress: { total: 0 }, tasks: [] }])
})
