// Files that are one JSON value, as people and models write them by hand.
import { describe, expect, test } from 'vitest'
import { LogReader } from '../../src/core/agent/log-reader.ts'
import { fixture } from '../support/fixtures.js'
import { describeList } from '../support/shared.js'
import { jsonLines, reportOf, wrote } from '../support/streams.js'

const PROGRESS = `${fixture('progress.json')}`
const LIST = `${fixture('formats/todos-array.json')}`
const WHOLE = 'main: Wash the apples done; Press the juice active; Fill the bottles'
const LESS_SECOND = 'main: Wash the apples done; Fill the bottles'

/** The same text as people save it, each with the number that a line of it gets. */
const formsOf = (text, line) => [
  [text, line],
  [`${text}\n`, line],
  [`\n\n${text}`.replaceAll('\n', '\r\n'), line + 2],
  [Buffer.from(`\ufeff${text}`, 'utf16le'), line],
  [text.replace(/\/\/(.*)/, '/*$1*/').replace(/\n */g, ' '), 1],
]

describe('a progress file', () => {
  test.each([
    ['a trailing comma', 12, '90', '90,'],
    ['a trailing comma', 9, '"2A"', '"2A",'],
    ['a comment', 11, '5,', '5, // for now'],
    ['a comment', 1, '{', '/* Kept by the agent */ {'],
    ['single quotes', 3, '"Pressing"', "'Pressing'"],
    ['a key without quotes', 4, '"chunk"', 'chunk'],
    ['a stray backslash or tab in a string', 3, 'Pressing', '\\Pressing'],
    ['the number +5', 11, '5,', '+5,'],
  ])('with %s in line %i is read, and that is named', (cause, faultLine, from, to) => {
    for (const [text, line] of formsOf(PROGRESS.replace(from, to), faultLine))
      expect(reportOf(text)).toEqual({
        ...reportOf(PROGRESS),
        warnings: [`line ${line}: not valid JSON (${cause}), read anyway`],
      })
  })

  test.each([
    ['a missing comma', 3, '"Pressing",', '"Pressing"'],
    ['a missing comma', 8, '"1A",', '"1A"'],
    ['a missing colon', 6, '"status":', '"status"'],
    ['a missing `]`', 9, '],', ''],
    ['an unexpected `None`', 11, '5,', 'None,'],
    ['an unexpected `big`', 5, 'Second', 'The "big"'],
    ['an unexpected `#`', 11, '5,', '5, # for now'],
    ['it ends too soon', 11, /\s*"percent[^]*/, ''],
  ])('with %s in line %i is refused for that', (cause, faultLine, from, to) => {
    for (const [text, line] of formsOf(PROGRESS.replace(from, to), faultLine))
      expect(() => reportOf(text)).toThrow(new Error(`line ${line}: not valid JSON (${cause})`))
  })

  test.each([
    [`Saved:\n${PROGRESS.replace('90', '90,\n')}`, 'line 13: not valid JSON (a trailing comma)'],
    [PROGRESS.replace('Pressing"', 'Pressing'), 'line 3: not valid JSON (a string with no closing quote)'],
  ])('%j is refused for its fault', (text, cause) => expect(() => reportOf(text)).toThrow(new Error(cause)))

  test.each([
    [null, []],
    [undefined, []],
    ['TBD', ['total_chunks is "TBD", which is no count']],
    [-1, ['total_chunks is -1, which is no count']],
    [1, ['total_chunks is 1, which is fewer than are complete']],
  ])('with %j for its total is given none', (total_chunks, warnings) => {
    const [known] = reportOf(PROGRESS).lists
    expect(reportOf(JSON.stringify({ ...JSON.parse(PROGRESS), total_chunks }))).toEqual({
      version: 1,
      lists: [{ ...known, progress: { completed: 2, total: null, totalUnknown: true } }],
      warnings,
    })
  })
})

describe('a plain list', () => {
  const SECOND = /\{\s*"content": "Press[^}]*\}/

  test.each([
    ['item 2 has no title, skipped', 6, '"Press the juice"', 'null', LESS_SECOND],
    ['item 2 has no title, skipped', 6, SECOND, '{}', LESS_SECOND],
    ['item 2 has no title, skipped', 6, '"content": "Press the juice",', '', LESS_SECOND],
    ['item 2 is null, skipped', 6, SECOND, 'null', LESS_SECOND],
    ['item 1 is null, skipped', 2, '[', '[\n  null,', WHOLE],
    ['item 2 is not valid JSON (a missing comma), skipped', 7, 'juice",', 'juice"', LESS_SECOND],
    ['item 2 is not valid JSON (an unexpected `None`), skipped', 7, '"Press the juice"', 'None', LESS_SECOND],
    ['item 2 is not valid JSON (a missing `}`), skipped', 6, /"in_progress"\s*\}/, '"in_progress"', LESS_SECOND],
    ['not valid JSON (a missing comma)', 5, '},', '}', WHOLE],
    ['not valid JSON (a trailing comma), read anyway', 13, '}\n]', '},\n]', WHOLE],
    ['not valid JSON (a trailing comma), read anyway', 8, '"in_progress"', '"in_progress",', WHOLE],
    ['not valid JSON (single quotes), read anyway', 3, /"/g, "'", WHOLE],
    ['not valid JSON (a comment), read anyway', 2, '[', '[\n// {"content": "Old", "status": "pending"},', WHOLE],
  ])('keeps its good items, and warns "%s" of line %i', (warning, faultLine, from, to, expected) => {
    for (const key of ['content', 'title']) {
      for (const [text, line] of formsOf(LIST.replace(from, to).replaceAll('content', key), faultLine)) {
        const { lists, warnings } = reportOf(text)
        expect([lists.map(describeList), warnings]).toEqual([[expected], [`line ${line}: ${warning}`]])
      }
    }
  })

  test('names every bad item', () => {
    const { warnings } = reportOf(LIST.replace('"Wash the apples"', 'null').replace('bottles"', 'bottles'))
    expect(warnings).toEqual([
      'line 2: item 1 has no title, skipped',
      'line 11: item 3 is not valid JSON (a string with no closing quote), skipped',
    ])
  })

  test('is not slowed by a string of quotes that never closes', () => {
    const { lists } = reportOf(`[{"content":"A","status":"done"},\n${'"\\'.repeat(100_000)}\n`)
    expect(lists.map(describeList)).toEqual(['main: A done'])
  })

  test('with no good item is refused for its first', () => {
    expect(() => reportOf('[\n{"content":null,"status":"pending"}]')).toThrow(new Error('line 2: item 1 has no title'))
  })

  test('keeps an item that has no status', () => {
    expect(reportOf(LIST.replace(/,\s*"status": "pending"/, '')).lists.map(describeList)).toEqual([WHOLE])
  })

  test('with an item on each line keeps its good ones too', () => {
    const { lists, warnings } = reportOf(jsonLines(JSON.parse(LIST.replace('"Press the juice"', 'null'))))
    expect([lists.map(describeList), warnings]).toEqual([[LESS_SECOND], ['item 2 has no title, skipped']])
  })

  test('is read at a pause, though its last line has no end, and later lines keep their numbers', () => {
    const reader = new LogReader({ onlyLists: true })
    for (const text of [LIST.replace('"Press the juice"', 'null'), '\nDone\n']) {
      reader.push(Buffer.from(text))
      reader.pause()
    }
    expect(reader.contents).toMatchObject({
      lists: [{ tasks: { length: 2 } }],
      warnings: ['line 6: item 2 has no title, skipped', 'line 15: not JSON, skipped'],
    })
  })
})

test('a log whose first line is torn is not held back as a document', () => {
  const reader = new LogReader({ onlyLists: true })
  reader.push(Buffer.from(`{"type":"system","sub\n${jsonLines(wrote('- A'))}`))
  expect(reader.contents).toMatchObject({ lists: { length: 1 }, warnings: ['line 1: not JSON, skipped'] })
})

test("a log's record with a trailing comma is read too", () => {
  const { lists, warnings } = reportOf('{"todos":[{"content":"A"}]}\n["values",{"todos":[{"content":"B"},]}]\n')
  expect([lists.map(describeList), warnings]).toEqual([
    ['earlier main: A', 'main: B'],
    ['line 2: not valid JSON (a trailing comma), read anyway'],
  ])
})
