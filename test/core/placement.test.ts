// The task that a sub-agent serves.
import { expect, test } from 'vitest'
import { changed, init, listsIn, made, tool, wrote } from '../support/streams.js'

const begun = (id) => changed(id, { status: 'in_progress' })
let launches = 0
/** The sub-agent writes a list, which shows where it hangs. */
function launch(description = 'Help', input = {}, id = `agent-${++launches}`) {
  const own = tool('TodoWrite', { todos: [{ content: 'Inner' }] }, { parent_tool_use_id: id })
  return [tool('Agent', { description, ...input }, { id })[0], ...own]
}
const servedIn = (...records) =>
  listsIn(init(), ...records)
    .slice(1)
    .map(({ parent }) => parent.taskId)
const PLAN = [made(1, 'Paint the fence'), made(2, 'Fix the gate latch'), made(3, 'Sweep the yard')]

test('is the one that a call beside its own has just begun', () => {
  const [call, result] = begun(2)
  const [agentCall, ...work] = launch()
  expect(servedIn(PLAN, call, agentCall, result, work)).toEqual(['2'])
  expect(servedIn(PLAN, begun(1), launch(), launch())).toEqual(['1', '1'])
  expect(servedIn(PLAN, begun(1), launch(), begun(2), launch())).toEqual(['1', '2'])
})

test('is not guessed', () => {
  expect(servedIn(PLAN, launch(), launch())).toEqual([undefined, undefined])
  expect(servedIn(PLAN, begun(1), begun(2), launch())).toEqual([undefined])
  expect(servedIn(PLAN, begun(1), launch(), begun(2), launch(), launch())).toEqual(['1', undefined, undefined])
})

test('is the item, not the phase above it, nor its twin', () => {
  expect(servedIn(wrote('> Phase', '>   Item'), launch())).toEqual(['2'])
  expect(servedIn(wrote('x One', 'x   Test', '> Two', '>   Test'), launch())).toEqual(['4'])
})

test.for([
  ['Sweep the yard', '3'],
  ['Fixing the gate', '2'],
  ['Paint the fence green', '1'],
  ['Task 3', '3'],
  ['Work on #2', '2'],
  ['Review PR #2', undefined],
  ['Tasks: #1 and #2', undefined],
  ['Task 9', undefined],
  ['Paint', undefined],
  ['Test the gate latch', undefined],
])('described as "%s", is %s', ([description, id]) => {
  expect(servedIn(PLAN, launch(description))).toEqual([id])
})

test('for several in one message, is the one that each names, whatever is in progress', () => {
  const named = [launch('Sweep the yard'), launch('Paint the fence'), launch('Look around')]
  expect(servedIn(PLAN, begun(2), ...named)).toEqual(['3', '1', '2'])
  expect(servedIn(wrote('> Paint the fence', '> Sweep the yard'), ...named)).toEqual(['2', '1', undefined])
})

test('is the one that it owns, or takes, before or after its launch', () => {
  expect(servedIn(PLAN, begun(1), changed(2, { owner: 'ann' }), launch('Help', { name: 'ann' }))).toEqual(['2'])
  expect(servedIn(PLAN, launch('Help', { name: 'ann' }), changed(3, { owner: 'ann' }))).toEqual(['3'])
  const takes = (id) => begun(id).map((record) => ({ ...record, parent_tool_use_id: 'a' }))
  expect(servedIn(PLAN, launch('Help', {}, 'a'), takes(2), takes(3))).toEqual(['2'])
})

test('is the only one that its prompt names, if nothing else tells', () => {
  const told = (prompt) => launch('Help', { prompt })
  expect(servedIn(PLAN, told('Do task #3.'), told('Job: Paint the fence.'))).toEqual(['3', '1'])
  expect(servedIn(PLAN, told('Do task 3, not task 2.'))).toEqual([undefined])
  expect(servedIn(PLAN, begun(1), told('Task 3 comes later.'))).toEqual(['1'])
})

test('stays its task when the items are numbered afresh, or that task is dropped', () => {
  const numbered = (...titles) =>
    tool('TodoWrite', { todos: titles.map((content, at) => ({ id: `${at + 1}`, content, status: 'pending' })) })
  const start = [numbered('Dig a hole', 'Plant the tree', 'Water it'), launch('Plant the tree')]
  expect(servedIn(...start, numbered('Plant the tree', 'Water it'))).toEqual(['1'])
  expect(servedIn(...start, numbered('Dig a hole', 'Water it'))).toEqual([undefined])
})
