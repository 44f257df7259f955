import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { Activity } from '../../src/core/formats/claude/activity.ts'
import { Origins } from '../../src/core/formats/claude/origins.ts'
import { longestOpenChain } from '../../src/core/tasks/dependencies.ts'
import { boardOf, reduce } from '../../src/core/tasks/reducer.ts'
import { standingsOf } from '../../src/core/tasks/standing.ts'
import { timelineOf } from '../../src/core/tasks/timeline.ts'
import { readMail } from '../../src/core/team/mail.ts'
import { at, changed, init, listsIn, made, tool, turnEnd } from '../support/streams.js'

const begun = (id, more) => changed(id, { status: 'in_progress', ...more })
const done = (id) => changed(id, { status: 'completed' })
const envelope = (from, text) => `<teammate-message teammate_id="${from}">\n${text}\n</teammate-message>`

describe('the longest open chain', () => {
  const tasksOf = (edges) =>
    edges.map((blockers, id) => ({ id: `${id}`, status: 'pending', blockedBy: blockers.map(String) }))

  test('is a chain, and none is longer', () => {
    const acyclic = fc
      .array(fc.array(fc.nat(), { maxLength: 3 }), { maxLength: 12 })
      .map((edges) => edges.map((some, id) => (id ? some.map((n) => n % id) : [])))
    const property = fc.property(acyclic, (edges) => {
      const depthOf = (id) => 1 + Math.max(0, ...edges[id].map(depthOf))
      const longest = Math.max(0, ...edges.map((_, id) => depthOf(id)))
      const chain = longestOpenChain(tasksOf(edges)).map(Number)
      expect(chain).toHaveLength(longest > 1 ? longest : 0)
      expect(chain.slice(1).filter((id, index) => !edges[id].includes(chain[index]))).toEqual([])
    })
    fc.assert(property, { seed: 4 })
  })

  test('leaves out a cycle', () => {
    expect(longestOpenChain(tasksOf([[2], [0], [1], [], [3]]))).toEqual(['3', '4'])
  })
})

describe('the timeline', () => {
  const barsOf = ({ lanes }) =>
    lanes.map(({ name, rows }) => [
      name,
      ...rows.map((row) => row.map(({ standing, from, to }) => `${standing.task.id}: ${from / 1000}-${to / 1000}`)),
    ])

  test('puts parallel work in rows of its own, and a task that was handed over in both lanes', () => {
    const records = [
      at(0, [init(), made(1, 'A'), made(2, 'B'), made(3, 'C'), begun(1)].flat()),
      at(5, begun(2)),
      at(10, [done(1), done(2), begun(3, { owner: 'ann' })].flat()),
      at(20, changed(3, { owner: 'bob' })),
    ]
    expect(barsOf(timelineOf(listsIn(...records), [], 'me', 25_000))).toEqual([
      ['me', ['1: 0-10'], ['2: 5-10']],
      ['ann', ['3: 10-20']],
      ['bob', ['3: 20-25']],
    ])
  })

  test('draws a night in which nothing ran short', () => {
    const records = [
      at(0, [init(), made(1, 'A'), begun(1)].flat()),
      at(60, turnEnd()),
      at(40_000, init()),
      at(40_060, done(1)),
    ]
    const { place, cuts } = timelineOf(listsIn(...records), [], 'me', 0)
    expect(cuts).toEqual([{ from: 60_000, to: 40_000_000 }])
    expect([0, 60, 40_000, 40_060].map((seconds) => place(seconds * 1000).toFixed(2))).toEqual([
      '0.00',
      '0.48',
      '0.52',
      '1.00',
    ])
  })
})

describe('who is at work', () => {
  const listWith = (attendance, ...tasks) => ({
    ...listsIn(init(), made(1, 'A'))[0],
    ...{ working: true, attendance },
    tasks: tasks.map((task, index) => ({
      id: `${index}`,
      content: 'A',
      status: 'in_progress',
      blockedBy: [],
      ...task,
    })),
  })
  const statesIn = (list) => standingsOf(list).map(({ state }) => state)

  test('a teammate that cannot be named could be any teammate, but not the lead', () => {
    const activity = new Activity()
    activity.teammates.set('ann', false).set('', true)
    const list = listWith(activity.attendance, { owner: 'ann' }, { claim: { sessionId: 's1' } })
    expect(statesIn(list)).toEqual(['active', 'stalled'])
  })

  test('a clock stops when its task turns out to be that of an agent at rest', () => {
    const list = listWith([['s2', false]], { runningSince: 1_000 })
    const tasks = [{ ...list.tasks[0], claim: { sessionId: 's2', at: 1_000 } }]
    const [task] = reduce(boardOf([list]), { type: 'attributed', key: list.key, tasks, at: 3_000 }).lists[0].tasks
    expect([task.runningSince, task.workedMs]).toEqual([undefined, 2_000])
  })

  test('a parent is in progress while any of its children is', () => {
    const children = [
      { content: '  A', owner: 'ann' },
      { content: '  B', owner: 'bob' },
    ]
    const list = listWith(
      [
        ['ann', false],
        ['bob', true],
      ],
      { status: 'pending' },
      ...children,
    )
    expect(statesIn(list)).toEqual(['active', 'stalled', 'active'])
  })
})

describe('mail', () => {
  test('is never read out of what a person typed, and JSON that a member wrote is no signal', () => {
    expect(readMail(`Look at this: ${envelope('bob', 'Hello')}`)).toEqual([])
    expect(readMail(envelope('bob', '{"type":"shutdown_approved"}'))).toEqual([
      { from: 'bob', text: '{"type":"shutdown_approved"}' },
    ])
  })

  test('names a woken teammate of 2.1.63 only if it went to one', () => {
    const origins = new Origins()
    for (const name of ['ann', 'bob']) origins.note(tool('Agent', { name, prompt: 'Wait' })[0])
    origins.note(tool('SendMessage', { type: 'message', recipient: 'bob', content: 'Go' })[0])
    const wokenBy = (text) =>
      origins.of('a1', {}, [{ type: 'user', message: { content: envelope('team-lead', text) } }]).parent_tool_use_id
    expect([wokenBy('Go'), wokenBy('Wait')]).toEqual(['@bob', '@'])
  })
})
