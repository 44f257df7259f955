import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeEach, expect } from 'vitest'
import { restart, test } from '../support/host.js'
import { needs } from '../support/needs.js'
import { processesIn } from '../support/processes.js'
import { CLAUDE, hasSaved } from '../support/sandbox.js'
import { call, gate, say } from '../support/scripted-model.js'
import { hasShared, RECORDINGS } from '../support/shared.js'
import { begin, complete, create, mail, teammate } from '../support/task-calls.js'
import { hasTmux, leadUnderTmux } from '../support/tmux.js'

beforeEach(({ sandbox }) => sandbox.prepareTerminal())

const states = (agent) => () => agent.info().team?.members.map(({ name, state }) => `${name} ${state}`)
const messages = (agent) => () => agent.info().team.messages.map(({ from, to, text }) => `${from} > ${to}: ${text}`)
const texts = (agent) => () => agent.entries('text').map(({ text }) => text)

/** Alice holds task 1 at the gate, and then wakes Bob. */
function scriptTeam(model, { before = [], send = mail, options } = {}) {
  const midway = gate()
  model.on(
    'form a team',
    ...before,
    create('Dig'),
    teammate('alice', 'ALICE go', options),
    teammate('bob', 'BOB wait', options),
    say('Up'),
  )
  model.on(
    'ALICE go',
    begin(1),
    [say('Alice digs'), call('Bash', { command: 'true' })],
    [midway, complete(1)],
    send('bob', 'Dug it'),
    say('Alice rests'),
  )
  model.on('BOB wait', say('Bob waits'))
  model.on('Dug it', say('Bob has heard'))
  return midway
}

async function followTeam(host, lead, midway) {
  await expect.poll(states(lead)).toEqual(['team-lead idle', 'alice working', 'bob idle'])
  await expect.poll(lead.tasks).toEqual(['> Dig'])
  await expect.poll(() => lead.lists().at(-1).tasks[0].claim?.subagent?.description).toBe('alice')
  const { agentId, callId } = await lead.goTo(1)
  const alice = host.agent(agentId)
  expect(alice.info()).toMatchObject({ name: 'alice', kind: 'watched', status: 'working' })
  expect(alice.entries('tool')[0].callId).toBe(callId)

  midway.open()
  await expect.poll(texts(alice)).toContain('Alice rests')
  await expect.poll(() => messages(lead)()[2]).toBe('alice > bob: Dug it')
  // Each teammate notes its first message as its process starts, and either may start first.
  expect(messages(lead)().toSpliced(2, 1).sort()).toEqual(['team-lead > alice: ALICE go', 'team-lead > bob: BOB wait'])
  const bob = host.agent((await lead.ask('go-to-member', { memberId: '@bob' })).agentId)
  await expect.poll(texts(bob)).toEqual(['Bob waits', 'Bob has heard'])
  await expect.poll(states(lead)).toEqual(['team-lead idle', 'alice idle', 'bob idle'])
  await lead.reaches('idle')
  expect(texts(lead)()).not.toContain('Alice digs')
}

test('the roster outlives /clear, the lead and a restart', async ({ host, model, sandbox }) => {
  const midway = scriptTeam(model)
  const lead = await host.start('form a team', { teams: true })
  await followTeam(host, lead, midway)
  const { sessionId } = lead.info()
  await lead.type('/clear')
  await expect.poll(() => lead.info().sessionId).not.toBe(sessionId)
  model.on('wake her', mail('alice', 'Still there?'))
  model.on('Still there?', say('Alice is still there'))
  await lead.type('wake her')
  await expect
    .poll(texts(host.agent(host.state.order[1])))
    .toEqual(expect.arrayContaining(['Alice digs', 'Alice is still there']))

  const again = await restart(sandbox, host)
  expect(readdirSync(join(sandbox.env.CLAUDE_CONFIG_DIR, 'teams'))).toEqual([])
  expect(again.agent.info().team.members).toMatchObject([
    { name: 'team-lead', state: 'ended' },
    { name: 'alice', role: 'general-purpose', job: 'Job of alice', model: expect.stringContaining('claude-') },
    { name: 'bob' },
  ])
  expect(texts(again.agents[1])()).toEqual(expect.arrayContaining(['Alice digs', 'Alice is still there']))
})

test('a team that has only its lead looks like a plain agent', async ({ host, model }) => {
  model.on('job', create('Dig'), begin(1))
  const lead = await host.start('job', { teams: true })
  await expect.poll(lead.tasks).toEqual(['> Dig'])
  expect(lead.info()).toMatchObject({ kind: 'terminal', link: { scope: 'team' } })
  expect(lead.info().team).toBeUndefined()
})

test('with two calls open, a wait for permission is put on neither', async ({ host, model, sandbox }) => {
  needs.posix()
  const later = gate()
  model.on('form a team', teammate('alice', 'ALICE go'), teammate('bob', 'BOB go'), say('Up'))
  model.on('BOB go', call('Bash', { command: 'sleep 600' }))
  model.on('ALICE go', [later, call('Bash', { command: 'touch asked' })])
  const lead = await host.start('form a team', { teams: true })
  const isSleeper = ({ command }) => /^sleep 600/.test(command)
  await expect.poll(() => processesIn(sandbox).some(isSleeper)).toBe(true)
  later.open()
  await expect.poll(() => lead.session().life.wait?.isRecorded).toBe(true)
  host.inner.feed.flush()
  expect([lead.info().waitingFor, lead.info().asker]).toEqual(['permission prompt', undefined])

  process.kill(processesIn(sandbox).find(isSleeper).pid)
  await expect.poll(() => lead.info().asker).toEqual({ name: 'alice', action: 'Bash touch asked' })
})

test('a team of 2.1.63 is followed, though each wake-up has a transcript of its own', async ({
  host,
  model,
  sandbox,
}) => {
  sandbox.env.TASKDECK_CLAUDE = CLAUDE['2.1.63']
  const midway = scriptTeam(model, {
    before: [call('TeamCreate', { team_name: 'crew' })],
    send: (recipient, content) => call('SendMessage', { type: 'message', recipient, content, summary: 'A message' }),
    options: { team_name: 'crew' },
  })
  await followTeam(host, await host.start('form a team', { teams: true }), midway)
})

test.skipIf(!hasTmux)('a team under tmux, started elsewhere, is followed', async ({ host, model, sandbox }) => {
  const midway = scriptTeam(model)
  const { tmux, sessionId } = leadUnderTmux(sandbox, 'form a team')
  await expect.poll(() => hasSaved(sandbox, 'ALICE go')).toBe(true)
  await followTeam(host, await host.open(sessionId), midway)

  // Under load, the CLI can fail to note that a teammate has stopped.
  const lead = host.agent(host.state.order[0])
  const config = join(sandbox.env.CLAUDE_CONFIG_DIR, 'teams', lead.info().team.name, 'config.json')
  // The CLI rewrites this file a moment after each turn, and may still do so over ours.
  await expect
    .poll(() => {
      const stale = JSON.parse(readFileSync(config, 'utf8'))
      Object.assign(stale.members[1], { isActive: true })
      writeFileSync(config, JSON.stringify(stale))
      return lead.session().team.knownTeam.members[1].isActive
    })
    .toBe(true)
  host.inner.feed.flush()
  expect(states(lead)()).toEqual(['team-lead idle', 'alice idle', 'bob idle'])

  // A teammate's own session leads to the same tab.
  const names = []
  for (const { id } of await host.ask({ type: 'list-sessions' })) names.push((await host.open(id)).info().name)
  expect([names.sort(), host.state.order.length]).toEqual([['alice', 'bob', 'project'], 3])

  tmux('send-keys', '-t', '%0', '/clear')
  await expect.poll(() => `${tmux('capture-pane', '-p', '-t', '%0')}`).toContain('/clear')
  tmux('send-keys', '-t', '%0', 'Enter')
  const alice = host.agent(host.state.order[1])
  await expect.poll(() => alice.info().sessionId !== sessionId && !alice.info().isLoading).toBe(true)
  // The new session's transcript is written a moment after its session file.
  await expect.poll(() => texts(alice)().filter((text) => text === 'Alice digs')).toHaveLength(1)
})

test.skipIf(!hasShared).for([
  ['team-in-process', ['team-lead ended', 'alice ended', 'bob left']],
  ['team-tmux', ['team-lead ended', 'alice ended', 'bob left']],
  ['v2-1-63-team-print', ['team-lead ended', 'alice ended']],
  ['v2-1-63-team-interactive', ['team-lead ended', 'alice ended']],
])('the recorded %s has its roster and its messages', async ([name, members], { host, sandbox }) => {
  cpSync(join(RECORDINGS, name, 'claude'), sandbox.env.CLAUDE_CONFIG_DIR, { recursive: true })
  const lead = await host.open('11111111-0000-4000-8000-000000000001')
  await expect.poll(states(lead)).toEqual(members)
  expect(messages(lead)().filter((line) => line.startsWith('alice'))).toEqual([
    'alice > team-lead: The research is complete.',
  ])
})
