import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { taskdeck } from '../support/command.js'
import { AWKWARD_INPUTS, describeList, hasShared, RECORDINGS, RIGHT_STREAMS } from '../support/shared.js'

const TEAM = ['main: 1 Research done @alice; 2 Write up ←1; 3 Review ←2']
const OLD_TODOS = [...RIGHT_STREAMS['v2-0-76-todowrite/stream.jsonl'], 'Background worker: BG one active']

/** Where a folder knows more than its recording's stream. */
const RIGHT_FOLDERS = {
  'clear-compact': ['main: 1 Alpha active; 2 Beta', 'main: 1 Gamma'],
  'interactive-tasks': ['earlier main: 1 Alpha done; 2 Beta done ←1', 'main: 3 Gamma', 'main: 1 Delta'],
  'resume-fork': ['main: 1 Alpha done; 2 Beta', 'main: 1 Gamma'],
  'shared-list': ['main: 1 Backend done @one; 2 Frontend done; 3 Docs'],
  'team-in-process': TEAM,
  'team-tmux': TEAM,
  'v2-0-76-todowrite': OLD_TODOS,
  'v2-1-63-team-interactive': ['main: 1 Write up; 2 Research ←1', 'main: '],
  'v2-1-63-todowrite': OLD_TODOS,
}
const SESSION = '11111111-0000-4000-8000-000000000001'

const read = (args, env) => JSON.parse(taskdeck(['tasks', ...args, '--json'], { env }).stdout)
const folderOf = (name) => join(RECORDINGS, name, 'claude')

describe.skipIf(!hasShared)('Claude folders left by the real CLI', () => {
  const names = hasShared ? readdirSync(RECORDINGS).filter((name) => name !== 'README.md') : ['none']

  test.each(names)('%s', (name) => {
    const { lists, warnings } = read([folderOf(name)])
    expect(lists.map(describeList)).toEqual(RIGHT_FOLDERS[name] ?? RIGHT_STREAMS[`${name}/stream.jsonl`])
    expect(warnings).toEqual([])
  })

  test.each([
    ['team-tmux', { id: 'session-11111111', scope: 'team' }],
    ['v2-1-63-team-interactive', { id: 'docs-crew', scope: 'team' }],
    ['team-print', { id: SESSION, scope: 'session' }],
  ])('--session finds the list of %s', (name, list) => {
    expect(read(['--session', SESSION], { CLAUDE_CONFIG_DIR: folderOf(name) }).lists).toMatchObject([list])
  })

  test.each([
    ['interactive-tasks', ['earlier main: 1 Alpha done; 2 Beta done ←1', 'main: 3 Gamma']],
    ['v2-1-63-team-interactive', ['main: 1 Write up; 2 Research ←1']],
    ['v2-1-63-todowrite', OLD_TODOS],
  ])('the transcript of %s is read on its own, with its sub-agents', (name, expected) => {
    const transcript = join(folderOf(name), 'projects', '-home-user-project', `${SESSION}.jsonl`)
    expect(read([transcript]).lists.map(describeList)).toEqual(expected)
  })

  test('a wiped folder has no tasks, and a vanished blocker blocks nothing', () => {
    const tasks = join(AWKWARD_INPUTS, 'cleared-task-folder', 'tasks')
    expect(read([join(tasks, 'emptied')])).toEqual({ version: 1, lists: [], warnings: [] })
    expect(read([join(tasks, 'restarted')]).lists[0].tasks).toMatchObject([
      { id: '9', blockedBy: ['8'], blocked: false },
      { id: '10', blockedBy: ['9'], blocked: true },
    ])
  })
})
