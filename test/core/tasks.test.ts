import { describe, expect, test } from 'vitest'
import { chainOf, dependenciesIn } from '../../src/core/tasks/dependencies'
import { mainList, progressOf } from '../../src/core/tasks/progress'
import { standingsOf } from '../../src/core/tasks/standing'
import { timeSpent } from '../../src/core/tasks/timing'
import { describeList } from '../support/shared.js'
import { at, changed, init, jsonLines, listsIn, made, reportOf, tool, turnEnd, wrote } from '../support/streams.js'
import { todoItems } from '../support/task-calls.js'

const described = (...records) => reportOf(jsonLines(init(), ...records)).lists.map(describeList)
const states = (...records) => standingsOf(listsIn(init(), ...records)[0]).map(({ state }) => state)
const done = (id) => changed(id, { status: 'completed' })
const deleted = (id) => changed(id, { status: 'deleted' })

describe('a call counts once its result says so', () => {
  test('refused and unanswered calls change nothing', () => {
    const refused = tool('TaskUpdate', { taskId: '1', status: 'completed' }, { isError: true })
    const vetoed = tool('TaskUpdate', { taskId: '1', status: 'completed' }, { data: { success: false } })
    const notFound = tool('TaskUpdate', { taskId: '1', status: 'completed' }, { text: 'Task not found' })
    expect(described(made(1, 'A'), refused, vetoed, notFound, done(1)[0])).toEqual(['main: 1 A'])
  })

  test('a log with no results is read from its calls, with a warning', () => {
    const { lists, warnings } = reportOf(jsonLines(made(0, 'A')[0], made(0, 'B')[0], done(2)[0]))
    expect(lists.map(describeList)).toEqual(['main: 1 A; 2 B done'])
    expect(warnings).toEqual([expect.stringContaining('no tool results')])
  })

  test('an update to a task that we never saw invents nothing, until a listing shows it', () => {
    const listing = tool('TaskList', {}, { data: { tasks: [{ id: '4', subject: 'Old', status: 'completed' }] } })
    expect(reportOf(jsonLines(done(4)))).toMatchObject({
      lists: [{ tasks: [] }],
      warnings: [expect.stringContaining('#4')],
    })
    expect(reportOf(jsonLines(done(4), listing))).toMatchObject({
      lists: [{ tasks: [{ content: 'Old' }] }],
      warnings: [],
    })
  })

  test('a listing corrects the fold, and keeps the completed blockers that it hides', () => {
    const tasks = [
      { id: '1', subject: 'A', status: 'completed', owner: 'bob', blockedBy: [] },
      { id: '2', subject: 'B', status: 'pending', blockedBy: [] },
    ]
    const before = [made(1, 'A'), made(2, 'B'), made(3, 'C'), changed(2, { addBlockedBy: ['1'], owner: 'al' })]
    expect(described(...before, tool('TaskList', {}, { data: { tasks } }))).toEqual(['main: 1 A done @bob; 2 B ←1'])
  })
})

describe('lists', () => {
  test('Task lists are in numeric order', () => {
    expect(described(made(10, 'Ten'), made(2, 'Two'), made(9, 'Nine'))).toEqual(['main: 2 Two; 9 Nine; 10 Ten'])
  })

  test('a create that reuses an id starts a new list', () => {
    expect(described(made(1, 'A'), made(2, 'B'), made(1, 'C'))).toEqual(['earlier main: 1 A; 2 B', 'main: 1 C'])
  })

  test('a finished list outlives its deletion, until new tasks come', () => {
    const wiped = [made(1, 'A'), made(2, 'B'), done(1), done(2), deleted(1), deleted(2)]
    expect(described(...wiped)).toEqual(['main: 1 A done; 2 B done'])
    expect(described(...wiped, made(3, 'C'))).toEqual(['earlier main: 1 A done; 2 B done', 'main: 3 C'])
    expect(described(wrote('x A'), wrote())).toEqual(['main: A done'])
  })

  test('an unfinished list that is emptied is empty', () => {
    expect(described(made(1, 'A'), deleted(1))).toEqual(['main: '])
    expect(described(wrote('x A', '- B'), wrote())).toEqual(['main: '])
  })

  test('adding to a finished todo list continues it, but other work starts a new one', () => {
    expect(described(wrote('x A'), wrote('x A', '- B'))).toEqual(['main: A done; B'])
    expect(described(wrote('x A'), wrote('- B'))).toEqual(['earlier main: A done', 'main: B'])
  })

  test("a sub-agent's list hangs under the task in progress, and never stands for the agent", () => {
    const [start] = tool('Agent', { description: 'Helper' }, { id: 'helper' })
    const own = tool('TodoWrite', { todos: todoItems('> Inner') }, { parent_tool_use_id: 'helper' })
    const lists = listsIn(init(), wrote('x A', '> B'), start, own)
    expect(lists[1]).toMatchObject({
      subagent: { description: 'Helper' },
      parent: { listId: lists[0].id, taskId: '2' },
    })
    expect(mainList(lists)).toBe(lists[0])
  })

  test('tasks over the limit are left out, with a warning', () => {
    const { lists, warnings } = reportOf(jsonLines(wrote(...Array.from({ length: 10_005 }, (_, n) => `- Task ${n}`))))
    expect(lists[0].tasks).toHaveLength(10_000)
    expect(warnings).toEqual([expect.stringContaining('10,000 tasks: 5 left out')])
  })
})

describe('progress', () => {
  test('leaves out cancelled and internal tasks, and counts an unknown status as open', () => {
    const todos = ['completed', 'cancelled', 'in_review'].map((status) => ({ content: status, status }))
    expect(progressOf(listsIn(tool('TodoWrite', { todos }))[0].tasks)).toEqual({ completed: 1, total: 2 })
    expect(described(made(1, 'A'), made(2, 'Hidden', { metadata: { _internal: true } }))).toEqual(['main: 1 A'])
  })

  test('counts the children of a phase, not the phase', () => {
    const [{ progress, tasks }] = reportOf(
      jsonLines(wrote('- Phase', 'x   One', '- \tTwo', 'x     Deep', '- Last')),
    ).lists
    expect(progress).toEqual({ completed: 2, total: 3 })
    expect(tasks.map(({ parentId }) => parentId)).toEqual([undefined, '1', '1', '3', undefined])
    expect(tasks[0].progress).toEqual({ completed: 2, total: 2 })
  })

  test('nesting past the limit is flattened, with a warning', () => {
    const { lists, warnings } = reportOf(
      jsonLines(wrote(...Array.from({ length: 70 }, (_, n) => `- ${'\t'.repeat(n)}T`))),
    )
    expect(lists[0].progress.total).toBe(7)
    expect(warnings).toEqual([expect.stringContaining('64 levels')])
  })
})

describe('states', () => {
  const edge = [made(1, 'A'), made(2, 'B'), changed(1, { addBlocks: ['2'] })]

  test('a task is blocked only while its blocker exists and is open', () => {
    expect(states(...edge)).toEqual(['ready', 'blocked'])
    expect(states(...edge, done(1))).toEqual(['completed', 'ready'])
    expect(states(...edge, deleted(1))).toEqual(['pending'])
    expect(states(made(1, 'A'), changed(1, { addBlockedBy: ['99'] }))).toEqual(['pending'])
  })

  test('a cycle is marked on its members alone, and breaks when one is done', () => {
    const waits = (id, blocker) => changed(id, { addBlockedBy: [`${blocker}`] })
    const ring = [
      ...[1, 2, 3, 4, 5].map((id) => made(id, 'T')),
      waits(1, 2),
      waits(2, 1),
      waits(3, 2),
      waits(4, 3),
      waits(4, 4),
    ]
    expect(states(...ring)).toEqual(['cycle', 'cycle', 'blocked', 'cycle', 'ready'])
    expect(states(...ring, done(1))).toEqual(['completed', 'ready', 'blocked', 'cycle', 'ready'])
  })

  test('a chain of 10,000 tasks has no cycle, and is followed to both its ends', () => {
    const tasks = Array.from({ length: 10_000 }, (_, n) => ({ id: `${n + 1}`, status: 'pending', blockedBy: [`${n}`] }))
    expect(dependenciesIn(tasks)(tasks[0])).toEqual({ waitsFor: [], missing: ['0'], unblocks: ['2'] })
    const { before, after } = chainOf('4000', tasks)
    expect([before.size, after.size]).toEqual([3_999, 6_000])
  })

  test('a task in progress is stalled once nothing runs', () => {
    expect(states(wrote('> A'))).toEqual(['active'])
    expect(states(wrote('> A'), turnEnd())).toEqual(['stalled'])
    expect(states(wrote('> A'), turnEnd(), init())).toEqual(['active'])
  })

  test('a background agent keeps a task active past the end of the turn', () => {
    const [start, launched] = tool('Agent', {}, { id: 'bg', data: { status: 'async_launched' } })
    const announced = { type: 'system', subtype: 'task_started', task_type: 'local_agent', tool_use_id: 'bg' }
    const ended = { type: 'system', subtype: 'task_notification', tool_use_id: 'bg', status: 'completed' }
    expect(states(wrote('> A'), start, announced, launched, turnEnd())).toEqual(['active'])
    expect(states(wrote('> A'), start, announced, launched, turnEnd(), ended)).toEqual(['stalled'])
  })
})

describe('time', () => {
  test('runs only while the agent does, and an unknown time stays unknown', () => {
    const [{ tasks }] = listsIn(
      at(0, init()),
      at(10, wrote('> A', '- B')),
      at(15, turnEnd()),
      at(100, init()),
      at(107, wrote('x B', 'x A')),
    )
    expect(tasks.map((task) => timeSpent(task, 1e9))).toEqual([undefined, 12_000])
  })
})
