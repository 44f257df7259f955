import { expect, test } from 'vitest'
import { LogReader } from '../../src/core/agent/log-reader.ts'
import { fixture } from '../support/fixtures.js'
import { init, jsonLines } from '../support/streams.js'

const LIST = '{"todos":[{"content":"A"}]}\n'

/** What is shown after each of these writes. One that starts with `!` goes to standard error. */
function shownAfter(...writes) {
  const output = new LogReader({ folder: '/', now: () => 0 })
  return writes.map((text) => {
    if (text[0] === '!') output.pushErrors(Buffer.from(text.slice(1)))
    else output.push(Buffer.from(text))
    output.pause()
    return output.fold.log.entries.map(({ text, name, target }) => text ?? `${name} ${target}`)
  })
}

test("a program's records are drawn as a conversation, and all else as it was printed", () => {
  const plain = '[INFO] starting\n\n{ not json\nid: 7\n{"level":"debug"}\n[1] 2\n\x1b[31m<b>red</b>\x1b[0m\n'
  expect(shownAfter(plain + fixture('formats/codex-exec.jsonl'))[0]).toEqual([
    '[INFO] starting\n\n{ not json\nid: 7\n{"level":"debug"}\n[1] 2\n<b>red</b>',
    'update_plan 3 tasks',
    'Run ls',
    'update_plan 3 tasks',
  ])
})

test.each([
  'Error: "foo", not found',
  '  File "agent.py", line 3, in main',
  "{'a': {'b': 1}}",
  '{"error":{"message":"quota"}}',
  ':) ok',
  'data: 9 rows',
  'done\nid: 77',
])('%j is still shown after a record', (text) => {
  for (const framing of ['', 'data: '])
    expect(shownAfter(`${framing}${LIST}${text}\n`)[0]).toEqual(['write_todos 1 task', text])
})

test('a line shows before its end has come, and once only', () => {
  expect(shownAfter('Loading', '!oh', '... done\n', '! no\n', LIST.slice(0, 9))).toEqual([
    ['Loading'],
    ['Loading', 'oh'],
    ['Loading... done', 'oh'],
    ['Loading... done', 'oh no'],
    ['Loading... done', 'oh no'],
  ])
})

test('a progress bar stays one line', () => {
  expect(shownAfter('Go\r\n10%\r', '50%', '\r100%\r', '\nNext\n').flat()).toEqual([
    'Go\n10%',
    'Go\n50%',
    'Go\n100%',
    'Go\n100%\nNext',
  ])
})

test("another program's MCP servers are no news, since nothing here can mend them", () => {
  expect(shownAfter(jsonLines({ ...init(), mcp_servers: [{ name: 'db', status: 'failed' }] }))).toEqual([[]])
})
