// Whose each change is, with the real Claude Code and real git.
import { chmodSync, existsSync, readdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect } from 'vitest'
import which from 'which'
import {
  allowEverything,
  changesOf,
  numbered,
  prepareRepository,
  settingLine,
  shell,
  writing,
} from '../support/changes.js'
import { restart, test } from '../support/host.js'
import { needs } from '../support/needs.js'
import { CLAUDE } from '../support/sandbox.js'
import { gate, say } from '../support/scripted-model.js'
import { begin, complete, create, delegate, todos } from '../support/task-calls.js'

const setLine = (number, text) => shell(settingLine(number, text))

const BY_TASKS = ({ project }) => [
  [create('One'), create('Two'), create('Three'), create('Think')],
  // Task calls and edits in one message.
  [shell('echo x > before.txt'), begin(1), setLine(2, 'one'), complete(1), begin(2), writing(project, 'b.txt', 'b\n')],
  complete(2),
  setLine(20, 'three'),
  complete(3),
  complete(4),
  say('All done.'),
]
const BY_TODOS = ({ project }) => [
  [shell('echo x > before.txt'), todos('> One', '- Two', '- Three', '- Think'), setLine(2, 'one')],
  [todos('x One', '> Two', '- Three', '- Think'), writing(project, 'b.txt', 'b\n')],
  todos('x One', 'x Two', '- Three', '- Think'),
  setLine(20, 'three'),
  todos('x One', 'x Two', 'x Three', '- Think'),
  todos('x One', 'x Two', 'x Three', 'x Think'),
  say('All done.'),
]

async function run(host, prompt, options) {
  const agent = await host.start(prompt, options)
  await expect.poll(() => agent.entries('text').at(-1)?.text).toMatch(/done/i)
  const changes = changesOf(agent)
  await changes.rested()
  return { agent, changes }
}

test.for([
  ['conversation', 'tasks', 'current'],
  ['conversation', 'todos', 'current'],
  ['terminal', 'tasks', 'current'],
  ['terminal', 'todos', 'current'],
  ['conversation', 'tasks', '2.1.63'],
  ['conversation', 'todos', '2.0.76'],
])('each task has its own changes: %s, %s, %s', async ([kind, taskTools, version], { host, sandbox, model }) => {
  sandbox.env.TASKDECK_CLAUDE = CLAUDE[version]
  sandbox.prepareTerminal()
  prepareRepository(sandbox)
  sandbox.write('project/mine.txt', 'changed before the agent began\n')
  model.on('go', ...(taskTools === 'tasks' ? BY_TASKS : BY_TODOS)(sandbox))
  const { changes } = await run(host, 'go', { kind, taskTools })

  expect(await Promise.all([1, 2, 3, 4, 'outside', 'all'].map(changes.files))).toEqual([
    ['a.txt +1 -1'],
    ['b.txt +1 -0'],
    ['a.txt +1 -1'],
    [],
    ['before.txt +1 -0'],
    ['a.txt +2 -2', 'b.txt +1 -0', 'before.txt +1 -0'],
  ])
  expect(changes.summary(1)).toMatchObject({ files: 1, added: 1, removed: 1, paths: ['a.txt'], commandCount: 1 })
  expect(changes.summary(4)).toMatchObject({ files: 0, commandCount: 0 })
  expect(changes.summary(4).isIncomplete).toBeUndefined()
  expect(changes.info()).toMatchObject({ awaiting: 3, isWriting: false })
  expect((await changes.read('all')).notes).toEqual([])
})

test("the user's edits between turns are no task's, even in its file, and over a restart", async ({
  host,
  sandbox,
  model,
}) => {
  prepareRepository(sandbox)
  model.on('first', create('One'), begin(1), setLine(2, 'one'), shell('exit 3'), say('Half done.'))
  model.on('second', setLine(20, 'two'), complete(1), say('Done.'))
  await run(host, 'first')
  const { agent } = await restart(sandbox, host)
  sandbox.write('project/a.txt', numbered(30).replace('line 2\n', 'one\n').replace('line 10\n', 'the user\n'))
  sandbox.write('project/mine.txt', 'edited\n')
  const changes = changesOf(agent)
  expect(changes.summary(1)).toMatchObject({ files: 1, failedCount: 1 })
  await agent.turn('second')
  await changes.rested()

  const { files, commands } = await changes.read(1)
  const hunks = await changes.ask('read-hunks', 1, { fileId: files[0].id })
  expect(hunks.flatMap(({ lines }) => lines.filter((line) => line[0] === '+'))).toEqual(['+one', '+two'])
  expect(commands.map(({ state }) => state)).toEqual(['done', 'failed', 'done'])
  expect([await changes.files('all'), await changes.files('turn')]).toEqual([['a.txt +2 -2'], ['a.txt +1 -1']])
})

test('a task in progress shows its changes live, and an interrupt ends its span', async ({ host, sandbox, model }) => {
  prepareRepository(sandbox)
  model.on('go', create('One'), begin(1), setLine(2, 'one'), gate())
  const agent = await host.start('go')
  const changes = changesOf(agent)
  await expect.poll(() => agent.tasks().length && changes.summary(1)?.added).toBe(1)
  expect(changes.info().isWriting).toBe(true)
  await agent.ask('interrupt')
  await changes.rested()
  sandbox.write('project/mine.txt', 'edited\n')
  model.on('anything else')
  await agent.turn('anything else')
  await changes.rested()
  expect(await changes.files('all')).toEqual(['a.txt +1 -1'])
})

test('tasks that are in progress together share what neither names alone', async ({ host, sandbox, model }) => {
  prepareRepository(sandbox)
  model.on('go', [create('One'), create('Two')], [begin(1), begin(2)], setLine(2, 'both'), [complete(1), complete(2)])
  const { changes } = await run(host, 'go')
  expect((await changes.read(1)).files[0].doubt).toContain('Shared with task #2 "Two"')
  expect(await changes.files(2)).toEqual(['a.txt +1 -1 ?'])
  await expect(changes.ask('commit', 1)).rejects.toThrow('Shared with task #2')
  expect((await changes.ask('commit')).commits).toMatchObject([{ subject: 'Two' }])
})

test("beside another agent, only a file that its calls name is surely a task's", async ({ host, sandbox, model }) => {
  prepareRepository(sandbox)
  const held = gate()
  model.on('slow', create('One'), begin(1), setLine(2, 'one'), [held, complete(1)])
  model.on('quick', shell('echo other > other.txt'))
  const agent = await host.start('slow')
  await held.reached
  await run(host, 'quick')
  held.open()
  const changes = changesOf(agent)
  await changes.rested()
  expect(await changes.files(1)).toEqual(['a.txt +1 -1', 'other.txt +1 -0 ?'])
  const { notes } = await changes.ask('commit', 1)
  expect(notes).toEqual([expect.stringMatching(/^Left out: other.txt.*another agent/)])
  expect(sandbox.git('status', '--short')).toBe('?? other.txt\n')
  await changes.ask('commit', 1, { added: ['other.txt'] })
  expect(sandbox.git('status', '--short')).toBe('')
})

test("a background agent's work after the turn is still its task's", async ({ host, sandbox, model }) => {
  prepareRepository(sandbox)
  const held = gate()
  model.on('go', create('One'), begin(1), delegate('Help', 'help out', true), say('It is on its way.'))
  model.on('help out', [held, setLine(2, 'helper')], say('Done.'))
  const agent = await host.start('go')
  await expect.poll(() => agent.entries('text').length).toBe(1)
  await expect.poll(() => agent.session().tasks.activity.inTurn).toBe(false)
  sandbox.write('project/mine.txt', 'edited\n')
  held.open()
  const changes = changesOf(agent)
  await changes.rested()
  expect(await changes.files(1)).toEqual(['a.txt +1 -1', 'mine.txt +1 -1 ?'])
})

test('a commit that the agent makes is seen as its changes, and shown as its commit', async ({
  host,
  sandbox,
  model,
}) => {
  prepareRepository(sandbox)
  const work = [begin(1), setLine(2, 'one'), complete(1), begin(2), setLine(2, 'two'), shell('git commit -qam Both')]
  model.on('go', [create('One'), create('Two')], work, complete(2))
  const { changes } = await run(host, 'go')
  const commit = { id: sandbox.git('rev-parse', 'HEAD').trim(), isOurs: false }
  expect([changes.summary(1), changes.summary(2)]).toMatchObject([
    { files: 1, commit },
    { files: 1, commit },
  ])
  await expect(changes.ask('commit', 1)).rejects.toThrow('HEAD has task #1 "One" already')
  sandbox.git('reset', 'HEAD~')
  await changes.read(1)
  await expect.poll(() => changes.summary(1).commit).toBeUndefined()
})

describe('with no checkpoints', () => {
  const script = ({ model, project }) =>
    model.on('go', create('One'), begin(1), writing(project, 'b.txt', 'b\nc\n'), shell('touch c.txt'), complete(1))

  async function expectCallsAlone(changes, why) {
    const { files, notes } = await changes.read(1)
    expect(files).toMatchObject([{ path: 'b.txt', added: 2, isFromCalls: true }])
    expect(await changes.ask('read-hunks', 1, { fileId: files[0].id })).toMatchObject([{ lines: ['+b', '+c'] }])
    expect([changes.info().whyNoCheckpoints, notes[0]]).toEqual([
      expect.stringMatching(why),
      expect.stringMatching('editing calls alone'),
    ])
    await expect(changes.ask('read-patch', 1)).rejects.toThrow('no patch')
  }

  test('in a folder whose .git is no repository', async ({ host, sandbox }) => {
    sandbox.makeFolder('project/.git')
    allowEverything(sandbox)
    script(sandbox)
    await expectCallsAlone((await run(host, 'go')).changes, 'not in a git repository')
  })

  test('when they are switched off', async ({ host, sandbox }) => {
    prepareRepository(sandbox)
    script(sandbox)
    const { agent, changes } = await run(host, 'go', { checkpoints: false })
    await expectCallsAlone(changes, 'switched off')
    await host.shutDown()
    expect(readdirSync(join(sandbox.env.TASKDECK_HOME, 'changes', agent.info().id))).toEqual(['ledger.json'])
  })

  test('when git is missing', async ({ host, sandbox }) => {
    needs.posix()
    prepareRepository(sandbox)
    sandbox.env.PATH = sandbox.makeFolder('bin')
    for (const name of ['bash', 'sh', 'touch', 'ps']) symlinkSync(which.sync(name), join(sandbox.env.PATH, name))
    sandbox.env.SHELL = '/bin/bash'
    script(sandbox)
    await expectCallsAlone((await run(host, 'go')).changes, /git.*not/)
  })

  test('in a session that was started elsewhere', async ({ host, sandbox }) => {
    prepareRepository(sandbox)
    script(sandbox)
    const outside = sandbox.startOutside('go')
    await outside.end()
    const changes = changesOf(await host.open(outside.sessionId))
    await changes.rested()
    await expectCallsAlone(changes, 'started elsewhere')
  })

  test('in a folder that is not trusted, whose filters do not run', async ({ host, sandbox }) => {
    prepareRepository(sandbox, { '.gitattributes': '*.txt filter=mark\n' })
    sandbox.git('config', 'filter.mark.clean', `${sandbox.marking('filter')}; cat`)
    script(sandbox)
    const agent = await host.start('go')
    await agent.reaches('needs-you')
    await agent.answer({ type: 'trust', answer: 'restricted' })
    const changes = changesOf(agent)
    await expect.poll(agent.tasks).toEqual(['x One'])
    await changes.rested()
    await expectCallsAlone(changes, 'not trusted')
    await expect(changes.ask('commit', 1)).rejects.toThrow('not trusted')
    expect(sandbox.marks()).toEqual([])
  })
})

test('a git that hangs holds the agent only until the deadline, and the checkpoint is late', async ({
  host,
  sandbox,
  model,
}) => {
  needs.posix()
  prepareRepository(sandbox)
  const [slow, free] = ['slow', 'free'].map((name) => join(sandbox.home, name))
  const wait = `case "$GIT_INDEX_FILE" in *taskdeck/changes*) while [ -e ${slow} ] && [ ! -e ${free} ]; do sleep 0.05; done;; esac`
  sandbox.write('bin/git', `#!/bin/sh\n${wait}\nexec /usr/bin/git "$@"\n`)
  chmodSync(join(sandbox.home, 'bin/git'), 0o755)
  sandbox.env.PATH = `${sandbox.home}/bin:${sandbox.env.PATH}`
  const first = [begin(1), shell(`perl -ni -e 'print unless $. == 2' a.txt; touch ${slow}`), complete(1)]
  model.on('go', [create('One'), create('Two')], first, shell(`touch b.txt ${free}`), complete(2))
  const { changes } = await run(host, 'go')
  expect(await changes.files('all')).toEqual(['a.txt +0 -1', 'b.txt +0 -0'])
  expect((await changes.read(1)).notes).toEqual([expect.stringContaining('late')])
})

test('under disableAllHooks a Terminal still gets checkpoints, from its records', async ({ host, sandbox, model }) => {
  sandbox.prepareTerminal()
  prepareRepository(sandbox)
  allowEverything(sandbox, { disableAllHooks: true })
  const held = gate()
  model.on('go', create('One'), begin(1), [held, setLine(2, 'one')], complete(1))
  const agent = await host.start('go', { kind: 'terminal' })
  const { ledger } = host.inner.tabs.get(agent.info().id).source.review.changes
  await expect.poll(() => ledger.spans.length).toBeGreaterThan(0)
  held.open()
  await expect.poll(agent.tasks).toEqual(['x One'])
  const changes = changesOf(agent)
  await changes.rested()
  expect(await changes.files(1)).toEqual(['a.txt +1 -1'])
})

test('checkpoints keep to their limits, and go with the tab', async ({ host, sandbox, model }) => {
  prepareRepository(sandbox)
  await host.ask({ type: 'change-settings', change: { checkpointFileMb: 1, checkpointTotalMb: 2 } })
  const random = (name, size) => shell(`head -c ${size} /dev/urandom > ${name}`)
  const work = [
    [begin(1), random('one', 900 * 1024), complete(1)],
    [begin(2), random('two', 900 * 1024), random('huge', 2048 * 1024)],
  ]
  model.on('go', [create('One'), create('Two')], ...work, complete(2))
  const { agent, changes } = await run(host, 'go')
  await expect.poll(() => changes.summary(1)).toMatchObject({ files: 0, isIncomplete: true })
  expect((await changes.read(2)).files.map(({ kind }) => kind)).toEqual(['too-large', 'binary'])
  await expect(changes.ask('undo', 2)).rejects.toThrow('Too large to have been kept: huge')
  const folder = join(sandbox.env.TASKDECK_HOME, 'changes', agent.info().id)
  await agent.ask('close')
  await expect.poll(() => existsSync(folder)).toBe(false)
})
