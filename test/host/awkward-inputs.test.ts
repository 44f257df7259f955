// The inputs that are folders, or that need a tab. `test/core/recordings.test.ts` has the lists of the plain logs.
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect } from 'vitest'
import { titleOf } from '../../src/core/tasks/model.ts'
import { standingsOf } from '../../src/core/tasks/standing.ts'
import { taskdeck } from '../support/command.js'
import { test } from '../support/host.js'
import { withSlashes } from '../support/paths.js'
import { copyAsOld, filesIn } from '../support/recordings.js'
import { AWKWARD_INPUTS, describeList } from '../support/shared.js'
import { writeSession, typed } from '../support/transcripts.js'

const printed = (args, options) => JSON.parse(taskdeck(['tasks', ...args, '--json'], options).stdout)
const input = (name) => join(AWKWARD_INPUTS, name)

async function openLog(host, sandbox, name) {
  await host.ask({ type: 'open-log', path: copyAsOld(input(name), join(sandbox.home, name)) })
  const agent = host.agent(host.state.selectedId)
  await agent.reaches('ended')
  await expect.poll(() => agent.info().isLoading).toBeFalsy()
  return agent
}

async function openHome(host, sandbox, name) {
  copyAsOld(input(`${name}/claude-home`), sandbox.env.CLAUDE_CONFIG_DIR)
  const [session] = await host.ask({ type: 'list-sessions' })
  return { session, agent: await host.open(session.id) }
}

describe.skipIf(!existsSync(AWKWARD_INPUTS))('awkward inputs', () => {
  test('rewound-branch', async ({ host, sandbox }) => {
    const agent = await openLog(host, sandbox, 'rewound-branch.jsonl')
    expect([agent.tasks(), agent.earlier()]).toEqual([
      ['x Measure the bed', '> Choose the crops', '- Sow the seeds'],
      [],
    ])
    const abandoned = agent.entries().filter(({ abandonedWith }) => abandonedWith !== undefined)
    expect(abandoned.map(({ text, name }) => text ?? name)).toEqual([
      'Make it a pond instead',
      'TodoWrite',
      'The pond is dug.',
    ])
    expect(printed([input('rewound-branch.jsonl')]).lists.map(describeList)).toEqual([
      'main: Measure the bed done; Choose the crops active; Sow the seeds',
    ])
  })

  test('workflow-subagents', async ({ host, sandbox }) => {
    const { agent, session } = await openHome(host, sandbox, 'workflow-subagents')
    expect(agent.tasks()).toEqual(['x Test the north bed', '- Write the soil report'])
    expect(agent.entries('tool').filter(({ state }) => state !== 'done')).toEqual([])
    expect(printed(['--session', session.id], sandbox).lists.map(describeList)).toEqual([
      'main: 1 Test the north bed done; 2 Write the soil report',
    ])
    const worker = host.agent((await agent.goTo(1)).agentId)
    expect(worker.entries().map(({ text, target }) => text ?? target)).toEqual([
      'Test the north bed',
      '#1 in_progress',
      'cat north-ph.txt',
      '#1 completed',
      'The north bed has pH 6.4.',
    ])
  })

  test('skill-launched-session', async ({ host, sandbox }) => {
    const { session } = await openHome(host, sandbox, 'skill-launched-session')
    expect(session.title).toBe('/plant-hedge hornbeam along the lane')
    expect(await host.ask({ type: 'summarise-session', sessionId: session.id })).toMatchObject({
      completed: 1,
      total: 2,
    })
  })

  test('ide-tags-in-title', async ({ host, sandbox }) => {
    const { agent, session } = await openHome(host, sandbox, 'ide-tags-in-title')
    expect([session.title, agent.entries('prompt')[0].text]).toEqual(Array(2).fill('Shorten the sprinkler timetable'))
  })

  test('colliding-project-folders', ({ sandbox }) => {
    const from = input('colliding-project-folders/claude-home/projects/-home-dev---')
    const project = sandbox.makeFolder(`claude-config/projects/${sandbox.home.replace(/[^a-zA-Z0-9]/g, '-')}---`)
    for (const name of filesIn(from, /jsonl$/))
      writeFileSync(
        join(project, name),
        readFileSync(join(from, name), 'utf8').replaceAll('/home/dev', withSlashes(sandbox.home)),
      )
    const listsIn = (name) => printed([], { cwd: sandbox.makeFolder(name), env: sandbox.env }).lists.map(describeList)
    expect(['장미', '연못'].flatMap(listsIn)).toEqual([
      'main: Feed the roses active; Tie the canes',
      'main: Net the leaves active; Rinse the pump',
    ])
  })

  test('script-written-task-files', async ({ host, sandbox }) => {
    const sessionId = writeSession(sandbox, [typed('Go')])
    const folder = copyAsOld(
      input('script-written-task-files/tasks'),
      sandbox.makeFolder(`claude-config/tasks/${sessionId}`),
    )
    expect(printed([folder])).toMatchObject({ lists: [{ progress: { completed: 1, total: 3 } }], warnings: [] })
    expect(taskdeck(['tasks', folder]).stdout).toContain('#10 [^#2] Label the rows')
    const agent = await host.open(sessionId)
    expect(agent.lists()[0].tasks.map(titleOf)).toEqual([
      'Order the bulbs',
      'Plant the tulips',
      '#10 [^#2] Label the rows',
    ])
  })

  test('cleared-task-folder', () => {
    const [emptied, restarted] = ['emptied', 'restarted'].map((name) => {
      const [folder] = filesIn(input('cleared-task-folder'), new RegExp(`${name}$`))
      return printed([input(`cleared-task-folder/${folder}`)])
    })
    expect([emptied.lists.flatMap(({ tasks }) => tasks), emptied.warnings]).toEqual([[], []])
    expect(restarted.lists[0].tasks).toMatchObject([
      { id: '9', status: 'in_progress', blocked: false },
      { id: '10', status: 'pending', blocked: true, blockedBy: ['9'] },
    ])
  })

  test('stopped-mid-task', async ({ host, sandbox }) => {
    const agent = await openLog(host, sandbox, 'stopped-mid-task.jsonl')
    expect(standingsOf(agent.lists()[0]).map(({ state }) => state)).toEqual(['completed', 'stalled', 'pending'])
  })

  test.for([
    ['torn-lines.jsonl', expect.arrayContaining([expect.stringContaining('skipped')])],
    ['unicode-line-separators.jsonl', []],
  ])('the warnings of %s', ([name, warnings]) => {
    expect(printed([input(name)]).warnings).toEqual(warnings)
  })
})
