import { spawn, spawnSync } from 'node:child_process'
import { cpSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { restart, test } from '../support/host.js'
import { CLAUDE, hasSaved, hasStored, ROOT } from '../support/sandbox.js'
import { say } from '../support/scripted-model.js'
import { begin, complete, create, delegate, todos } from '../support/task-calls.js'

test.for(Object.keys(CLAUDE))('a restart changes nothing in the lists of %s', async (version, { sandbox, model }) => {
  sandbox.env.TASKDECK_CLAUDE = CLAUDE[version]
  const helper = { ...delegate('Helper', 'inner work'), name: version === '2.0.76' ? 'Task' : 'Agent' }
  model.on(
    'main job',
    todos('> Old'),
    todos('x Old'),
    todos('> A', '- B'),
    helper,
    todos('x A', '> B'),
    say('Last words'),
  )
  model.on('inner work', todos('> Inner'), todos('x Inner'), say('Inner words'))
  const first = (await restart(sandbox)).host
  const before = await first.start('main job', { taskTools: 'todos' })
  await before.reaches('idle')
  await expect.poll(() => hasSaved(sandbox, 'Last words') && hasSaved(sandbox, 'Inner words')).toBe(true)
  const shown = (agent) => agent.lists().map((list) => ({ ...list, revision: undefined }))
  const [lists, calls] = [
    shown(before),
    before.entries('tool').map(({ callId, parentCallId }) => [callId, parentCallId]),
  ]

  const { agent } = await restart(sandbox, (await restart(sandbox, first)).host)
  expect(shown(agent)).toEqual(lists)
  expect(agent.entries('tool').map(({ callId, parentCallId }) => [callId, parentCallId])).toEqual(calls)
  expect(agent.entries('prompt')).toMatchObject([{ text: 'main job' }])
})

test('what happened while Taskdeck was closed is caught up with, a wipe included', async ({ sandbox, model }) => {
  model.on('first job', create('One'), create('Two'), begin(1))
  model.on('finish', complete(1), complete(2))
  const { host } = await restart(sandbox)
  const before = await host.start('first job')
  await before.reaches('idle')
  await expect.poll(before.tasks).toEqual(['> One', '- Two'])
  const { sessionId } = before.info()
  await host.shutDown()

  const env = { ...sandbox.env, CLAUDE_CODE_ENABLE_TODO_TOOLS: '1' }
  const outside = spawn(CLAUDE.current, ['-p', 'finish', '--resume', sessionId], {
    cwd: sandbox.project,
    env,
    stdio: 'ignore',
  })
  await new Promise((resolve) => outside.on('exit', resolve))
  for (const id of [1, 2]) rmSync(join(env.CLAUDE_CONFIG_DIR, 'tasks', sessionId, `${id}.json`))
  sandbox.write(`claude-config/tasks/${sessionId}/.highwatermark`, '2')

  const { agent, host: again } = await restart(sandbox)
  expect(agent.tasks()).toEqual(['x One', 'x Two'])
  expect(again.attentions).toEqual([])
})

test('a session that another process holds is never resumed', async ({ sandbox, model }) => {
  model.on('job', say('Held'))
  const outside = sandbox.startOutside('job')
  await expect.poll(() => hasSaved(sandbox, 'Held')).toBe(true)
  const { host } = await restart(sandbox)
  const resume = host.ask({ type: 'open-session', sessionId: outside.sessionId, resumeAs: 'conversation' })
  await expect(resume).rejects.toThrow('has this session open')
  expect(host.agent(host.state.selectedId).info()).toMatchObject({ kind: 'watched', isConnected: false })
})

test('a list id from the environment is kept, and nothing else of it', async ({ sandbox, model }) => {
  Object.assign(sandbox.env, { CLAUDE_CODE_TASK_LIST_ID: 'garden', SOME_SECRET: 'hunter2' })
  model.on('job', create('Dig'))
  const { host } = await restart(sandbox)
  await (await host.start('job')).reaches('idle')
  await host.shutDown()
  expect(hasStored(sandbox, 'hunter2')).toBe(false)

  delete sandbox.env.CLAUDE_CODE_TASK_LIST_ID
  const { agent } = await restart(sandbox)
  await agent.turn('another job')
  await expect.poll(agent.tasks).toEqual(['- Dig', '- Dig'])
})

test('a closed tab, and the demo, do not come back', async ({ sandbox }) => {
  const { host } = await restart(sandbox)
  const closed = await host.start()
  await expect.poll(() => hasStored(sandbox, closed.info().id)).toBe(true)
  await closed.ask('close')
  await host.ask({ type: 'start-demo' })
  expect((await restart(sandbox, host)).agents).toEqual([])
})

const copyFormatOne = ({ env }) =>
  cpSync(join(ROOT, 'test', 'fixtures', 'format-1'), env.TASKDECK_HOME, { recursive: true })

test('format 1 opens whole', async ({ sandbox }) => {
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
  const stored = (path) => JSON.parse(readFileSync(join(ROOT, 'test', 'fixtures', 'format-1', path), 'utf8'))
  expect({ version: 1, ...host.state.settings }).toEqual(stored('settings.json'))
  expect(host.workspace.agent('terminal').stored.options).toMatchObject(stored('tabs/terminal.json').options)
  expect(host.state.agents.conversation.draft).toBe('half a\nmessage')
  expect(agents[1].info()).toMatchObject({ model: 'opus', mode: 'plan' })
  expect(agents[1].lists()[1].tasks.map(({ workedMs }) => workedMs)).toEqual([72_000, 5_000])
  expect(agents[1].lists()[2]).toMatchObject({ subagent: { description: 'Test writer' }, parent: { taskId: '2' } })
})

test.for([
  ['{"version":1,"id":"term', 'is damaged'],
  ['{"version":2}', 'is from a newer Taskdeck'],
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
test.runIf(process.platform === 'linux')('a full disk loses nothing that was stored', async ({ sandbox }) => {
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
