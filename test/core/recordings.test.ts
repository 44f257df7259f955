import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { AWKWARD_INPUTS, describeList, hasShared, RECORDINGS } from '../support/shared.js'
import { cut, reportOf } from '../support/streams.js'

const OLD_TODOS = ['main: Reproduce done; Fix active', 'Foreground worker: FG one active; FG two']

/** The right lists of each stream, as far as that stream can know them. */
const STREAMS = {
  'clear-compact/stream.jsonl': ['earlier main: 1 Alpha active; 2 Beta', 'main: 1 Gamma'],
  'errors/stream-not-logged-in.jsonl': [],
  'errors/stream.jsonl': [],
  'interrupt/stream.jsonl': ['main: 1 Long job active'],
  'permissions/stream.jsonl': [],
  'resume-fork/stream-1.jsonl': ['main: 1 Alpha active; 2 Beta'],
  'resume-fork/stream-2-resume.jsonl': ['main: '],
  'resume-fork/stream-3-fork.jsonl': ['main: 1 Gamma'],
  'resume-fork/stream-5-unknown-id.jsonl': [],
  'shared-list/stream-a.jsonl': ['main: 1 Backend done @one; 2 Frontend'],
  'shared-list/stream-b.jsonl': ['earlier main: 3 Docs'],
  'subagents-tasks/stream.jsonl': [
    'main: 1 Parent task active; 2 Made by the foreground worker; 3 Made by the nested worker',
  ],
  'subagents-todowrite/stream.jsonl': [
    'main: Delegate done; Review active',
    'Foreground worker: FG one done; FG two active',
    'Nested worker: Nested one active',
    'Background worker: BG one done',
  ],
  'tasks-all-completed/stream.jsonl': ['main: 1 First done; 2 Second done; 3 Third'],
  'tasks-basic/stream.jsonl': [
    'main: 1 Design the schema done @alice; 2 Build the login API active ←1; 3 Write tests ←2',
  ],
  'tasks-invalid/stream.jsonl': [
    'main: 1 Before loading the schema active ←2; 2 No description; 3 No subject; 4 Title alias; 5 Content alias; ' +
      '6 Wrapped; 7 Extra keys; 8 ',
  ],
  'tasks-off-by-default/stream.jsonl': [],
  'team-print/stream.jsonl': ['main: 1 Research'],
  'todowrite/stream.jsonl': ['earlier main: Reproduce done; Fix done', 'main: Tag active; Build active; Publish'],
  'v2-0-76-todowrite/stream.jsonl': OLD_TODOS,
  'v2-1-63-team-print/stream.jsonl': ['main: 1 Research done @alice; 2 Write up ←1'],
  'v2-1-63-todowrite/stream.jsonl': OLD_TODOS,
}
const INCOMPLETE = ['resume-fork/stream-2-resume.jsonl', 'shared-list/stream-b.jsonl']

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
    const streams = readdirSync(RECORDINGS, { recursive: true }).filter((path) =>
      /^[^/]+\/stream[^/]*\.jsonl$/.test(path),
    )
    expect(streams.sort()).toEqual(Object.keys(STREAMS).sort())
  })

  test.each(Object.entries(STREAMS))('%s', (name, expected) => {
    const { lists, warnings } = reportOf(read(name))
    expect(lists.map(describeList)).toEqual(expected)
    expect(warnings).toEqual(INCOMPLETE.includes(name) ? [expect.stringContaining('Incomplete')] : [])
  })

  test('a resumed stream completes the one before it', () => {
    const { lists } = reportOf(read('resume-fork/stream-1.jsonl'), read('resume-fork/stream-2-resume.jsonl'))
    expect(lists.map(describeList)).toEqual(['main: 1 Alpha done; 2 Beta'])
  })

  test("a team's list goes by the team's folder", () => {
    const { lists } = reportOf(read('v2-1-63-team-print/stream.jsonl'))
    expect(lists).toMatchObject([{ id: 'docs-crew', scope: 'team', teamName: 'docs-crew' }])
  })

  test.each(Object.keys(STREAMS))('%s reads the same however it is cut', (name) => {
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
