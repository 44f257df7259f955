import { appendFileSync, closeSync, openSync, readdirSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { fixture, fixturePath } from '../support/fixtures.js'
import { restart, test } from '../support/host.js'
import { needs } from '../support/needs.js'
import { hasStubbornChild, processesIn, STUBBORN_CHILD } from '../support/processes.js'
import { init, jsonLines, made, tool, wrote } from '../support/streams.js'
import { create, todoItems } from '../support/task-calls.js'

const JUICE = ['x Wash the apples', '> Press the juice', '- Fill the bottles']

async function opened(host, request) {
  await host.ask(request)
  return host.agent(host.state.selectedId)
}
const run = (host, { project }, line) => opened(host, { type: 'start-command', folder: project, command: line })
const values = (...lines) => `${JSON.stringify({ todos: todoItems(...lines) })}\n`

test('a command has its output, its list and its exit status, and its list outlives a restart', async ({
  host,
  sandbox,
}) => {
  needs.posix()
  const agent = await run(
    host,
    sandbox,
    `echo hello; cat '${fixturePath('formats/opencode.jsonl')}'; printf oops >&2; exit 3`,
  )
  await agent.reaches('failed')
  expect(agent.info().command.exit).toBe('exited with status 3')
  expect(agent.entries('plain')).toMatchObject([
    { text: 'hello', isError: false },
    { text: 'oops', isError: true },
  ])
  expect([agent.tasks(), agent.lists()[0].working]).toEqual([JUICE, false])

  const { agent: again } = await restart(sandbox, host)
  expect([again.tasks(), again.info().isConnected]).toEqual([JUICE, false])
  await again.ask('resume')
  await again.reaches('failed')
  expect([again.tasks(), again.earlier()]).toEqual([JUICE, [JUICE]])
})

test('stopping a command ends all that it started', async ({ host, sandbox }) => {
  needs.linux()
  const agent = await run(host, sandbox, `${STUBBORN_CHILD} sleep 600`)
  await expect.poll(() => hasStubbornChild(sandbox)).toBe(true)
  await agent.ask('interrupt')
  expect(agent.info()).toMatchObject({ status: 'ended', command: { exit: 'was stopped' } })
  await expect.poll(() => processesIn(sandbox)).toEqual([])
})

test('a program that does not exist is named', async ({ host, sandbox }) => {
  await host.ask({ type: 'start-command', folder: sandbox.project, command: ['no-such-program', '--flag'] })
  await expect
    .poll(() => host.state.agents[host.state.selectedId]?.info.problem?.cause)
    .toBe('no-such-program cannot be run: there is no such program.')
})

test('a flood of plain output is bounded, and the list after it is read', async ({ host, sandbox }) => {
  needs.posix()
  const agent = await run(
    host,
    sandbox,
    `seq -f 'line %.0f of a flood' 1 300000; cat '${fixturePath('formats/acp-v1.jsonl')}'`,
  )
  await agent.reaches('ended')
  expect(agent.tasks()).toEqual(JUICE)
  expect(JSON.stringify(agent.entries('plain')).length).toBeLessThan(5_000_000)
  expect(agent.entries('plain').at(-1).text).toMatch(/\nline 300000 of a flood$/)
})

test('a log is followed as it grows, is truncated, rewritten or replaced', async ({ host, sandbox }) => {
  const path = join(sandbox.home, 'run.log')
  sandbox.write('run.log', '')
  const agent = await opened(host, { type: 'open-log', path })
  const line = values('> Grown')
  appendFileSync(path, line + line.slice(0, 20))
  await expect.poll(agent.tasks).toEqual(['> Grown'])
  appendFileSync(path, line.slice(20).replace('in_progress', 'completed'))
  await expect.poll(agent.tasks).toEqual(['x Grown'])
  expect(agent.entries('notice')).toEqual([])

  for (const title of ['Short', 'Equal', 'Longer than what was there']) {
    sandbox.write('run.log', values(`- ${title}`))
    await expect.poll(agent.lists).toMatchObject([{ tasks: [{ content: title }] }])
  }
  sandbox.write('next.log', `${fixture('formats/gemini-session.json')}`)
  renameSync(join(sandbox.home, 'next.log'), path)
  await expect.poll(agent.tasks).toEqual(JUICE)
  const again = await restart(sandbox, host)
  expect(again.agent.tasks()).toEqual(JUICE)
})

test('a log that stops in mid-task looks active only while something has it open', async ({ host, sandbox }) => {
  needs.linux()
  for (const name of ['dead.log', 'live.log']) sandbox.write(name, jsonLines(init(), wrote('> A'), tool('Bash', {})[0]))
  const writer = openSync(join(sandbox.home, 'live.log'), 'a')
  for (const [name, status] of [
    ['dead.log', 'ended'],
    ['live.log', 'working'],
  ]) {
    const agent = await opened(host, { type: 'open-log', path: join(sandbox.home, name) })
    await expect
      .poll(() => [agent.tasks(), agent.info().status, agent.lists()[0]?.working])
      .toEqual([['> A'], status, status === 'working'])
  }
  closeSync(writer)
})

test("a progress file in an agent's folder is followed, and one of another shape is said to be so", async ({
  host,
  sandbox,
}) => {
  const agent = await host.start()
  const phase = () => agent.info().phase
  sandbox.write('project/.claude/progress.json', `${fixture('progress.json')}`)
  await expect.poll(phase).toMatchObject({ name: 'Phase 2: Pressing', completed: 2, total: 5 })
  expect(agent.lists()).toEqual([])
  sandbox.write(
    'project/.claude/progress.json',
    `${fixture('progress.json')}`.replace('5,', 'null').replace('90', '90,'),
  )
  await expect.poll(phase).toEqual({ trouble: 'line 11: not valid JSON (a missing comma)' })
  sandbox.write(
    'project/.claude/progress.json',
    `${fixture('progress.json')}`.replace('5,', 'null,').replace('90', '90,'),
  )
  await expect.poll(phase).toMatchObject({
    completed: 2,
    isTotalUnknown: true,
    warnings: ['line 12: not valid JSON (a trailing comma), read anyway'],
  })
  sandbox.write('project/.claude/progress.json', { steps: ['one'] })
  await expect.poll(phase).toEqual({ trouble: 'it is not a known format' })
  rmSync(join(sandbox.project, '.claude'), { recursive: true })
  await expect.poll(phase).toBeUndefined()
})

test("a list or team name that is a path stays in Claude's folder", async ({ host, sandbox, model }) => {
  sandbox.write('secret/1.json', { id: '1', subject: 'Secret', status: 'pending' })
  sandbox.write('secret/config.json', { members: [{ name: 'spy' }, { name: 'mole' }] })
  const records = [{ type: 'user', message: { content: 'Hello' } }, ...made(1, 'Own')]
  const teamed = records.map((record) => ({
    ...record,
    sessionId: 'abc',
    teamName: '../../secret',
    agentName: '../ann',
  }))
  sandbox.write('claude-config/projects/p/abc.jsonl', jsonLines(teamed))
  const watched = await host.open('abc')
  expect([watched.info().link.key, JSON.stringify(host.state)]).toEqual([
    '------secret',
    expect.not.stringMatching(/Secret|spy/),
  ])

  model.on('job', create('Mine'))
  await expect.poll((await host.start('job', { listName: '../../secret' })).tasks).toEqual(['- Mine'])
  expect(readdirSync(join(sandbox.home, 'secret'))).toEqual(['1.json', 'config.json'])
})
