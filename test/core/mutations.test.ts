import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { LogReader } from '../../src/core/agent/log-reader.ts'
import { listsAsMarkdown } from '../../src/core/tasks/markdown.ts'
import { report } from '../../src/core/tasks/report.ts'
import { fixture, fixturesIn, recordsOf } from '../support/fixtures.js'
import { cut, reportOf } from '../support/streams.js'

const ALL = [...fixturesIn('formats'), ...fixturesIn('faults'), 'progress.json']
const IN_LINES = fixturesIn('formats').filter((name) => name.endsWith('.jsonl'))

const each = (records, write) => records.map((record) => write(JSON.stringify(record), record)).join('')
const FRAMINGS = {
  'one array': (records) => JSON.stringify(records),
  'a pretty array': (records) => JSON.stringify(records, null, '\t'),
  'an array with a record a line': (records) => `[${records.map((record) => JSON.stringify(record)).join(',\n')}]`,
  'pretty objects': (records) => each(records, (_, record) => `${JSON.stringify(record, null, 2)}\r\n`),
  'no line ends': (records) => each(records, (json) => json),
  'bare CR': (records) => each(records, (json) => `${json}\r`),
  'a mark on each line': (records) => each(records, (json) => `\ufeff${json}\n\n`),
  'a prefix on each line': (records) => each(records, (json) => `agent-1  | [12:00:01] ${json}\n`),
  'server-sent events': (records) => each(records, (json) => `: ping\nevent: message\ndata: ${json}\n\n`),
  'UTF-16 with no mark': (records) =>
    Buffer.from(
      each(records, (json) => `${json}\n`),
      'utf16le',
    ),
}

/** All that reads a log, from its bytes to each of its outputs. */
function readWhole(bytes) {
  const output = new LogReader({ folder: '/', now: () => 0 })
  output.push(bytes)
  output.end(0)
  const { contents } = output
  listsAsMarkdown(contents.lists, contents.phase)
  for (const { progress, tasks } of JSON.parse(JSON.stringify(report(contents))).lists) {
    expect(progress.completed).toBeLessThanOrEqual(progress.totalUnknown ? Infinity : progress.total)
    expect(new Set(tasks.map(({ id }) => id)).size).toBe(tasks.length)
    expect(
      tasks.filter(({ id, content, status }) => [id, content, status].some((field) => typeof field !== 'string')),
    ).toEqual([])
  }
}

function withValueAt(value, [step, ...rest], replacement) {
  const keys = typeof value === 'object' && value !== null ? Object.keys(value) : []
  if (step === undefined || keys.length === 0) return replacement
  const key = keys[step % keys.length]
  return Object.assign(Array.isArray(value) ? [...value] : { ...value }, {
    [key]: withValueAt(value[key], rest, replacement),
  })
}

describe.each(IN_LINES)('%s', (name) => {
  const records = recordsOf(name)
  const { lists } = reportOf(fixture(name))
  const lines = records.map((record) => `${JSON.stringify(record)}\n`)

  test.each(Object.entries(FRAMINGS))('reads the same as %s, however it is cut', (_framing, frame) => {
    const bytes = Buffer.from(frame(records))
    const property = fc.property(fc.array(fc.nat(), { maxLength: 30 }), (places) => {
      expect(reportOf(...cut(bytes, places))).toEqual({ version: 1, lists, warnings: [] })
    })
    fc.assert(property, { seed: 5, numRuns: 3 })
  })

  test('a torn copy of a record costs nothing, whatever follows it, and its line is named', () => {
    for (const [index, line] of lines.entries()) {
      for (
        let length = 8;
        length < line.length - 2;
        length += /[{}[\]":,\\]/.test(line.slice(length - 1, length + 1)) ? 1 : 3
      ) {
        for (const ending of ['', '\n']) {
          const read = reportOf(lines.toSpliced(index, 0, line.slice(0, length) + ending).join(''))
          const found = { lists: read.lists, lines: read.warnings.map((warning) => warning.split(':')[0]) }
          if (JSON.stringify(found) !== JSON.stringify({ lists, lines: [`line ${index + 1}`] })) {
            expect(found, line.slice(0, length) + ending).toEqual({ lists, lines: [`line ${index + 1}`] })
          }
        }
      }
    }
  })

  test('records that are written twice count once', () => {
    expect(reportOf(lines.map((line) => line + line).join('')).lists).toEqual(lists)
  })

  test('no value in any place breaks its reader', () => {
    const hostile = fc.constantFrom('__proto__', '', -1, 1e308, [null], [[]], { toString: 1 }, '{"todos":1}')
    const change = fc.tuple(
      fc.array(fc.nat(), { minLength: 1, maxLength: 8 }),
      fc.oneof(fc.jsonValue({ maxDepth: 2 }), hostile),
    )
    const property = fc.property(fc.array(change, { minLength: 1, maxLength: 6 }), (changes) => {
      const mutated = changes.reduce((all, [path, value]) => withValueAt(all, path, value), records)
      readWhole(Buffer.from(each(mutated, (json) => `${json}\n`)))
    })
    fc.assert(property, { seed: 6, numRuns: 300 })
  })
})

test.each(ALL)('no change to the bytes of %s breaks the reader', (name) => {
  const inserted = fc.oneof(fc.uint8Array({ maxLength: 3 }), fc.constantFrom(...'{}[]",:\\\n\r\x1b').map(Buffer.from))
  const property = fc.property(fc.array(fc.tuple(fc.nat(), fc.nat(40), inserted), { maxLength: 8 }), (splices) => {
    const splice = (bytes, [at, removed, added]) =>
      Buffer.concat([bytes.subarray(0, at % bytes.length), added, bytes.subarray((at % bytes.length) + removed)])
    readWhole(splices.reduce(splice, fixture(name)))
  })
  fc.assert(property, { seed: 8, numRuns: 100 })
})
