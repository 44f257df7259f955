// `fixtures/format-1` is a data folder as commit 1b58b83 wrote it. `format-1-every-field` adds the rarer fields.
import { spawnSync } from 'node:child_process'
import { mkdirSync, readdirSync, readFileSync, rmdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { DEFAULT_SETTINGS } from '../../src/core/settings/defaults.ts'
import { fixture, restoreDataFolder } from '../support/fixtures.js'
import { restart, test } from '../support/host.js'
import { connectMcp } from '../support/mcp.js'
import { needs } from '../support/needs.js'
import { hasStored } from '../support/sandbox.js'

test('what the first release wrote opens whole, and each migrated file is kept as it was', async ({ sandbox }) => {
  const written = restoreDataFolder(sandbox, 'format-1')
  const folder = sandbox.env.TASKDECK_HOME
  const summary = ({ host, agents }) => ({
    tabs: agents.map((agent) => [agent.info().name, agent.info().kind, agent.tasks()]),
    ...host.state,
    agents: undefined,
    draft: host.state.agents[host.state.selectedId].draft,
    ownList: agents[0]
      .lists()
      .find(({ subagent }) => subagent)
      .tasks.map(({ content }) => content),
    footer: [agents[0].info().model, agents[0].info().mode],
  })
  const first = await restart(sandbox)
  expect(summary(first)).toMatchObject({
    tabs: [
      ['project', 'conversation', ['x Choose a limiter', '> Write it']],
      ['docs', 'terminal', ['x Read', '> Correct']],
      ['shop', 'watched', ['- List the plans']],
      ['cat run.jsonl', 'command', ['x Wash the apples', '- Press the juice', '- Fill the bottles']],
      ['run.jsonl', 'watched', []],
      ['release', 'watched', ['x Tag', '- Publish']],
    ],
    notices: [],
    draft: 'half a\nmessage',
    ownList: ['Unit tests', 'Load test'],
    footer: ['haiku', 'plan'],
    history: ['Proofread the guide', 'Add rate limiting'],
    settings: { theme: 'dark', fontSize: 15, keys: { tasks: ['Control+y'] } },
  })
  expect(summary(await restart(sandbox, first.host))).toEqual(summary(first))

  const tabs = Object.keys(written).filter((path) => path.startsWith('tabs'))
  expect(tabs).toHaveLength(6)
  for (const path of tabs) {
    expect(readFileSync(join(folder, `${path}.format-1`), 'utf8')).toBe(written[path])
    expect(JSON.parse(readFileSync(join(folder, path), 'utf8')).version).toBe(2)
  }
  expect(readdirSync(folder, { recursive: true }).filter((path) => path.includes('.kept-'))).toEqual([])
  expect(readFileSync(join(folder, 'errors.log'), 'utf8')).toBe(written['errors.log'])
  expect(JSON.stringify(await (await connectMcp(sandbox)).read('release'))).toContain('Publish')
})

test.for([
  ['settings.json', { type: 'change-settings', change: { fontSize: 17 } }, '17'],
  ['recents.json', { type: 'start-command', command: 'true' }, 'folders'],
  ['layout.json', { type: 'start-command', command: 'true' }, 'order'],
])('a failed save of %s is tried again, and its notice then goes', async ([name, request, text], { sandbox }) => {
  const path = join(sandbox.env.TASKDECK_HOME, name)
  mkdirSync(`${path}.draft`, { recursive: true })
  const { host } = await restart(sandbox)
  await host.ask({ ...request, folder: sandbox.project })
  await expect.poll(() => host.state.notices).toEqual([expect.stringContaining(`${path} could not be saved`)])
  rmdirSync(`${path}.draft`)
  await expect.poll(() => host.state.notices).toEqual([])
  expect(readFileSync(path, 'utf8')).toContain(text)
})

const copyFormatOne = (sandbox) => restoreDataFolder(sandbox, 'format-1-every-field')

test('every field of format 1 opens', async ({ sandbox }) => {
  copyFormatOne(sandbox)
  const { host, agents } = await restart(sandbox)
  expect(host.state).toMatchObject({
    notices: [],
    selectedId: 'conversation',
    recentFolders: ['/code/api'],
    history: ['Add rate limiting'],
  })
  expect(agents.map((agent) => [agent.info().name, agent.info().kind, agent.tasks(), agent.earlier()])).toEqual([
    ['Release', 'terminal', ['x Tag', 'x Publish'], []],
    ['api', 'conversation', ['x Choose a limiter', '> Write it'], [['x Read the code']]],
    ['shop', 'watched', [], []],
    ['python agent.py', 'command', ['x Read the code'], []],
    ['run.jsonl', 'watched', [], []],
    ['outside', 'watched', ['x Read the code'], []],
  ])
  const stored = (path) => JSON.parse(fixture(`format-1-every-field/${path}`))
  expect({ version: 1, ...host.state.settings }).toEqual({ ...DEFAULT_SETTINGS, ...stored('settings.json') })
  expect(host.inner.tabs.get('terminal').stored.options).toMatchObject(stored('tabs/terminal.json').options)
  expect(host.state.agents.conversation.draft).toBe('half a\nmessage')
  expect(agents[1].info()).toMatchObject({ model: 'opus', mode: 'plan' })
  expect(agents[1].lists()[1].tasks.map(({ workedMs }) => workedMs)).toEqual([72_000, 5_000])
  expect(agents[1].lists()[2]).toMatchObject({ subagent: { description: 'Test writer' }, parent: { taskId: '2' } })
})

test("format 1's names for a member and its team are migrated", async ({ sandbox }) => {
  const helper = { callId: '@alice', description: 'alice' }
  const roster = { name: 'docs', members: [{ name: 'team-lead' }, { name: 'alice', color: 'blue' }] }
  sandbox.write('taskdeck/tabs/watched.json', {
    ...JSON.parse(fixture('format-1-every-field/tabs/watched.json')),
    helper,
    roster,
  })
  await (await restart(sandbox)).host.shutDown()
  const saved = JSON.parse(readFileSync(join(sandbox.env.TASKDECK_HOME, 'tabs', 'watched.json'), 'utf8'))
  expect(saved).toMatchObject({ version: 2, member: helper, knownTeam: roster })
})

test.for([
  ['{"version":1,"id":"term', 'is damaged'],
  ['{"version":3}', 'is from a newer Taskdeck'],
])('a tab that holds %s is set aside, and costs no other', async ([text, why], { sandbox }) => {
  copyFormatOne(sandbox)
  sandbox.write('taskdeck/tabs/terminal.json', text)
  const { host } = await restart(sandbox)
  expect(host.state).toMatchObject({
    order: ['conversation', 'watched', 'command', 'log', 'todo-list'],
    notices: [expect.stringContaining(why)],
  })
  await host.shutDown()
  const tabs = join(sandbox.env.TASKDECK_HOME, 'tabs')
  expect(readdirSync(tabs).map((name) => readFileSync(join(tabs, name), 'utf8'))).toContain(text)
})

// A limit on file size makes the system cut a write short and then refuse more, as a full disk does.
test('a full disk loses nothing that was stored', async ({ sandbox }) => {
  needs.linux()
  copyFormatOne(sandbox)
  const { host, agents } = await restart(sandbox)
  const limitFileSize = (bytes) =>
    expect(spawnSync('prlimit', ['--pid', `${process.pid}`, `--fsize=${bytes}:`]).status).toBe(0)
  const ignore = () => {}
  process.on('SIGXFSZ', ignore)
  try {
    limitFileSize(50_000)
    await agents[1].ask('save-draft', { text: 'long '.repeat(20_000) })
    await expect.poll(() => host.state.notices).toEqual([expect.stringContaining('could not be saved')])
    expect(hasStored(sandbox, 'half a\\nmessage')).toBe(true)
  } finally {
    limitFileSize('unlimited')
    process.off('SIGXFSZ', ignore)
  }
  await host.shutDown()
  expect(hasStored(sandbox, 'long long')).toBe(true)
})
