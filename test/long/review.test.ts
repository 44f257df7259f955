// Marks, comments, commits and undos, with the real Claude Code and real git.
import { chmodSync, existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { changesOf, contentOf, numbered, prepareRepository, settingLine, shell } from '../support/changes.js'
import { restart, test } from '../support/host.js'
import { CLAUDE } from '../support/sandbox.js'
import { call, gate } from '../support/scripted-model.js'
import { begin, complete, create, todos } from '../support/task-calls.js'

const withLines = (lines) => numbered(30).replace(/line (\d+)/g, (line, number) => lines[number] ?? line)

/** An agent that has done a task for each command. */
async function agentAfter({ host, sandbox }, commands, options) {
  sandbox.prepareTerminal()
  prepareRepository(sandbox)
  const titles = ['One', 'Two', 'Three'].slice(0, commands.length)
  const work = commands.flatMap((command, index) => [begin(index + 1), shell(command), complete(index + 1)])
  sandbox.model.on('go', titles.map((title) => create(title)).concat(create('Later')), work)
  const agent = await host.start('go', options)
  await expect.poll(() => agent.entries('text').length).toBe(1)
  const changes = changesOf(agent)
  await changes.rested()
  return { agent, changes }
}

const log = (sandbox) => sandbox.git('log', '--format=%s').trim().split('\n')

test('a mark comes off at a later change, which then shows alone', async ({ host, sandbox, model }) => {
  const { agent, changes } = await agentAfter({ host, sandbox }, [settingLine(2, 'one')])
  const [seen] = (await changes.read(1)).files
  await changes.ask('mark-reviewed', 1, { fileIds: [seen.id], isReviewed: true })
  expect([changes.summary(1).isReviewed, changes.info().awaiting]).toEqual([true, 0])

  model.on('again', [begin(1), shell(settingLine(20, 'more')), complete(1)])
  await agent.turn('again')
  await changes.rested()
  await changes.ask('mark-reviewed', 1, { fileIds: [seen.id], isReviewed: true })
  const [file] = (await changes.read(1)).files
  expect([file.mark, file.added, changes.info().awaiting]).toEqual(['changed', 2, 1])
  const hunks = await changes.ask('read-hunks', 1, { fileId: file.id, isSinceMark: true })
  expect(hunks.flatMap(({ lines }) => lines.filter((line) => line[0] !== ' '))).toEqual(['-line 20', '+more'])
})

test('comments outlast a restart, and go once, as one message', async ({ host, sandbox, model }) => {
  const first = await agentAfter({ host, sandbox }, [settingLine(2, 'one')])
  const place = { scope: first.changes.scopeOf(1), path: 'a.txt', side: 'new' }
  const comments = [
    { ...place, id: 'a', from: 2, to: 3, quoted: ['+one', ' ``` @mine.txt'], text: 'Why this?' },
    { ...place, id: 'b', side: 'old', from: 2, to: 2, quoted: ['-line 2'], text: 'Keep it.' },
  ]
  for (const comment of comments) await first.agent.ask('save-comment', { comment })
  const { agent } = await restart(sandbox, host)
  expect(agent.info().review.comments).toEqual(comments)
  await Promise.all([agent.ask('send-comments'), agent.ask('send-comments')])
  await expect.poll(() => model.saw('Keep it.')).toBe(true)
  expect(agent.entries('prompt').slice(1)).toMatchObject([
    {
      text: expect.stringMatching(
        /1\. a.txt, lines 2-3 \(task #1 "One"\)\n````diff\n\+one\n[^]*2\. a.txt, removed line 2/,
      ),
    },
  ])
  expect([agent.info().review.comments, model.saw('1\tmine')]).toEqual([[], false])
})

test("a commit holds its task alone, and leaves the user's work as it was", async ({ host, sandbox }) => {
  const { changes } = await agentAfter({ host, sandbox }, [
    settingLine(2, 'one'),
    settingLine(20, 'two'),
    settingLine(2, 'three'),
  ])
  sandbox.write('project/mine.txt', 'staged\n')
  sandbox.git('add', 'mine.txt')
  sandbox.write('project/a.txt', withLines({ 2: 'three', 10: 'the user', 20: 'two' }))
  await expect(changes.ask('commit', 3)).rejects.toThrow('Task #3 "Three" cannot be committed before task #1 "One"')

  const preview = await changes.ask('preview-commit', 2)
  expect(preview.parts).toMatchObject([{ subject: 'Two', files: [{ path: 'a.txt', added: 1 }] }])
  await changes.ask('commit', 2, { previewId: preview.id, messages: { [changes.scopeOf(2)]: 'My words' } })
  expect(sandbox.git('show', 'HEAD:a.txt')).toBe(withLines({ 20: 'two' }))
  expect(changes.summary(2).commit).toEqual({ id: sandbox.git('rev-parse', 'HEAD').trim(), isOurs: true })
  await expect(changes.ask('commit', 1, { previewId: preview.id })).rejects.toThrow('since the preview')

  await changes.ask('commit')
  expect(log(sandbox)).toEqual(['Three', 'One', 'My words', 'Start'])
  expect(sandbox.git('status', '--short')).toBe(' M a.txt\nM  mine.txt\n')
  expect(contentOf(sandbox, 'a.txt')).toBe(withLines({ 2: 'three', 10: 'the user', 20: 'two' }))
  expect(changes.info().awaiting).toBe(0)
  await expect(changes.ask('commit')).rejects.toThrow('No completed task has changes')
})

test('a failed hook, a staged version and a merge each refuse, and change nothing', async ({ host, sandbox }) => {
  const { changes } = await agentAfter({ host, sandbox }, [settingLine(2, 'one')])
  sandbox.write('project/.git/hooks/pre-commit', '#!/bin/sh\necho "lint is unhappy"; exit 1\n')
  chmodSync(join(sandbox.project, '.git/hooks/pre-commit'), 0o755)
  await expect(changes.ask('commit', 1)).rejects.toThrow('lint is unhappy')
  sandbox.write('project/a.txt', withLines({ 2: 'one', 9: 'staged' }))
  sandbox.git('add', 'a.txt')
  for (const act of ['commit', 'undo'])
    await expect(changes.ask(act, 1)).rejects.toThrow('staged another version of a.txt')
  sandbox.write('project/.git/MERGE_HEAD', sandbox.git('rev-parse', 'HEAD'))
  for (const act of ['commit', 'undo']) await expect(changes.ask(act, 1)).rejects.toThrow('during a merge')
  expect([log(sandbox), contentOf(sandbox, 'a.txt')]).toEqual([['Start'], withLines({ 2: 'one', 9: 'staged' })])
  expect(changes.summary(1).commit).toBeUndefined()
})

test.for(['conversation', 'terminal'])(
  'an undo keeps later work, is told to the agent, and can be undone: %s',
  async (kind, { host, sandbox, model }) => {
    const commands = [`${settingLine(2, 'one')}; mv mine.txt moved.txt`, settingLine(20, 'two')]
    const { agent, changes } = await agentAfter({ host, sandbox }, commands, { kind })
    const preview = await changes.ask('preview-undo', 1)
    expect(preview.notes).toEqual(['Task #1 "One" goes back to pending.'])
    await changes.ask('undo', 1, { previewId: preview.id })
    expect([contentOf(sandbox, 'a.txt'), sandbox.git('status', '--short')]).toEqual([
      withLines({ 20: 'two' }),
      ' M a.txt\n',
    ])
    expect([agent.tasks(), await changes.files('all')]).toEqual([['- One', 'x Two', '- Later'], ['a.txt +1 -1']])
    await expect(changes.ask('undo', 1)).rejects.toThrow('undone already')

    await agent.ask('send-and-wait', { text: 'what now' })
    await expect.poll(() => model.saw('The user has undone task #1 "One"')).toBe(true)
    await changes.rested()
    expect([changes.info().untold, await changes.files('turn')]).toEqual([0, []])

    await changes.ask('undo', changes.summary(1).undoneIn)
    expect([contentOf(sandbox, 'a.txt'), agent.tasks()[0]]).toEqual([withLines({ 2: 'one', 20: 'two' }), 'x One'])
    expect(changes.info()).toMatchObject({ undos: [], untold: 1 })

    await changes.ask('undo', 1, { path: 'moved.txt' })
    expect([sandbox.git('status', '--short'), agent.tasks()[0]]).toEqual([' M a.txt\n', 'x One'])
    expect(await changes.files(1)).toEqual(['a.txt +1 -1'])
  },
)

test('a conflict changes nothing, and names the file and the later task', async ({ host, sandbox }) => {
  const { changes } = await agentAfter({ host, sandbox }, [
    `${settingLine(2, 'one')}; touch new.txt`,
    settingLine(2, 'two'),
  ])
  await expect(changes.ask('undo', 1)).rejects.toThrow(/a\.txt .* by task #2 "Two"/)
  expect([contentOf(sandbox, 'a.txt'), existsSync(join(sandbox.project, 'new.txt'))]).toEqual([
    withLines({ 2: 'two' }),
    true,
  ])
})

test.for(['current', '2.0.76'])(
  'a TodoWrite task keeps its status, and the agent is told: %s',
  async (version, { host, sandbox, model }) => {
    sandbox.env.TASKDECK_CLAUDE = CLAUDE[version]
    prepareRepository(sandbox)
    model.on('go', todos('> One', '- Two'), shell(settingLine(2, 'one')), todos('x One', '- Two'))
    const agent = await host.start('go', { taskTools: 'todos' })
    const changes = changesOf(agent)
    await changes.rested()
    expect((await changes.ask('undo', 1)).notes).toEqual([expect.stringContaining('keeps its status')])
    await agent.turn('what now')
    expect([contentOf(sandbox, 'a.txt'), model.saw('The user has undone task "One"')]).toEqual([numbered(30), true])
  },
)

test('an act waits while the agent writes, and goes ahead while it waits for an answer', async ({
  host,
  sandbox,
  model,
}) => {
  const { agent, changes } = await agentAfter({ host, sandbox }, [settingLine(2, 'one')])
  const held = gate()
  const question = {
    question: 'Which?',
    header: 'Way',
    multiSelect: false,
    options: ['A', 'B'].map((label) => ({ label, description: label })),
  }
  model.on(
    'more',
    [begin(2), shell(settingLine(20, 'two'))],
    [held, call('AskUserQuestion', { questions: [question] })],
    [shell('touch c.txt'), complete(2)],
  )
  await agent.ask('send', { text: 'more' })
  await held.reached
  await expect(changes.ask('preview-undo', 1)).rejects.toThrow('at work')
  const undone = changes.ask('undo', 1)
  await agent.settled()
  expect(contentOf(sandbox, 'a.txt')).toBe(withLines({ 2: 'one', 20: 'two' }))
  held.open()
  await undone
  await agent.answer({ type: 'answers', answers: [['A']] })
  await expect.poll(() => agent.tasks()[1]).toBe('x Later')
  await changes.rested()
  expect([contentOf(sandbox, 'a.txt'), await changes.files(2)]).toEqual([
    withLines({ 20: 'two' }),
    ['a.txt +1 -1', 'c.txt +0 -0'],
  ])
})
