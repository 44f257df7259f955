// A transcript is a tree, and its records are related by their ids.
import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect } from 'vitest'
import { todoListRef } from '../../src/core/formats/claude/list-names.ts'
import { parentsFirst } from '../../src/core/formats/claude/record-order.ts'
import { TodoJournal } from '../../src/core/formats/claude/todo-journal.ts'
import { restart, test } from '../support/host.js'
import { expectCommandAgrees } from '../support/recordings.js'
import { hasSaved } from '../support/sandbox.js'
import { say } from '../support/scripted-model.js'
import { jsonLines, listsIn, made, tool, wrote } from '../support/streams.js'
import { asLines, create, todoItems, todos } from '../support/task-calls.js'
import { answered, chain, command, projectOf, typed, writeSession } from '../support/transcripts.js'

const turn = (name, parentUuid, ...work) => [
  typed(name, parentUuid === undefined ? {} : { parentUuid }),
  ...work.flat(),
  { ...answered('Done'), uuid: `after ${name}` },
]
const promptsOf = (agent) =>
  agent
    .entries('prompt')
    .map(({ text, abandonedWith }) => (abandonedWith === undefined ? text : `(${text})`))
    .join(' ')
const edit = (file_path) => tool('Edit', { file_path })
const BED = turn('bed', undefined, wrote('> Dig', '- Sow'), edit('bed'))
const POND = turn('pond', undefined, edit('pond'), wrote('x Dig', '> Fill', '- Stock'))
const attachment = (parentUuid) => ({ type: 'attachment', attachment: { type: 'date' }, parentUuid })
const leaf = (leafUuid, more) => ({ type: 'last-prompt', leafUuid, ...more })
const compaction = (logicalParentUuid, compactMetadata) => [
  { type: 'system', subtype: 'compact_boundary', parentUuid: null, logicalParentUuid, compactMetadata },
  typed('So far', { isCompactSummary: true }),
]
/** A turn that no person began, and then one that a person did. */
const unasked = (parentUuid, text, more) => [typed(text, { parentUuid, ...more }), answered('Noted'), turn('shade')]
const JOB_END = '<task-notification><status>completed</status></task-notification>'
const MAIL = '<teammate-message teammate_id="ann">\nDug\n</teammate-message>'
const [BED_LIST, POND_LIST] = [
  ['> Dig', '- Sow'],
  ['x Dig', '> Fill', '- Stock'],
]

test.for([
  ['a rewind', [BED, POND, turn('shade', 'after bed')], 'bed (pond) shade', BED_LIST],
  ['one over two turns', [BED, POND, turn('fish'), turn('shade', 'after bed')], 'bed (pond) (fish) shade', BED_LIST],
  ['one to the very start', [BED, POND, turn('shade', null)], '(bed) (pond) shade', []],
  ['one behind an attachment', [BED, POND, attachment('after bed'), turn('shade')], 'bed (pond) shade', BED_LIST],
  ['an edited prompt with no answer', [BED, typed('pnod'), turn('shade', 'after bed')], 'bed (pnod) shade', BED_LIST],
  ['a return', [BED, POND, turn('shade', 'after bed'), turn('fish', 'after pond')], 'bed pond (shade) fish', POND_LIST],
  ['a noted leaf', [BED, POND, turn('shade', 'after bed'), leaf('after pond')], 'bed pond (shade)', POND_LIST],
  ['a rewind with no new prompt', [BED, POND, leaf('after bed', { explicit: true })], 'bed (pond)', BED_LIST],
  ['a leaf that lags', [BED, POND, leaf('after bed')], 'bed pond', POND_LIST],
  ['a command that is passed over', [BED, command('/cost'), turn('shade', 'after bed')], 'bed /cost shade', BED_LIST],
  ['a lost parent', [BED, POND, turn('shade', 'torn')], 'bed pond shade', POND_LIST],
  [
    'a compaction',
    [BED, POND, { type: 'system', subtype: 'compact_boundary', parentUuid: null }, turn('shade')],
    'bed pond shade',
    POND_LIST,
  ],
  ['a compaction of all', [BED, POND, compaction('after pond'), turn('shade')], 'bed pond shade', POND_LIST],
  [
    'a summary up to a message',
    [BED, POND, compaction('after bed', { messagesSummarized: 6 }), turn('shade')],
    'bed pond shade',
    POND_LIST,
  ],
  ['a rewind, then a compaction', [BED, POND, compaction('after bed'), turn('shade')], 'bed (pond) shade', BED_LIST],
  ["a rewind, then a job's end", [BED, POND, unasked('after bed', JOB_END)], 'bed (pond) shade', BED_LIST],
  ['a rewind, then mail', [BED, POND, unasked('after bed', MAIL)], 'bed (pond) shade', BED_LIST],
  ['a rewind, then a timer', [BED, POND, unasked('after bed', 'Look', { isMeta: true })], 'bed (pond) shade', BED_LIST],
  ["a job's end behind a command", [BED, command('/cost'), unasked('after bed', JOB_END)], 'bed /cost shade', BED_LIST],
])('%s', async ([, records, prompts, list], { sandbox }) => {
  const sessionId = writeSession(sandbox, records)
  const { host } = await restart(sandbox)
  const agent = await host.open(sessionId)
  expect([promptsOf(agent), agent.tasks()]).toEqual([prompts, list])
  expectCommandAgrees(agent, ['--session', sessionId], sandbox.env)
  expectCommandAgrees(agent, [join(sandbox.home, projectOf(sandbox.project), `${sessionId}.jsonl`)], {})
  const again = (await restart(sandbox, host)).agent
  expect([promptsOf(again), again.tasks(), again.earlier()]).toEqual([prompts, list, agent.earlier()])
})

test('an abandoned turn leaves no time, file or list behind', () => {
  const [launch, back] = tool('Agent', { description: 'Helper' }, { id: 'helper' })
  const inner = tool('TodoWrite', { todos: todoItems('> Inner') }, { parent_tool_use_id: 'helper', isSidechain: true })
  const fish = turn('fish', undefined, launch, inner, back, wrote('> Other', '- Work'))
  const kept = listsIn(chain([BED]))
  const lists = listsIn(chain([BED, POND, fish, typed('/cost', { parentUuid: 'after bed' })]))
  expect(kept[0].tasks[0]).toMatchObject({ workedMs: 3000, effort: { files: ['bed'] } })
  expect(lists.flatMap(({ tasks }) => tasks)).toEqual(kept[0].tasks)
})

test('a rewind while Taskdeck is closed goes back behind what it has stored', async ({ sandbox }) => {
  const sessionId = writeSession(sandbox, [BED, POND])
  const { host } = await restart(sandbox)
  expect((await host.open(sessionId)).tasks()).toEqual(POND_LIST)
  await host.shutDown()
  writeSession(sandbox, [BED, POND, turn('shade', 'after bed', edit('shade'))], { sessionId })
  const { agent } = await restart(sandbox)
  expect([agent.tasks(), agent.earlier()]).toEqual([BED_LIST, []])
  expect(agent.lists()[0].tasks[0].effort.files).toEqual(['bed', 'shade'])
})

test('so does one of which there is only a note', async ({ sandbox }) => {
  const sessionId = writeSession(sandbox, [BED, POND])
  const { host } = await restart(sandbox)
  expect((await host.open(sessionId)).tasks()).toEqual(POND_LIST)
  await host.shutDown()
  writeSession(sandbox, [BED, POND, leaf('after bed', { explicit: true })], { sessionId })
  const { agent } = await restart(sandbox)
  expect([promptsOf(agent), agent.tasks(), agent.earlier()]).toEqual(['bed (pond)', BED_LIST, []])
  expectCommandAgrees(agent, ['--session', sessionId], sandbox.env)
})

test('a rewind folds only the turns since the last one', () => {
  const journal = new TodoJournal()
  const list = todoListRef('s')
  const live = []
  let reads = 0
  const write = (content) => ({
    type: 'written',
    list,
    get items() {
      reads++
      return [{ content, status: 'pending' }]
    },
  })
  const readsByRewind = Array.from({ length: 50 }, (_, round) => {
    reads = 0
    live.push(`kept ${round}`)
    const [rewound] = journal.follow({ turnId: `kept ${round}`, move: { live, left: [] } }, 's')
    expect(rewound?.lists.at(-1).tasks[0].content).toBe(round > 0 ? `Job ${round - 1}` : undefined)
    journal.note([write(`Job ${round}`)])
    journal.follow({ turnId: `left ${round}` }, 's')
    journal.note([write('Abandoned')])
    return reads
  })
  expect(readsByRewind.at(-1)).toBe(readsByRewind[2])
})

test('a turn that comes back to life and goes on counts whole at the next rewind', () => {
  const [call, result] = wrote('x Dig', 'x Fill', '> Stock')
  const back = [
    { ...call, parentUuid: 'after pond' },
    { ...result, uuid: 'more pond' },
  ]
  const records = [BED, POND, turn('a'), turn('b', 'after pond'), leaf('after pond', { explicit: true }), back]
  const lists = listsIn(chain([records, turn('c', undefined, wrote('> Other')), turn('d', 'more pond')].flat()))
  expect(asLines(lists.flatMap(({ tasks }) => tasks))).toEqual(['x Dig', 'x Fill', '> Stock'])
})

test.for([
  ['todos', todos('> A'), todos('x A', '> B'), ['> A']],
  // Claude Code keeps a Task list in its folder, and a rewind leaves that as it is.
  ['tasks', create('A'), create('B'), ['- A', '- B']],
])('a rewind in a real terminal, with %s', async ([taskTools, first, second, list], { host, sandbox, model }) => {
  sandbox.prepareTerminal()
  model.on('first', first, say('One done'))
  model.on('second', second, say('Two done'))
  const agent = await host.start('first', { kind: 'terminal', taskTools })
  const press = async (data, then) => {
    await agent.ask('write-terminal', { data })
    await expect.poll(agent.screen).toMatch(then)
  }
  const isAnswered = async (text) => {
    await expect.poll(() => hasSaved(sandbox, text)).toBe(true)
    await agent.reaches('idle')
  }
  await isAnswered('One done')
  await agent.type('second')
  await isAnswered('Two done')
  await agent.type('/rewind')
  await expect.poll(agent.screen).toContain('(current)')
  await press('\x1b[A', /❯ second\s+No code/)
  await press('\r', /Restore conversation/)
  // The dialog takes no key in its first moment.
  await expect
    .poll(
      async () => (await agent.screen()).includes('Never mind') && !(await agent.ask('write-terminal', { data: '\r' })),
      { interval: 500 },
    )
    .toBe(false)
  await press('\x15', /ctrl\+y/)
  await agent.type('third')
  await expect.poll(() => promptsOf(agent).replace(/ +/g, ' ')).toBe('first (second) third')
  expect(agent.tasks()).toEqual(list)
})

test('records in any order give the list and the log of their chain', async ({ host, sandbox }) => {
  const records = chain([typed('Go'), made(1, 'A'), wrote('> B'), wrote('x B', '> C'), answered('Done')])
  const property = fc.property(fc.shuffledSubarray(records, { minLength: records.length }), (shuffled) => {
    expect(parentsFirst(shuffled)).toEqual(records)
  })
  fc.assert(property, { seed: 13 })
  sandbox.write('shuffled.jsonl', jsonLines(records.toReversed()))
  await host.ask({ type: 'open-log', path: join(sandbox.home, 'shuffled.jsonl') })
  const agent = host.agent(host.state.selectedId)
  await expect.poll(agent.tasks).toEqual(['x B', '> C'])
  expect(agent.entries().map(({ text, state }) => text ?? state)).toEqual(['Go', 'done', 'done', 'done', 'Done'])
})

test('records that are their own ancestors are all still read', () => {
  const ring = [
    { uuid: 'a', parentUuid: 'b' },
    { uuid: 'b', parentUuid: 'a' },
    { uuid: 'c', parentUuid: 'c' },
  ]
  expect(parentsFirst(ring)).toEqual(ring)
})

test('a result that is written well before its call counts once the call comes', async ({ host, sandbox }) => {
  const [prompt, call, result] = chain([typed('Go'), wrote('> A')])
  expect(asLines(listsIn(prompt, result, call)[0].tasks)).toEqual(['> A'])
  sandbox.write('early.jsonl', jsonLines(prompt, result))
  await host.ask({ type: 'open-log', path: join(sandbox.home, 'early.jsonl') })
  const agent = host.agent(host.state.selectedId)
  await expect.poll(() => agent.entries().length).toBe(1)
  appendFileSync(join(sandbox.home, 'early.jsonl'), jsonLines(call))
  await expect.poll(agent.tasks).toEqual(['> A'])
  expect(agent.entries('tool')).toMatchObject([{ state: 'done' }])
})
