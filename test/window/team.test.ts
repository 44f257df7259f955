import { expect } from 'vitest'
import { connectMcp } from '../support/mcp.js'
import { call, gate, say } from '../support/scripted-model.js'
import {
  agreeToLeave,
  begin,
  complete,
  create,
  delegate,
  dismiss,
  mail,
  ownList,
  teammate,
  todoItems,
  update,
} from '../support/task-calls.js'
import { test } from '../support/window-test.js'

const lines = (locator) => async () => (await locator.allInnerTexts()).map((text) => text.replace(/\s+/g, ' ').trim())
const holdups = ({ overlay }) => lines(overlay.getByRole('list', { name: 'Why work is held up' }).getByRole('listitem'))
const roster = ({ overlay }) => lines(overlay.getByRole('list', { name: 'Team' }).getByRole('listitem'))

test("a team of three works through a chain, and a click lands on a teammate's own output", async ({
  openAgent,
  model,
  sandbox,
}) => {
  sandbox.prepareTerminal()
  const [researching, handingOver, writing] = [gate(), gate(), gate()]
  model.on(
    'form a team',
    ...['Research', 'Write up', 'Review'].map((subject) => create(subject)),
    update(2, { addBlockedBy: ['1'] }),
    update(3, { addBlockedBy: ['2'] }),
    ...['alice', 'bob', 'carol'].map((name) => teammate(name, `${name} starts`)),
    say('Team is up'),
  )
  const filler = Array.from({ length: 60 }, (_, line) => `Line ${line}`).join('\n\n')
  model.on(
    'alice starts',
    [say(`Before the task\n\n${filler}`), begin(1)],
    [say('Alice found the source'), call('Bash', { command: 'echo found' })],
    [say(filler), call('Bash', { command: 'true' })],
    [researching, complete(1)],
    [handingOver, mail('bob', 'Over to you')],
  )
  model.on('Over to you', begin(2), [writing, complete(2)], mail('carol', 'Please review'))
  model.on('Please review', begin(3), call('Bash', { command: 'touch review' }))
  const deck = await openAgent('form a team', '--team')
  await deck.page.getByText('4 members').click()
  await expect
    .poll(deck.taskNames)
    .toEqual(['Research, alice, in progress, unblocks 2', 'Write up, waits for 1, unblocks 3', 'Review, waits for 2'])
  await expect
    .poll(roster(deck))
    .toEqual([
      expect.stringMatching(/^team-lead 0\/0 Idle Lead · claude-/),
      expect.stringMatching(/^alice 0\/1 Doing Research Job of alice · general-purpose · claude-/),
      expect.stringMatching(/^bob 0\/0 Idle/),
      expect.stringMatching(/^carol 0\/0 Idle/),
    ])

  await researching.reached
  await deck.overlay.getByRole('treeitem').getByText('Research', { exact: true }).click()
  await expect.poll(deck.selectedTab).toBe('alice working 0/3')
  const isInView = (text) => () =>
    deck.log.getByText(text).evaluateAll(([found]) => {
      const { top, bottom } = found?.getBoundingClientRect() ?? {}
      return top >= 0 && bottom <= innerHeight
    })
  await expect.poll(isInView('Alice found the source')).toBe(true)
  expect([await isInView('Before the task')(), await deck.log.getByText('Team is up').count()]).toEqual([false, 0])
  await deck.press('Escape')
  await expect.poll(() => deck.hasFocus(deck.overlay.getByRole('tree'))).toBe(true)

  researching.open()
  await expect.poll(holdups(deck)).toEqual(['Task 2 is ready and unclaimed, while bob, carol are idle.'])
  handingOver.open()
  await expect
    .poll(deck.taskNames)
    .toEqual(['Research, alice, done', 'Write up, bob, in progress, unblocks 3', 'Review, waits for 2'])
  writing.open()
  await expect.poll(holdups(deck)).toEqual(['carol waits for permission: Bash touch review'])
  await deck.page.getByText('carol needs you').waitFor()

  await deck.overlay.getByLabel('Filter by owner').selectOption('bob')
  await expect.poll(deck.taskNames).toEqual(['Write up, bob, done'])
  await deck.overlay.getByLabel('Filter by owner').selectOption('All owners')
  await deck.overlay.getByRole('button', { name: 'Group by owner' }).click()
  await expect.poll(lines(deck.overlay.locator('.task-heading'))).toEqual(['alice 1/1', 'bob 1/1', 'carol 0/1'])
  await deck.press('3')
  const lane = (name) =>
    deck.overlay.getByRole('listbox', { name: 'Timeline' }).getByRole('group', { name }).getByRole('option')
  const [first, second] = [await lane('alice').boundingBox(), await lane('bob').boundingBox()]
  expect(second.x).toBeGreaterThan(first.x + first.width - 1)
  await deck.press('4')
  await expect
    .poll(lines(deck.overlay.getByLabel('Messages between members')))
    .toEqual([expect.stringMatching(/alice bob Over to you.*bob carol Please review$/)])
})

test('a dismissed owner is reported, and an owner that cannot be found is said to be so', async ({
  open,
  model,
  sandbox,
}) => {
  sandbox.prepareTerminal()
  const later = gate()
  model.on(
    'form a team',
    create('Review'),
    create('Haunt'),
    update(2, { owner: 'ghost' }),
    teammate('bob', 'bob starts'),
    [later, dismiss('bob', 'Time to go')],
  )
  model.on('bob starts', begin(1), say('Bob pauses'))
  model.on('Time to go', agreeToLeave)
  const deck = await open()
  await deck.page.getByLabel('Folder', { exact: true }).fill(sandbox.project)
  await deck.showOptions()
  await deck.page.getByLabel('Run as').selectOption('team')
  await deck.page.getByRole('button', { name: 'Start agent' }).click()
  await expect.poll(deck.screen).toContain('❯')
  await deck.typeInTerminal('form a team')
  await deck.press('Control+t')
  await expect
    .poll(holdups(deck))
    .toEqual(['ghost owns task 2, but is not in the team.', 'bob finished its turn with task 1 open.'])
  expect(await deck.taskNames()).toEqual(['Review, bob, stalled', 'Haunt, ghost, pending'])

  later.open()
  await expect.poll(holdups(deck)).toContain('bob has left the team, and its task 1 has no owner.')
  expect((await roster(deck)())[1]).toMatch(/^bob 0\/0 Has left the team/)
  await deck.press('End')
  await deck.press('Enter')
  await deck.overlay.getByText('ghost cannot be found').waitFor()
  expect(await deck.tabTexts()).toHaveLength(1)
})

test('two background sub-agents have their own live lists, each under its task', async ({ openAgent, model }) => {
  const [left, right] = [gate(), gate()]
  model.on(
    'split it',
    create('Front'),
    create('Back'),
    begin(1),
    delegate('Painter', 'paint it', true),
    begin(2),
    delegate('Plumber', 'plumb it', true),
  )
  model.on('paint it', ownList('> Sand', '- Paint'), (said) => [left, ownList('x Sand', '> Paint')(said)], gate())
  model.on('plumb it', ownList('> Measure', '- Cut', '- Solder'), call('Bash', { command: 'echo 42mm' }), [
    right,
    say('Measured'),
  ])
  const deck = await openAgent('split it')
  await deck.press('Control+t')
  const rows = async () => {
    const levels = await deck.overlay.getByRole('treeitem').evaluateAll((all) => all.map((item) => item.ariaLevel))
    return (await deck.taskNames()).map((name, index) => `${levels[index]} ${name}`)
  }
  const plumber = [
    '2 Sub-agent: Plumber, running, 0/3',
    '3 Measure, in progress',
    '3 Cut, pending',
    '3 Solder, pending',
  ]
  await expect
    .poll(rows)
    .toEqual([
      ...['1 Front, in progress', '2 Sub-agent: Painter, running, 0/2', '3 Sand, in progress', '3 Paint, pending'],
      '1 Back, in progress',
      ...plumber,
    ])
  await deck.overlay.getByText('Bash echo 42mm').waitFor()
  left.open()
  await expect
    .poll(async () => (await rows()).slice(1, 4))
    .toEqual(['2 Sub-agent: Painter, running, 1/2', '3 Sand, done', '3 Paint, in progress'])
  expect(await deck.progress()).toBe('0 of 2 tasks complete')

  await deck.overlay.getByText('Measure', { exact: true }).click()
  await expect.poll(deck.selectedTab).toBe('Plumber working 0/3')
  right.open()
  await deck.log.getByText('Measured').waitFor()
  await expect.poll(deck.selectedTab).toBe('Plumber ended 0/3')
  await deck.press('Alt+ArrowLeft')
  await expect.poll(rows).toContain('2 Measure, stalled')
})

test("an outside MCP client's list shows live, as a Watched agent", async ({ open, sandbox }) => {
  const deck = await open()
  const { write, client } = await connectMcp(sandbox)
  await write('garden', todoItems('> Dig', '- Plant'))
  await expect.poll(deck.tabTexts).toEqual(['garden working 0/2'])
  await write('garden', todoItems('x Dig', '> Plant'))
  await expect.poll(deck.progress).toBe('1 of 2 tasks complete')
  await client.close()
  await deck.main.getByText('Stalled: Plant').waitFor()
})
