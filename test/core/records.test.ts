import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { LineSplitter } from '../../src/core/records/line-splitter'
import { cut, init, jsonLines, reportOf, tool, wrote } from '../support/streams.js'

const ENCODINGS = {
  'UTF-8': (text) => Buffer.from(text),
  'UTF-8 with a mark': (text) => Buffer.from(`\ufeff${text}`),
  'UTF-16LE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  'UTF-16BE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
}
const titlesIn = ({ lists }) => lists.flatMap(({ tasks }) => tasks.map(({ content }) => content))

describe.each(Object.entries(ENCODINGS))('in %s', (_name, encode) => {
  test('no way of cutting the bytes changes the result', () => {
    const titles = fc.array(
      fc.string({ unit: 'binary', minLength: 1 }).map((title) => `T${title}`),
      { minLength: 1 },
    )
    const noise = fc.constantFrom('', '\n', '\r\n', 'a banner\n', '{"torn\n', '42\n', '\x1b[2K')
    fc.assert(
      fc.property(titles, noise, fc.array(fc.nat(), { maxLength: 60, size: 'max' }), (expected, between, places) => {
        const write = wrote(...expected.map((title) => `- ${title}`))
        const bytes = encode(jsonLines(init()) + between + jsonLines(write))
        const whole = reportOf(bytes)
        expect(titlesIn(whole)).toEqual(expected)
        expect(reportOf(...cut(bytes, places))).toEqual(whole)
      }),
      { seed: 7, numRuns: 150 },
    )
  })

  test('one byte at a time gives the same text', () => {
    const bytes = encode(jsonLines(wrote('- 🧪 테스트\u2028é')).trimEnd())
    expect(titlesIn(reportOf(...[...bytes].map((byte) => [byte])))).toEqual(['🧪 테스트\u2028é'])
  })
})

test('the size limit counts bytes, and spares the lines around', () => {
  const splitter = new LineSplitter(8)
  const lines = ['12345678\n', 'ééé', 'éé\n', '12345', '6789\nok'].flatMap((text) => splitter.push(Buffer.from(text)))
  expect([...lines, ...splitter.end()].map(({ text }) => text)).toEqual(['12345678', undefined, undefined, 'ok'])
})

test('a record over 64 MiB is skipped with a warning, and the rest is read', () => {
  const mebibyte = Buffer.alloc(1024 * 1024, 'x')
  const result = reportOf(jsonLines(init()), ...Array(65).fill(mebibyte), '\n', jsonLines(wrote('- After')))
  expect(result.warnings).toEqual(['line 2: over 64 MiB, skipped'])
  expect(titlesIn(result)).toEqual(['After'])
})

test('a record nested too deep is skipped with a warning', () => {
  const deep = `{"type":"user","message":${'['.repeat(50_000)}${']'.repeat(50_000)}}\n`
  expect(reportOf(jsonLines(init()), deep).warnings).toEqual(['line 2: nested over 64 levels deep, skipped'])
})

test('warnings stop at a hundred, and say how many more there were', () => {
  const { warnings } = reportOf(jsonLines(init()), 'noise\n'.repeat(250))
  expect(warnings.slice(99)).toEqual(['line 101: not JSON, skipped', '150 more lines skipped'])
})

test('an empty log has no tasks, but a foreign one is refused', () => {
  expect(reportOf('')).toEqual({ version: 1, lists: [], warnings: [] })
  expect(() => reportOf('{"name":"package"}\n')).toThrow('not a known format')
  expect(() => reportOf('Dear diary\n')).toThrow('line 1: not JSON')
})

test('no JSON in a task call can break the reader', () => {
  const field = fc.constantFrom(
    'todos',
    'newTodos',
    'task',
    'tasks',
    'taskId',
    'status',
    'metadata',
    'success',
    'addBlocks',
  )
  const fields = fc.dictionary(field, fc.oneof(fc.jsonValue({ maxDepth: 3 }), fc.constantFrom('1', true)))
  const name = fc.constantFrom('TodoWrite', 'TaskCreate', 'TaskUpdate', 'TaskList', 'TaskGet', 'Agent', 'TeamCreate')
  fc.assert(
    fc.property(fc.array(fc.tuple(name, fields, fields)), (calls) => {
      const records = calls.map(([toolName, input, data]) => tool(toolName, input, { data }))
      for (const { progress } of reportOf(jsonLines(init(), records)).lists) {
        expect(progress.completed).toBeLessThanOrEqual(progress.total)
      }
    }),
    { seed: 3, numRuns: 200 },
  )
})
