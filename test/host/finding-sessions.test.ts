// A session is known by its id and by the folder in its records, wherever its files lie.
import { appendFileSync, renameSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { taskdeck } from '../support/command.js'
import { restart, test } from '../support/host.js'
import { expectCommandAgrees } from '../support/recordings.js'
import { call, say } from '../support/scripted-model.js'
import { jsonLines, tool, wrote } from '../support/streams.js'
import { create, teammate, todoItems } from '../support/task-calls.js'
import { answered, chain, command, projectOf, typed, writeSession } from '../support/transcripts.js'

const textsOf = (agent) => agent.entries().flatMap(({ text }) => text ?? [])
const lineIn = (cwd, { env }) => taskdeck(['tasks', '--format', 'line'], { cwd, env }).stdout
const block = (text) => ({ type: 'text', text })
const image = (bytes) => ({ type: 'image', source: { data: 'A'.repeat(bytes) } })
const output = (text) => typed(`<local-command-stdout>${text}</local-command-stdout>`)
const DONE = answered('Done')

test.for([
  [
    'a custom command',
    [command('/plant', 'oaks'), typed('Plant them', { isMeta: true }), DONE, typed('ok')],
    '/plant oaks',
  ],
  [
    'commands that the model never saw',
    [command('/clear'), command('/model'), output('Set'), typed('Dig'), DONE],
    'Dig',
  ],
  ['a path', [typed('/etc/hosts is wrong')], '/etc/hosts is wrong'],
  [
    'a shell command',
    [typed('<bash-input>ls</bash-input>'), typed('<bash-stdout>a</bash-stdout>'), typed('Dig')],
    'Dig',
  ],
  ["an editor's block", [typed([block('<ide_selection>x</ide_selection>'), block('Dig')])], 'Dig'],
  [
    'tags in the same text',
    [typed('<system-reminder>x</system-reminder>\n<ide_opened_file>y</ide_opened_file> Dig')],
    'Dig',
  ],
  ['tags that were typed', [typed('<div> is unclosed')], '<div> is unclosed'],
  ['an image of 15 MB', [typed([image(15e6), block('Dig here')])], 'Dig here'],
  ['an image alone', [typed([image(9)]), DONE], '[image]'],
  ['3 MB of other records', [Array(30).fill({ type: 'attachment', text: 'x'.repeat(1e5) }), typed('Dig')], 'Dig'],
  [
    'a summary',
    [{ type: 'summary', summary: 'Digging' }, typed('Before', { isCompactSummary: true }), DONE],
    'Digging',
  ],
  ['an answer', [answered('As I was saying')], 'As I was saying'],
  ['commands, and has nothing else', [command('/model'), output('Set')], undefined],
])('the title of a session that begins with %s', async ([, records, title], { host, sandbox }) => {
  writeSession(sandbox, records)
  const sessions = await host.ask({ type: 'list-sessions' })
  expect(sessions.map((session) => [session.title, session.folder])).toEqual(title ? [[title, sandbox.project]] : [])
})

test('every session is listed, however many there are', async ({ host, sandbox }) => {
  for (let count = 0; count < 1_100; count++) writeSession(sandbox, [typed(`Job ${count}`)])
  expect(await host.ask({ type: 'list-sessions' })).toHaveLength(1_100)
})

test("a folder's sessions are those whose records name it", ({ sandbox }) => {
  const [roses, pond, shed, worktree] = ['장미', '연못', 'shed', 'shed/.claude/worktrees/a'].map(sandbox.makeFolder)
  writeSession(sandbox, [typed('Go'), wrote('> Feed')], { cwd: roses })
  writeSession(sandbox, [typed('Go'), wrote('> Net')], { cwd: pond })
  writeSession(sandbox, [typed('Go'), wrote('> Paint'), { ...DONE, cwd: worktree }], { cwd: shed, under: worktree })
  writeSession(sandbox, [typed('Go'), wrote('> Stray')], { under: shed })
  const lines = [roses, pond, shed, worktree, sandbox.project].map((folder) => lineIn(folder, sandbox))
  expect(lines.map((line) => /Feed|Net|Paint|Stray/.exec(line)?.[0])).toEqual([
    'Feed',
    'Net',
    'Paint',
    'Paint',
    'Stray',
  ])
})

test('a session that exists three times is listed once, and read from the copy that went on', async ({
  host,
  sandbox,
}) => {
  const start = [typed('Go'), wrote('> A', '- B')]
  const sessionId = writeSession(sandbox, [...start, wrote('x A', '> B')], { under: '/middle' })
  utimesSync(join(sandbox.home, projectOf('/middle'), `${sessionId}.jsonl`), 1e9, 1e9)
  writeSession(sandbox, start, { sessionId })
  writeSession(sandbox, [{ type: 'mode' }], { sessionId, under: '/a-stub', from: 2e9 })
  expect(await host.ask({ type: 'list-sessions' })).toMatchObject([{ id: sessionId, title: 'Go' }])
  const agent = await host.open(sessionId)
  expect(agent.tasks()).toEqual(['x A', '> B'])
  expectCommandAgrees(agent, ['--session', sessionId], sandbox.env)
  expectCommandAgrees(agent, [sandbox.env.CLAUDE_CONFIG_DIR], {})
  expect(lineIn(sandbox.project, sandbox)).toContain('1/2')
})

test('a watched session is followed when its file moves, again and again', async ({ host, sandbox }) => {
  const sessionId = writeSession(sandbox, [typed('Go'), DONE])
  const agent = await host.open(sessionId)
  let path = join(sandbox.home, projectOf(sandbox.project), `${sessionId}.jsonl`)
  for (const name of ['one', 'two']) {
    renameSync(path, (path = join(sandbox.makeFolder(projectOf(name)), `${sessionId}.jsonl`)))
    appendFileSync(path, jsonLines(chain([typed(name, { uuid: name, parentUuid: undefined })], { sessionId })))
    await expect.poll(() => textsOf(agent).at(-1)).toBe(name)
  }
  expect(textsOf(agent)).toEqual(['Go', 'Done', 'one', 'two'])
})

test('a real terminal is followed into a worktree', async ({ host, sandbox, model }) => {
  sandbox.prepareTerminal()
  sandbox.commitProject()
  model.on('move', create('A'), call('EnterWorktree', { name: 'wt' }), create('B'), say('Moved'))
  const agent = await host.start('move', { kind: 'terminal' })
  await expect.poll(() => textsOf(agent).at(-1)).toBe('Moved')
  expect(agent.entries('tool').map(({ state }) => state)).toEqual(['done', 'done', 'done'])
  expect(agent.info().workFolder).toBe(join(sandbox.project, '.claude/worktrees/wt'))
  await expect.poll(agent.tasks).toEqual(['- A', '- B'])
})

test("each agent of a real workflow can be read under the workflow's call", async ({ sandbox, model }) => {
  const script = `export const meta = { name: 'w', description: 'd' }
    await Promise.all([agent('north bed'), agent('south bed')])`
  model.on('survey', call('Workflow', { script }), say('Launched'))
  for (const side of ['north', 'south']) model.on(`${side} bed`, say(`The ${side} is sandy`))
  const { host } = await restart(sandbox)
  const outside = sandbox.startOutside('survey', {}, ['--allowedTools', 'Workflow'])
  await expect.poll(async () => (await host.ask({ type: 'list-sessions' })).length).toBe(1)
  const agent = await host.open(outside.sessionId)
  const outline = () =>
    agent.entries('tool').map(({ name, target, state, callId, parentCallId }) => {
      const words = agent.entries('text').find((entry) => entry.parentCallId === callId)?.text
      return parentCallId ? `  ${target} ${state}: ${words}` : `${name} ${state}`
    })
  await expect
    .poll(() => outline().sort())
    .toEqual(['  north bed done: The north is sandy', '  south bed done: The south is sandy', 'Workflow done'])
})

test("a sub-agent's transcript is found at any depth, as it appears", async ({ host, sandbox }) => {
  const sessionId = writeSession(sandbox, [typed('Go'), tool('Agent', { description: 'Helper', prompt: 'Help' })[0]])
  const agent = await host.open(sessionId)
  const own = [typed('Help'), tool('TodoWrite', { todos: todoItems('> Deep') })]
  const records = chain(own, { sessionId, from: 1e9 + 9 }).map((record) => ({
    ...record,
    isSidechain: true,
    agentId: 'a',
  }))
  sandbox.write(`${projectOf(sandbox.project)}/${sessionId}/subagents/x/y/z/agent-a.jsonl`, jsonLines(records))
  await expect.poll(agent.lists).toMatchObject([{ subagent: { description: 'Helper' }, tasks: [{ content: 'Deep' }] }])
})

test('a teammate with its own process is found in any folder, and so is its lead', async ({ host, sandbox }) => {
  const { name, input } = teammate('ann', 'Dig')
  const data = { status: 'teammate_spawned', name: 'ann', team_name: 'session-11111111', tmux_pane_id: '%1' }
  const from = Date.now() / 1000 - 5
  const sessionId = '11111111-0000-4000-8000-000000000000'
  writeSession(sandbox, [typed('Go'), tool(name, input, { data })], { sessionId, from })
  const lead = await host.open(sessionId)
  const own = [typed('Dig'), wrote('> Digging')]
    .flat()
    .map((record) => ({ ...record, teamName: data.team_name, agentName: 'ann' }))
  const annId = writeSession(sandbox, own, { cwd: '/elsewhere', from: from + 3 })
  await expect.poll(() => lead.lists().map(({ subagent }) => subagent?.description)).toContain('ann')
  const ann = await host.open(annId)
  expect([ann.info().sessionId, ann.info().memberId, ann.tasks()]).toEqual([sessionId, '@ann', ['> Digging']])
})
