import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { withSlashes } from '../support/paths.js'
import { AWKWARD_INPUTS, describeList, hasShared, RECORDINGS, RIGHT_STREAMS } from '../support/shared.js'
import { cut, reportOf } from '../support/streams.js'

const WARNINGS = {
  'resume-fork/stream-2-resume.jsonl': 'Incomplete',
  'shared-list/stream-b.jsonl': 'Incomplete',
  'v2-1-63-team-print/stream.jsonl': "a team's list",
}

const SHELVES = 'main: Measure the shelves done; Order the timber active; Sand the edges'
const SHELVES_LATER = 'main: Measure the shelves done; Order the timber done; Sand the edges active'
const AWKWARD = {
  'huge-line.jsonl': [SHELVES_LATER],
  'powershell-utf16le.jsonl': ['main: Réviser le résumé done; Send the draft active'],
  'replayed-records.jsonl': ['main: 1 Measure the shelves done; 2 Order the timber active'],
  'resumed-task-ids.jsonl': ['main: 7 Measure the shelves done; 9 Sand the edges active'],
  'split-multibyte.jsonl': ['main: 設定画面を翻訳する done; 🧪 테스트 실행 active; Vérifier l’aperçu'],
  'stopped-mid-task.jsonl': [SHELVES],
  'terminal-noise.jsonl': [SHELVES_LATER],
  'todos-as-string.jsonl': [SHELVES],
  'torn-lines.jsonl': [SHELVES],
  'two-sessions-and-a-subagent.jsonl': [
    SHELVES,
    'Compare suppliers: List suppliers done; Compare prices done',
    'main: Paint the door',
  ],
  'unicode-line-separators.jsonl': ['main: Tidy the\u2028pasted heading done; Check the footer active'],
}

describe.skipIf(!hasShared)('recordings of the real CLI', () => {
  const read = (name) => readFileSync(join(RECORDINGS, name))

  test('every stream has a right result here', () => {
    const streams = readdirSync(RECORDINGS, { recursive: true })
      .map(withSlashes)
      .filter((path) => /^[^/]+\/stream[^/]*\.jsonl$/.test(path))
    expect(streams.sort()).toEqual(Object.keys(RIGHT_STREAMS).sort())
  })

  test.each(Object.entries(RIGHT_STREAMS))('%s', (name, expected) => {
    const { lists, warnings } = reportOf(read(name))
    expect(lists.map(describeList)).toEqual(expected)
    expect(warnings).toEqual(name in WARNINGS ? [expect.stringContaining(WARNINGS[name])] : [])
  })

  test('a resumed stream completes the one before it', () => {
    const { lists } = reportOf(read('resume-fork/stream-1.jsonl'), read('resume-fork/stream-2-resume.jsonl'))
    expect(lists.map(describeList)).toEqual(['main: 1 Alpha done; 2 Beta'])
  })

  test("a team's list goes by the team's folder", () => {
    const { lists } = reportOf(read('v2-1-63-team-print/stream.jsonl'))
    expect(lists).toMatchObject([{ id: 'docs-crew', scope: 'team', teamName: 'docs-crew' }])
  })

  test.each(Object.keys(RIGHT_STREAMS))('%s reads the same however it is cut', (name) => {
    const bytes = read(name)
    const whole = reportOf(bytes)
    fc.assert(
      fc.property(fc.array(fc.nat(), { maxLength: 200, size: 'max' }), (places) => {
        expect(reportOf(...cut(bytes, places))).toEqual(whole)
      }),
      { seed: 1, numRuns: 10 },
    )
  })
})

describe.skipIf(!existsSync(AWKWARD_INPUTS))('awkward inputs', () => {
  test.each(Object.entries(AWKWARD))('%s', (name, expected) => {
    expect(reportOf(readFileSync(join(AWKWARD_INPUTS, name))).lists.map(describeList)).toEqual(expected)
  })
})
