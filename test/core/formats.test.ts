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
  '[{"title":"A bug","status":"open"}]',
  '{"status":"done"}',
  '{"name":"shop",}',
  '{"chunk":"Hello","status":"ok"}',
  '{"id":"a","name":"Deploy","triggers":["push"]}',
  '{"info":{"id":"a"},"messages":[]}',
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
  '{"info":{"id":"ses_1"},"messages":[]}',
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

const THERE_AND_BACK = [DONE, item('pending', 'A'), DONE]
const written = (todos, id = 'c') => ({
  type: 'ai',
  id: 'm',
  content: '',
  tool_calls: [{ id, name: 'write_todos', args: { todos } }],
})
const answered = (tool_call_id = 'c') => ({ type: 'tool', id: 'r', content: 'Updated', tool_call_id })

test.each(
  Object.entries({
    'LangChain values': (todos) => ({ messages: [answered()], todos }),
    'LangChain values that grow': (todos, n) => {
      const earlier = THERE_AND_BACK.slice(0, n).flatMap((list) => [written(list), answered()])
      return [
        { messages: [...earlier, written(todos)], todos: THERE_AND_BACK[n - 1] ?? [] },
        { messages: [...earlier, written(todos), answered()], todos },
      ]
    },
    'LangChain updates': (todos) => ({ tools: { messages: [answered()], todos } }),
    'LangChain in two modes': (todos) => [
      ['updates', { review: { todos } }],
      ['values', { messages: [answered()], todos }],
    ],
    'LangChain tasks': (todos) => ({ id: 't', name: 'tools', result: { todos }, interrupts: [] }),
    'LangChain calls': (todos, n) => [
      { model: { messages: [written(todos, `c${n}`)] } },
      { tools: { messages: [answered(`c${n}`)] } },
    ],
    'LangChain calls with one id': (todos) => [
      { model: { messages: [written(todos)] } },
      { tools: { messages: [answered()] } },
    ],
    'Gemini CLI': (todos) => geminiWrite('1', todos),
    Codex: ([{ status }]) => ({ ...codexList(status === 'completed'), type: 'item.updated' }),
    OpenCode: (todos) => ({
      type: 'tool',
      tool: 'todowrite',
      callID: 'c',
      state: { status: 'completed', input: { todos } },
    }),
  }),
)('in %s, lists A, B, A under one id are each read', (_format, recordsFor) => {
  const after = (count) =>
    reportOf(lines(...THERE_AND_BACK.slice(0, count).flatMap(recordsFor))).lists.map(describeList)
  expect([1, 2, 3].map(after)).toEqual([['main: A done'], ['main: A'], ['main: A done']])
})

test('a LangChain state that comes again after a newer message is a late copy', () => {
  const state = (id, todos) => ({ messages: [{ type: 'ai', id, content: '' }], todos })
  expect(tasksIn(state('1', OPEN), state('2', DONE), state('1', OPEN))).toMatchObject(DONE)
})

test.each(
  Object.entries({
    'pairs, before version 1': [
      ['todos', OPEN],
      ['todos', DONE],
    ],
    'several writes to a channel': { todos: { $writes: [OPEN, DONE] } },
  }),
)("a task's result is read as %s", (_shape, result) => {
  const data = {
    step: 1,
    type: 'task_result',
    payload: { id: 't', name: 'tools', error: null, result, interrupts: [] },
  }
  for (const chunk of [data, data.payload, ['debug', data], { type: 'debug', ns: [], data }])
    expect(tasksIn(chunk)).toMatchObject(DONE)
})

test("what is sent to a task is not its graph's list", () => {
  const sent = { id: 't', name: 'worker', input: { todos: OPEN }, triggers: ['__pregel_push'] }
  expect(tasksIn({ todos: DONE }, sent)).toMatchObject(DONE)
})

describe('subgraphs', () => {
  /** Each chunk is a namespace, then its list. */
  const listsAfter = (...chunks) =>
    reportOf(
      lines(
        ...chunks.map(([path, ...items]) => [
          path.split(' ').filter(Boolean),
          'values',
          { todos: todoItems(...items) },
        ]),
      ),
    ).lists.map(describeList)

  test.each(
    Object.entries({
      'a node that is still running': [[['a:1', '> A']], ['main: A active']],
      'a node in a node': [
        [
          ['a:1 b:2', '> A'],
          ['a:1', '> A'],
          ['', '> A'],
        ],
        ['main: A active'],
      ],
      'a node that goes on with its parent’s list': [
        [
          ['', '- A'],
          ['a:1', '- A'],
          ['a:1', '> B'],
        ],
        ['earlier main: A', 'main: B active'],
      ],
      'a node that runs again': [
        [
          ['a:1', '> A'],
          ['', '> A'],
          ['a:2', '> B'],
        ],
        ['earlier main: A active', 'main: B active'],
      ],
      'a node whose parent adds to its list': [
        [
          ['a:1', 'x A'],
          ['', 'x A', '- B'],
        ],
        ['main: A done; B'],
      ],
      'a list that is handed up over another': [
        [
          ['', '- A'],
          ['a:1', '> B'],
          ['', '> B'],
        ],
        ['earlier main: A', 'main: B active'],
      ],
      'a node whose parent has no list': [[[''], ['a:1'], ['a:1', '> A'], ['']], ['main: A active']],
      'a node that keeps its list from its parent': [
        [
          ['', '- A'],
          ['a:1', '> B'],
          ['', '- A'],
        ],
        ['main: A', 'a:1: B active'],
      ],
      'a node that is given a list and does not return it': [
        [
          ['', '- A'],
          ['a:1', '- A'],
          ['a:1', 'x A'],
          ['', '- A'],
        ],
        ['main: A', 'a:1: A done'],
      ],
      'a parent that then makes its own list': [
        [
          ['a:1', '> B'],
          ['', '- A'],
        ],
        ['main: A', 'a:1: B active'],
      ],
      'three nodes with a list each': [
        [
          ['a:1', '- A'],
          ['b:2', '- B'],
          ['c:3', '- C'],
          ['a:1', 'x A'],
        ],
        ['a:1: A done', 'b:2: B', 'c:3: C'],
      ],
      'one node run twice at once': [
        [['a:1'], ['a:2'], ['a:1', '- A'], ['a:2', '- B']],
        ['a:1: A', 'a:2: B'],
      ],
      'a sub-agent with the same list as its parent': [
        [
          ['tools:1', '- A'],
          ['', '- A'],
        ],
        ['tools:1: A', 'main: A'],
      ],
      'two sub-agents of one call': [
        [
          ['tools:1', '- A'],
          ['tools:1 1', '- B'],
        ],
        ['tools:1: A', 'tools:1|1: B'],
      ],
    }),
  )('%s', (_case, [chunks, expected]) => expect(listsAfter(...chunks)).toEqual(expected))

  test('one that runs during a call is a sub-agent, whatever its node is named', () => {
    const call = { type: 'ai', id: 'm', content: '', tool_calls: [{ id: 'c', name: 'task', args: {} }] }
    const { lists } = reportOf(lines([[], { model: { messages: [call] } }], [['act:1'], { tools: { todos: DONE } }]))
    expect(lists.map(describeList)).toEqual(['act:1: A done'])
  })
})

describe("OpenCode's export", () => {
  const text = `${fixture('formats/opencode-export.json')}`

  test.each(
    Object.entries({
      'a line before it': `Exporting session: ses_1\n${text}`,
      'words before it on its line': `Exporting session: ses_1${text}`,
      'one line': JSON.stringify(JSON.parse(text)),
      'only its messages, as the server gives them': JSON.stringify(JSON.parse(text).messages, null, 2),
    }),
  )('is read with %s', (_case, variant) => {
    expect(reportOf(variant).lists).toEqual(reportOf(text).lists)
  })

  test('says so if it was cut short', () => {
    expect(() => reportOf(`Exporting session: ses_1\n${text.split('\n').slice(0, 30).join('\n')}`)).toThrow(
      /^line 2: cut short/,
    )
  })

  test('says so if its lists were removed', () => {
    expect(reportOf(text.replaceAll('"todos"', '"redacted"')).warnings).toEqual([expect.stringContaining('--sanitize')])
  })
})

test('a prefix on each line of an event does not move a list out of its subgraph', () => {
  const event = (name, todos) => `10:00 event: ${name}\n10:00 data: ${update(todos)}\n`
  const { lists } = reportOf(event('updates', OPEN), event(`updates|tools:${crypto.randomUUID()}`, item('done', 'B')))
  expect(lists.map(describeList)).toEqual(['main: A', 'Subgraph 1 (tools): B done'])
})

test.each([
  [`data: ${update(OPEN)}\n\ndata: ${update(DONE).slice(5)}\n`, 'line 3'],
  [lines({ todos: OPEN }, { a: { b: { todos: DONE } } }), 'holds todos'],
  ['event: custom\ndata: {}\n', 'custom chunks hold no state'],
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
