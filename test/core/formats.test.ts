import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { fixture, fixturesIn, recordsOf } from '../support/fixtures.js'
import { describeList, PUBLIC_SAMPLES } from '../support/shared.js'
import { init, jsonLines, reportOf, tool } from '../support/streams.js'
import { todoItems } from '../support/task-calls.js'

const JUICE = 'main: Wash the apples done; Press the juice active; Fill the bottles'
const OTHERWISE = {
  'formats/claude-1.0.jsonl': [JUICE, 'Corks: Count corks done', 'Labels: Print labels'],
  'formats/codex-exec.jsonl': [JUICE.replace(' active', '')],
  'formats/langchain-tuples.jsonl': [JUICE, 'tools:1: Count corks done'],
  'formats/langchain.sse': [JUICE, 'tools:1: Count corks done'],
}
const WARNINGS = {
  'faults/terminal.log': ['line 1: not JSON, skipped', 'line 9: not JSON, skipped'],
  'faults/torn.jsonl': [
    'line 2: a torn record, skipped',
    'line 5: a torn record, skipped',
    'line 6: not JSON, skipped',
    'line 7: cut short, skipped',
  ],
}
const lines = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join('')
const tasksIn = (...records) => reportOf(lines(...records)).lists[0].tasks

test.each([...fixturesIn('formats'), ...fixturesIn('faults')])('%s', (name) => {
  const { lists, warnings } = reportOf(fixture(name))
  expect(lists.map(describeList)).toEqual(OTHERWISE[name] ?? [JUICE])
  expect(warnings).toEqual(WARNINGS[name] ?? [])
})

test('logs of several programs in one file each keep their list', () => {
  const logs = ['opencode', 'claude-stream', 'acp-v1', 'gemini-stream', 'codex-rollout', 'langchain-updates']
  const { lists } = reportOf(...logs.map((name) => fixture(`formats/${name}.jsonl`)))
  expect(lists.map(({ source }) => source)).toEqual(['opencode', 'claude-todos', 'acp', 'gemini', 'codex', 'langchain'])
  expect(new Set(lists.map(describeList))).toEqual(new Set([JUICE]))
})

test('the fields that people add to a LangChain todo are kept', () => {
  const todos = [
    { content: 'A', status: 'blocked', priority: 1, assignee: 'ann', estimated_minutes: 15 },
    { content: 'B', status: 'pending', blocked: true },
    { content: 'C', status: 'On Hold' },
  ]
  expect(tasksIn({ todos })).toMatchObject([
    { status: 'blocked', blocked: true, priority: '1', owner: 'ann', metadata: { estimated_minutes: 15 } },
    { status: 'pending', blocked: true },
    { status: 'On Hold', blocked: false },
  ])
})

test.each(['In Progress', 'in-progress', 'inProgress', 'IN_PROGRESS'])('%s is in progress', (status) => {
  expect(tasksIn({ todos: [{ content: 'A', status }] })[0].status).toBe('in_progress')
})

test('any id stays an id, and ids that repeat lose no task', () => {
  const withIds = (...ids) => tasksIn({ todos: ids.map((id) => ({ id, content: `Task ${id}` })) }).map(({ id }) => id)
  expect(withIds('__proto__', 'constructor', 7)).toEqual(['__proto__', 'constructor', '7'])
  expect(withIds('a', 'a')).toEqual(['1', '2'])
})

test('one run can hold several MCP lists', () => {
  const write = (session_id, line) => tool('mcp__a__todo_write', { session_id, todos: todoItems(line) })
  const { lists } = reportOf(jsonLines(init(), write('one', '- A'), write('two', '- B'), write('one', 'x A')))
  expect(lists.map(describeList)).toEqual(['main: A done', 'main: B'])
})

test('a result whose call was torn still counts', () => {
  const [call, result] = tool('TodoWrite', {}, { data: { oldTodos: [], newTodos: todoItems('> A') } })
  expect(reportOf(`${JSON.stringify(call).slice(0, 50)}\n`, jsonLines(result)).lists.map(describeList)).toEqual([
    'main: A active',
  ])
})

test.each(['codex-rollout-flat', 'gemini-stream', 'langchain-updates'])(
  '%s with no results is read from its calls, with a warning',
  (name) => {
    const calls = recordsOf(`formats/${name}.jsonl`).filter(
      (record) => !/output|result|ToolMessage/.test(JSON.stringify(record)),
    )
    expect(reportOf(lines(...calls))).toMatchObject({
      lists: [{ progress: { completed: 3 } }],
      warnings: [expect.stringContaining('no tool results')],
    })
  },
)

test('a plan that a script computes is not guessed', () => {
  const call = { type: 'custom_tool_call', name: 'exec', call_id: '1', input: 'tools.update_plan({plan: steps})' }
  expect(reportOf(lines(call))).toMatchObject({ lists: [], warnings: [expect.stringContaining('may be out of date')] })
})

test('a progress file gives its count, and no tasks', () => {
  const phase = { name: 'Phase 2: Pressing', chunk: '2B: Second batch', status: 'in_progress' }
  expect(reportOf(fixture('progress.json')).lists).toMatchObject([
    { progress: { completed: 2, total: 5 }, phase, tasks: [] },
  ])
})

test.each([
  '{"phase":1,"tasks":[{"name":"A","done":true}]}',
  '{"todos":[{"title":"A","done":true}]}',
  '{"name":"shop","config":{"todos":[]}}',
  '{"messages":[{"role":"user","content":"Hello"}]}',
  '[1,2,3]',
  '{"type":"click","sessionId":"a"}',
  'id: 5\n',
  'data: hello\n',
  'id,title\n1,"A"\n',
])('%j is of no known format', (text) => {
  expect(() => reportOf(text)).toThrow('not a known format')
})

test.each([
  '{"type":"thread.started","thread_id":"t"}',
  '{"sessionId":"s","projectHash":"p"}',
  '{"messages":[],"todos":[]}',
  '[]',
])('%s is known, and has no tasks', (text) => expect(reportOf(text)).toEqual({ version: 1, lists: [], warnings: [] }))

const item = (status, content = 'A') => [{ content, status }]
const [OPEN, DONE] = [item('pending'), item('completed')]
const update = (todos) => JSON.stringify({ tools: { todos } })
const plan = (call_id, plan) => [
  { type: 'function_call', name: 'update_plan', call_id, arguments: JSON.stringify({ plan }) },
  { type: 'function_call_output', call_id, output: 'Plan updated' },
]
const geminiWrite = (id, todos, status = 'success') => ({
  id,
  type: 'gemini',
  toolCalls: [{ id, name: 'write_todos', args: { todos }, status }],
})
const codexList = (completed) => ({
  type: 'item.completed',
  item: { id: '0', type: 'todo_list', items: [{ text: 'A', completed }] },
})

test.each(
  Object.entries({
    'a call id that is used again': lines(...plan('0', DONE), ...plan('0', OPEN), ...plan('0', DONE)),
    'an item id that is used again in the next turn': lines(
      codexList(false),
      { type: 'turn.completed' },
      codexList('true'),
    ),
    "an error in a script's own output": lines(
      {
        type: 'custom_tool_call',
        name: 'exec',
        call_id: '1',
        input: `tools.update_plan(${JSON.stringify({ plan: DONE })})`,
      },
      { type: 'custom_tool_call_output', call_id: '1', output: 'Script completed\nerror[E0425]' },
    ),
    'parameters as a string, and a result with no status': lines(
      { type: 'tool_use', tool_id: '1', tool_name: 'write_todos', parameters: JSON.stringify({ todos: DONE }) },
      { type: 'tool_result', tool_id: '1' },
    ),
    'a late copy of an unfinished message': lines(geminiWrite('1', DONE), geminiWrite('1', DONE, 'executing')),
    'a message that returns after a rewind': lines(geminiWrite('1', DONE), { $rewindTo: '1' }, geminiWrite('1', DONE)),
    'an MCP item with a title': jsonLines(
      init(),
      tool('mcp__a__todo_write', { todos: [{ title: 'A', status: 'done' }] }),
    ),
    'a field beside an update': lines({ tools: { todos: DONE }, ts: 1 }),
    'a wrapped chunk': lines({ mode: 'updates', chunk: { tools: { todos: DONE } } }),
    "another program's empty todos": lines({ todos: DONE }, { level: 'info', todos: [] }),
    "Python's NaN": `{"todos":${JSON.stringify(DONE)},"score":NaN,"note":"NaN"}`,
    'a record that lost its head': `${update(DONE)}\n${JSON.stringify({ todos: OPEN })}}]}}\n`,
    'a pretty array of tuples, cut short': JSON.stringify(
      [DONE, OPEN].map((todos) => ['values', { todos }]),
      null,
      2,
    ).slice(0, -30),
    'a torn event with the next one on its line': `event: values\ndata: {"messages":[{"conevent: updates\ndata: ${update(DONE)}\n`,
  }),
)('%s leaves the right list', (_case, text) => {
  expect(reportOf(text).lists.map(describeList)).toEqual(['main: A done'])
})

test('a prefix on each line of an event does not move a list out of its subgraph', () => {
  const event = (name, todos) => `10:00 event: ${name}\n10:00 data: ${update(todos)}\n`
  const { lists } = reportOf(event('updates', OPEN), event(`updates|tools:${crypto.randomUUID()}`, item('done', 'B')))
  expect(lists.map(describeList)).toEqual(['main: A', 'Subgraph 1 (tools): B done'])
})

test.each([
  [`data: ${update(OPEN)}\n\ndata: ${update(DONE).slice(5)}\n`, 'line 3'],
  [lines({ todos: OPEN }, { a: { b: { todos: DONE } } }), 'holds todos'],
  ['event: debug\ndata: {}\n', 'not read from debug chunks'],
])('%j warns of what it could not read', (text, warning) => {
  expect(reportOf(text).warnings).toEqual([expect.stringContaining(warning)])
})

describe.skipIf(!existsSync(PUBLIC_SAMPLES))('public samples', () => {
  const CSV = ['main: x > -']
  const RIGHT = {
    'acp-plan.jsonl': ['main: x >'],
    'claude-1.0.51-ids-and-priorities.jsonl': ['main: x x'],
    'claude-1.0.98-inline-subagents.jsonl': [
      'main: x x x x x',
      'Setup Next.js project: x x x x x',
      'Implement state management: x x x x x x',
      'Create main page integration: x x x x x',
    ],
    'claude-2.1.150-task-tools.jsonl': ['main: x x x'],
    'codex-rollout-flat.jsonl': ['main: x x x x'],
    'gemini-session.jsonl': ['main: x x x'],
    'opencode-parts.jsonl': ['main: - - -'],
    'recorded/codex-exec.jsonl': ['main: x - -'],
    'recorded/codex-rollout.jsonl': CSV,
    'recorded/langchain-tuples.jsonl': CSV,
    'recorded/langchain-updates.jsonl': CSV,
    'recorded/langchain-updates.sse': CSV,
    'recorded/langchain-values.jsonl': CSV,
  }
  const MARKS = { completed: 'x', in_progress: '>', pending: '-' }

  test('every log has a right result here', () => {
    const logs = readdirSync(PUBLIC_SAMPLES, { recursive: true }).filter((path) => /\.(jsonl|sse)$/.test(path))
    expect(logs.sort()).toEqual(Object.keys(RIGHT))
  })

  test.each(Object.entries(RIGHT))('%s', (name, expected) => {
    const { lists, warnings } = reportOf(readFileSync(join(PUBLIC_SAMPLES, name)))
    const shown = lists.flatMap(({ current, agent, tasks }) =>
      current ? `${agent}: ${tasks.map(({ status }) => MARKS[status]).join(' ')}` : [],
    )
    expect([shown, warnings]).toEqual([expected, []])
  })
})
