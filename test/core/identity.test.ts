// Items of a list that is written whole, from one write to the next.
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { asLines, todoItems } from '../support/task-calls.js'
import { at, init, listsIn, tool, wrote } from '../support/streams.js'

const writes = (...lists) => listsIn(init(), ...lists.map((lines) => wrote(...lines.split('|'))))
/** The ids after the last write. Those of the first are 1, 2, 3 and so on. */
const idsAfter = (...lists) =>
  writes(...lists)
    .at(-1)
    .tasks.map(({ id }) => id)
    .join(' ')
const edited = (file_path) => tool('Edit', { file_path })

describe('an item keeps its id', () => {
  test.for([
    ['when it moves', '- A|- B|- C', '- C|- A|- B', '3 1 2'],
    ['when it is reopened', 'x A|- B', '- A|- B', '1 2'],
    ['when it is reworded', '- A|> B', '- A|> B, reworded', '1 2'],
    [
      'when it is reworded as one above it is dropped',
      'x Read the spec|> Write the parser|- Ship it',
      '> Write the CSV parser|- Ship it',
      '2 3',
    ],
    ['when its verb changes', '> Write the parser|- Ship it', 'x Implement parser|- Ship it', '1 2'],
    ['when it is reworded and moved', '> Fix the login bug|- A|- B', '- A|- B|> Fix the old login bug', '2 3 1'],
    ['when the list is numbered afresh', 'x 1. Dig|> 2. Plant|- 3. Water', '> 1. Plant|- 2. Water', '2 3'],
    [
      'when steps are numbered afresh',
      'x Step 1: Dig|> Step 2: Sow',
      'x Step 1: Dig|- Step 2: Rake|> Step 3: Sow',
      '1 3 2',
    ],
    ['in a script with no spaces', '> 設定画面を翻訳する|- A', '> 設定画面を英語に翻訳する|- A', '1 2'],
    ['when it moves to another phase', '- One|>   Dig|- Two', '- One|- Two|>   Dig', '1 3 2'],
    [
      'under its own phase, when two with like children swap',
      'x API|x   Write tests|> UI|>   Write tests',
      '> UI|>   Write tests|x API|x   Write tests',
      '3 4 1 2',
    ],
    [
      'under a phase that is reworded or counted',
      '- API (0/1)|>   Test|- User interface|-   Test',
      '- The new user interface|-   Test|- API (1/1)|x   Test',
      '3 4 1 2',
    ],
    ['when its phase is renamed', '- API|>   Dig', '- Backend|>   Dig', '3 2'],
    ['beside its twin', '> A|- A', '- New|x A|> A', '3 1 2'],
    ['when it swaps with its twin', '- A|x Test|- B|- Test', '- B|- Test|- A|x Test', '3 4 1 2'],
    ['when its twin is dropped', '- A|x Test|- B|> Test', '- A|- B|x Test', '1 3 4'],
  ])('%s', ([, before, after, ids]) => expect(idsAfter(before, after)).toBe(ids))

  test('under an id that its source made up for it, whatever its words', () => {
    const write = (content) => tool('TodoWrite', { todos: [{ id: 'auth', content, status: 'in_progress' }] })
    const [{ tasks }] = listsIn(init(), write('Log in'), edited('a.js'), write('Sign-on'))
    expect(tasks).toMatchObject([{ content: 'Sign-on', effort: { files: ['a.js'] } }])
  })
})

describe('an item is new', () => {
  test.for([
    ['in the place of an unrelated one', '- A|> Write the parser|- B', '- A|> Deploy to staging|- B', '1 4 3'],
    ['with one word in common', '- A|> Write tests|- B', '- A|> Write docs|- B', '1 4 3'],
    ['as other work on the same thing', '- A|> Write the parser|- B', '- A|> Write tests for the parser|- B', '1 4 3'],
    ['with another object', '- A|> Add login endpoint|- B', '- A|> Add logout endpoint|- B', '1 4 3'],
    ['with another verb', '- A|> Add dark mode toggle|- B', '- A|> Remove dark mode toggle|- B', '1 4 3'],
    ['with another file', '> Migrate src/api/users.ts|- A|- B', '- A|- B|> Migrate src/api/orders.ts', '2 3 4'],
    ['with another number', '- A|> Fix the flaky case 12|- B', '- A|> Fix the flaky case 13|- B', '1 4 3'],
    [
      'in a list of like titles',
      '> Migrate the users table|- Migrate the orders table|- B',
      '> Migrate the items table|- Migrate the orders table|- B',
      '4 2 3',
    ],
    ['when one is split in two', '> Fix login|- A|- B', '> Fix login form|> Fix login page|- A|- B', '4 5 2 3'],
    ['with like words and less progress', 'x Fix login|- A|- B', '- Fix login again|- A|- B', '4 2 3'],
    ['as the twin of a dropped phase', 'x API|x   Test|- A|- B', '- UI|-   Test|- A|- B', '5 6 3 4'],
    ['as the one like child of a new phase', '- API|>   Test|- A|- B', '- UI|>   Test|- A|- B', '5 6 3 4'],
    ['when it could be either twin', 'x Test|> Test|- A', 'x Test|- A', '4 3'],
  ])('%s', ([, before, after, ids]) => expect(idsAfter(before, after)).toBe(ids))

  test("and never gets a dropped one's id", () => {
    expect(idsAfter('- A|- B|> C', '- A|- B', '- A|- B', '- A|- B|> D')).toBe('1 2 4')
  })

  test('and inherits nothing, though its source gives it the same number', () => {
    const write = (...lines) =>
      tool('TodoWrite', { todos: todoItems(...lines).map((item, index) => ({ ...item, id: `todo-${index + 1}` })) })
    const [first, second] = [write('- A', '> Dig', '- B'), write('- A', '> Sing', '- B')]
    const [{ tasks }] = listsIn(init(), at(0, first), edited('a.js'), at(9, second))
    const { workedMs, effort, runningSince, beganAtCall } = tasks[1]
    expect([workedMs, effort, runningSince, beganAtCall]).toEqual([
      undefined,
      undefined,
      9000,
      second[0].message.content[0].id,
    ])
  })
})

describe('a write starts a new list', () => {
  test.for([
    [true, 'x A|x B|x Run tests', '> C|- D|- Run tests'],
    [true, 'x A|x Run tests', 'x C|x Run tests'],
    [true, 'x Fix login bug|x Run tests', 'x Fix payment bug|> Run tests'],
    [true, 'x Run tests', '> C|- Run tests'],
    [true, 'x A|> B|- Run tests', '> C|- D|- E|- Run tests'],
    [true, '> A', '> B'],
    [false, 'x A|x B', 'x A|x B|- C'],
    [false, 'x A|x B', '> A|x B'],
    [false, 'x A', '> A'],
    [false, 'x A|x B|x C|x D|> E', '> E|- F|- G|- H'],
    [false, '- A|- B', '- A|- C|- D|- E'],
  ])('%s: %s, then %s', ([isNew, before, after]) => {
    const lists = writes(before, after).map(({ current, tasks }) => [current, asLines(tasks).join('|')])
    expect(lists).toEqual([...(isNew ? [[false, before]] : []), [true, after]])
  })
})

test("work on an item is never its twin's", () => {
  const [{ tasks }] = listsIn(init(), wrote('x API', 'x   Test', '> UI', '>   Test'), edited('ui.js'))
  expect(tasks.map(({ effort }) => effort?.files)).toEqual([undefined, undefined, undefined, ['ui.js']])
})

test('a list of 10,000 twins, or of 10,000 new titles, is read', () => {
  const list = (title) => Array.from({ length: 10_000 }, (_, n) => `- ${title(n)}`).join('|')
  expect(
    writes(
      list(() => 'Same'),
      `${list(() => 'Same')}`.slice('- Same|'.length),
    ).at(-1).tasks,
  ).toHaveLength(9_999)
  expect(
    writes(
      list((n) => `Old ${n}`),
      list((n) => `New ${n}`),
    ),
  ).toHaveLength(2)
})

describe('over random edits', () => {
  const VERBS = ['Write', 'Fix', 'Check', 'Move']
  /** A word that no other item has. */
  const nounOf = (key) => `${[...`${key}`].map((digit) => 'bcdfghjklm'[digit]).join('o')}ax`
  const step = fc.record({
    type: fc.constantFrom('reword', 'move', 'insert', 'drop', 'move phase', 'drop phase', 'insert phase'),
    at: fc.nat(),
    to: fc.nat(),
  })

  /** Each item's `key` is its true identity. Every phase has a child "Write tests". */
  function play(rounds) {
    let keys = 0
    const item = (verb = 0) => ({ key: ++keys, title: `${VERBS[verb % VERBS.length]} the ${nounOf(keys)} page` })
    const phase = () => ({ ...item(), children: [item(1), { ...item(), title: 'Write tests' }, item(1)] })
    const phases = [phase(), phase(), phase()]
    const pick = (some, index) => index % some.length
    const flat = () => phases.flatMap((some) => [some, ...some.children.map((child) => ({ ...child, isChild: true }))])

    function edit({ type, at: from, to }) {
      const siblings = type.endsWith('phase') ? phases : phases[pick(phases, to)].children
      const index = pick(siblings, from)
      if (type === 'reword' && siblings[index].title !== 'Write tests')
        siblings[index].title += ` and ${nounOf(++keys)}`
      if (type.startsWith('move')) siblings.splice(pick(siblings, to), 0, ...siblings.splice(index, 1))
      if (type.startsWith('insert')) siblings.splice(index, 0, siblings === phases ? phase() : item(to))
      if (type.startsWith('drop') && siblings.length > 1) siblings.splice(index, 1)
    }

    const records = [init()]
    const begun = new Set()
    for (const [second, { edits, active }] of rounds.entries()) {
      edits.forEach(edit)
      const leaves = flat().filter(({ isChild }) => isChild)
      const { key } = leaves[pick(leaves, active)]
      const todos = flat().map((some) => ({
        content: `${some.isChild ? '  ' : ''}${some.title}`,
        status: some.key === key ? 'in_progress' : begun.has(some.key) ? 'completed' : 'pending',
        key: some.key,
      }))
      begun.add(key)
      // The file names the item in hand, and the input's `key` comes back as the task's metadata.
      records.push(at(second, tool('TodoWrite', { todos }, { id: `${key} ${second}` })), edited(`${key}`))
    }
    return { tasks: listsIn(...records).flatMap((list) => list.tasks), begun }
  }

  const roundsOf = (edit, maxLength) =>
    fc.array(fc.record({ edits: fc.array(edit, { maxLength }), active: fc.nat() }), { minLength: 2, maxLength: 12 })

  test("no task ever gets another's history", () => {
    const property = fc.property(roundsOf(step, 4), (rounds) => {
      for (const { metadata, effort, beganAtCall, workedMs, status } of play(rounds).tasks) {
        const sources = [...(effort?.files ?? []), ...(beganAtCall?.split(' ', 1) ?? [])]
        expect(sources.filter((key) => key !== `${metadata.key}`)).toEqual([])
        if (status === 'pending') expect(workedMs).toBeUndefined()
      }
    })
    fc.assert(property, { seed: 13, numRuns: 500 })
  })

  test('and with one edit in each write, none loses its own', () => {
    const property = fc.property(roundsOf(step, 1), (rounds) => {
      const { tasks, begun } = play(rounds)
      const blank = tasks.filter(({ metadata, effort }) => begun.has(metadata.key) && !effort)
      expect(blank).toEqual([])
    })
    fc.assert(property, { seed: 13, numRuns: 300 })
  })
})
