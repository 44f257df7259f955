import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect } from 'vitest'
import { LogReader } from '../../src/core/agent/log-reader.ts'
import { report } from '../../src/core/tasks/report.ts'
import { Transcript } from '../../src/host/claude/transcript.ts'
import { test } from '../support/host.js'
import { changed, made, tool, turnEnd } from '../support/streams.js'
import { todoItems } from '../support/task-calls.js'

const number = fc.integer({ min: 1, max: 3 })
const status = fc.constantFrom('pending', 'in_progress', 'completed')
const todos = fc.subarray(['x A', '> B', '- C', '> D']).map((lines) => todoItems(...lines))
const decoy = fc.constantFrom('plain', '"name":"TodoWrite"', '{"type":"user","message":{}}', 'Task #1 created', '\\')
const said = (type, content) => ({ type, message: { content } })
const other = decoy.map((text) => tool('Read', { file_path: text }, { text }))

const step = fc.oneof(
  { weight: 6, arbitrary: other },
  fc.tuple(todos, fc.boolean()).map(([items, isError]) => tool('TodoWrite', { todos: items }, { isError })),
  todos.map((items) => tool('mcp__a__todo_write', { session_id: 'a', todos: items })),
  number.map((id) => made(id, `Job ${id}`)),
  fc.tuple(number, status).map(([id, to]) => changed(id, { status: to })),
  // Other calls come between this call and its result.
  fc.tuple(todos, other).map(([items, between]) => tool('TodoWrite', { todos: items }).toSpliced(1, 0, ...between)),
  fc.tuple(todos, other).map(([items, between]) => {
    const [call, result] = tool('Agent', { description: 'Helper' })
    const inner = [...between, ...tool('TodoWrite', { todos: items }), ...between]
    return [call, ...inner.map((record) => ({ ...record, parent_tool_use_id: call.message.content[0].id })), result]
  }),
  fc.constant([said('user', 'Go on')]),
  fc.constant([said('assistant', [{ type: 'text', text: 'Done' }]), turnEnd()]),
)

const escaped = (letter) => `\\u00${letter.charCodeAt(0).toString(16)}`
const SPELLINGS = {
  compact: (json) => json,
  spaced: (json) => JSON.stringify(JSON.parse(json), null, 1).replaceAll('\n', ' ').replaceAll('": ', '" :  '),
  'capitals escaped': (json) => json.replace(/[TA]/g, escaped),
  'small letters escaped': (json) => json.replace(/[cow_]/g, escaped),
  // Its warning names a line, whose number must count those that were skipped.
  'before noise': (json) => `${json}\nnoise`,
  CRLF: (json) => `${json}\r`,
}

async function read(path, onlyLists) {
  const reader = new LogReader({ onlyLists: true })
  let records = 0
  for await (const batch of new Transcript(path, { onlyLists, warnings: reader.skipped }).read({ isFinal: true })) {
    records += batch.length
    reader.push(batch)
  }
  reader.finish()
  return { records, contents: reader.contents }
}

/** Skimming leaves out tokens and edited files, which the command line does not print. */
const shown = ({ lists, warnings }) => ({
  report: report({ lists, warnings }),
  working: lists.map(({ working }) => working),
})

test.for(['sessionId', 'session_id'])(
  'skimming a log with %s gives the lists of a plain read',
  async (idKey, { sandbox }) => {
    const path = join(sandbox.home, 'log.jsonl')
    const spellings = fc.array(fc.constantFrom('compact', 'compact', ...Object.keys(SPELLINGS)), {
      minLength: 1,
      maxLength: 7,
    })
    let skipped = 0
    const property = fc.asyncProperty(
      fc.array(step, { maxLength: 30, size: 'max' }),
      spellings,
      async (steps, names) => {
        const records = steps
          .flat()
          .map((record, n) => ({ uuid: `r${n}`, [idKey]: 's', timestamp: new Date(n * 1000), ...record }))
        writeFileSync(
          path,
          records.map((record, n) => `${SPELLINGS[names[n % names.length]](JSON.stringify(record))}\n`).join(''),
        )
        const [plain, skimmed] = [await read(path, false), await read(path, true)]
        expect(shown(skimmed.contents)).toEqual(shown(plain.contents))
        skipped += plain.records - skimmed.records
      },
    )
    await fc.assert(property, { seed: 11, numRuns: 300 })
    expect(skipped).toBeGreaterThan(500)
  },
)

test('a write that is joined to the torn end of a long result is not skimmed over', async ({ sandbox }) => {
  const path = join(sandbox.home, 'log.jsonl')
  const readLong = () => tool('Read', { file_path: 'a' }, { text: 'text '.repeat(1_000) })
  const records = [...readLong(), ...readLong(), ...tool('mcp__a__todo_write', { todos: todoItems('> A') })]
  const lines = records.map((record, n) => `${JSON.stringify({ uuid: `r${n}`, sessionId: 's', ...record })}\n`)
  writeFileSync(path, lines.with(3, lines[3].slice(0, 3_000)).join(''))
  const { contents } = await read(path, true)
  expect(contents.lists[0].tasks).toMatchObject([{ content: 'A', status: 'in_progress' }])
  expect(contents.warnings).toEqual(['line 4: a torn record, skipped'])
})
