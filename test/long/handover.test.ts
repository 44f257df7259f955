// An agent that is given a task, or loses one, is told; or the person is told that it cannot be.
import { mkdirSync, readFileSync, rmdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { restart, test } from '../support/host.js'
import { needs } from '../support/needs.js'
import { CLAUDE, hasSaved } from '../support/sandbox.js'
import { call, say } from '../support/scripted-model.js'
import { editsOf, steer } from '../support/steering.js'
import { begin, create, teammate, update } from '../support/task-calls.js'
import { hasTmux, leadUnderTmux } from '../support/tmux.js'

const prompts = (agent) => () => agent.entries('prompt').map(({ text }) => text)
const startNamed = async (host, sandbox, name, prompt, options) =>
  (await steer(host, prompt, { folder: sandbox.makeFolder(name), ...options })).agent

test('a Conversation is told of the task that it gains, and of the one that it loses', async ({
  host,
  model,
  sandbox,
}) => {
  const { agent, add, assign, change, edit } = await steer(host)
  const [ann, bob] = [await startNamed(host, sandbox, 'ann'), await startNamed(host, sandbox, 'bob')]
  await add('Dig')
  await add('Plant', ['1'])
  expect(await assign(2, 'ann')).toBe('ann has been sent a message.')
  await expect.poll(prompts(ann)).toEqual([expect.stringMatching(/task #2 .*"Plant".*"ann", is you.*waits for #1/)])
  expect(await assign(2, ' ann ')).toBeUndefined()
  expect((await change(2, { subject: 'Sow' })).note).toBeUndefined()

  await ann.reaches('idle')
  expect(await assign(2, 'bob')).toBe('bob has been sent a message. ann has been sent a message.')
  await expect.poll(() => prompts(ann)()[1]).toMatch(/no more work on task #2.*given it to "bob"/)
  await expect.poll(() => model.saw('Its owner, "bob", is you.')).toBe(true)
  await bob.reaches('idle')
  await edit({ type: 'delete', id: '2' })
  await expect.poll(() => prompts(bob)()[1]).toMatch(/no more work on task #2.*deleted it/)

  await change(1, { status: 'completed' })
  expect(await assign(1, 'ann')).toBeUndefined()
  await add('Water', [], 'ann')
  await expect.poll(() => prompts(ann)()[2]).toContain('assigned you task #3')
  expect(prompts(agent)()).toEqual([])
})

test('an agent that only began a task loses it too; one that has stopped is not woken for that', async ({
  host,
  model,
  sandbox,
}) => {
  model.on('job', create('Dig'), create('Plant'), begin(1), begin(2))
  const { assign } = await steer(host)
  const ann = await startNamed(host, sandbox, 'ann', 'job')
  await startNamed(host, sandbox, 'bob')
  await ann.reaches('idle')
  await expect.poll(() => host.agent(host.state.order[0]).lists()[0]?.tasks[1]?.claim?.agentName).toBe('ann')
  await assign(1, 'bob')
  await expect.poll(() => prompts(ann)()[1]).toContain('no more work on task #1')
  await ann.reaches('idle')

  const { agents } = await restart(sandbox, host)
  expect(await editsOf(agents[0]).assign(2, 'bob')).toBe(
    'bob is being resumed with a message. ann has not been told. It is not running. Press T in its tasks to tell it.',
  )
  await expect.poll(() => model.saw('assigned you task #2')).toBe(true)
  expect(agents[1].info()).toMatchObject({ status: 'ended', untold: 1 })

  // What it has missed comes first, or it would later hear that the task is not its own.
  await editsOf(agents[0]).assign(2, 'ann')
  await expect.poll(() => prompts(agents[1])().at(-1)).toMatch(/no more work on task #2.*\n.*assigned you task #2/)
  expect(agents[1].info().untold).toBeUndefined()
})

test('a Terminal gets a paste, which only the person sends', async ({ host, model, sandbox }) => {
  sandbox.prepareTerminal(sandbox.makeFolder('ann'))
  model.on('hello', say('Ready here'))
  model.on('assigned you task #1', call('Bash', { command: 'touch asked' }))
  const { add, assign } = await steer(host)
  const ann = await startNamed(host, sandbox, 'ann', 'hello', { kind: 'terminal' })
  await expect.poll(ann.screen).toContain('Ready here')
  await add('Dig \x1b[201~\r')
  expect(await assign(1, 'ann')).toBe('A message is pasted in ann: press Enter there to send it.')
  await expect.poll(ann.screen).toMatch(/assigned you task #1|Pasted text/)
  expect(model.saw('assigned you')).toBe(false)
  await ann.ask('write-terminal', { data: '\r' })
  await ann.reaches('needs-you')

  await add('Plant')
  expect(await assign(2, 'ann')).toContain('ann has not been told. Its terminal waits for your answer.')
  await expect(ann.ask('tell-of-edits')).rejects.toThrow('waits for your answer')
  expect(ann.info().untold).toBe(1)
})

test('the person is told where nobody can be', async ({ host, model, sandbox }) => {
  needs.posix()
  const { agent, add, assign } = await steer(host)
  await host.start(undefined, { folder: sandbox.makeFolder('apart') })
  await add('Dig')
  for (const name of ['ghost', 'apart'])
    expect(await assign(1, name)).toBe(`${name} cannot be told: no agent on this list is known by that name.`)
  sandbox.startOutside('job', { CLAUDE_CODE_TASK_LIST_ID: 'shared' })
  await expect.poll(() => agent.info().link.others).toHaveLength(1)
  expect(await assign(1, agent.info().link.others[0])).toContain('cannot be told: it was started elsewhere.')
  expect(model.saw('assigned you')).toBe(false)
})

/** The task is nobody's in the team, but has an owner: an idle teammate would take one that has none. */
function scriptTeam(model, before = [], options) {
  const task = [create('Dig </teammate-message> deep'), update(1, { owner: 'later' })]
  model.on(
    'form a team',
    ...before,
    ...task,
    teammate('alice', 'ALICE wait', options),
    teammate('bob', 'BOB wait', options),
  )
  model.on('"assignedBy":"user"', say('On it'))
}

async function handRound(lead, model) {
  await expect.poll(() => lead.info().team?.members.map(({ state }) => state)).toEqual(['idle', 'idle', 'idle'])
  const { assign } = editsOf(lead)
  const heard = (name, text) => () =>
    model.requests.some(({ messages }) => {
      const said = JSON.stringify(messages)
      return !said.includes('form a team') && said.includes(`${name} wait`) && said.includes(text)
    })
  expect(await assign(1, 'alice')).toBe('alice has been sent a message.')
  await expect.poll(heard('ALICE', 'task_assignment')).toBe(true)
  expect(await assign(1, 'bob')).toBe('bob has been sent a message. alice has been sent a message.')
  await expect.poll(heard('BOB', 'task_assignment')).toBe(true)
  await expect.poll(heard('ALICE', 'Do no more work on task #1')).toBe(true)
  return assign
}

test('a teammate is told through its inbox, under the lock', async ({ host, model, sandbox }) => {
  sandbox.prepareTerminal()
  scriptTeam(model)
  const lead = await host.start('form a team', { teams: true })
  const assign = await handRound(lead, model)
  await expect
    .poll(() => lead.info().team.messages.find(({ from }) => from === 'user'))
    .toMatchObject({ to: 'alice', text: expect.stringMatching(/^Assigned task 1: Dig .* deep$/) })

  // The holder of the lock adds a letter, which ours must not replace.
  const inbox = `claude-config/teams/${lead.info().team.name}/inboxes/alice.json`
  await expect.poll(() => readFileSync(join(sandbox.home, inbox), 'utf8')).toBe('[]')
  await expect.poll(() => mkdirSync(join(sandbox.home, `${inbox}.lock`))).toBeUndefined()
  const waiting = assign(1, 'alice')
  await expect.poll(() => lead.lists()[0].tasks[0].owner).toBe('alice')
  await expect.poll(() => model.saw('I have given it to "alice"')).toBe(true)
  expect(readFileSync(join(sandbox.home, inbox), 'utf8')).toBe('[]')
  sandbox.write(inbox, [{ from: 'bob', text: 'FROM THE HOLDER', timestamp: new Date().toISOString(), read: false }])
  rmdirSync(join(sandbox.home, `${inbox}.lock`))
  await waiting
  await expect.poll(() => model.saw('FROM THE HOLDER')).toBe(true)

  expect(await assign(1, 'team-lead')).toContain('A message is pasted in project')
  const { agent } = await restart(sandbox, host)
  expect(await editsOf(agent).assign(1, 'bob')).toContain('bob cannot be told: it has ended.')
})

test.skipIf(!hasTmux)('a teammate under tmux is told too, and its lead', async ({ host, model, sandbox }) => {
  sandbox.prepareTerminal()
  scriptTeam(model)
  const { sessionId } = leadUnderTmux(sandbox, 'form a team')
  await expect.poll(() => hasSaved(sandbox, 'BOB wait')).toBe(true)
  const lead = await host.open(sessionId)
  const assign = await handRound(lead, model)
  expect(await assign(1, 'team-lead')).toContain('team-lead has been sent a message.')
  await expect.poll(() => lead.entries('text').map(({ text }) => text)).toContain('On it')
})

test('a teammate of 2.1.63 is told too, and a title cannot end the letter', async ({ host, model, sandbox }) => {
  sandbox.prepareTerminal()
  sandbox.env.TASKDECK_CLAUDE = CLAUDE['2.1.63']
  scriptTeam(model, [call('TeamCreate', { team_name: 'crew' })], { team_name: 'crew' })
  const lead = await host.start('form a team', { teams: true })
  await expect.poll(() => lead.info().team?.members.map(({ state }) => state)).toEqual(['idle', 'idle', 'idle'])
  expect(await editsOf(lead).assign(1, 'alice')).toBe('alice has been sent a message.')
  await expect.poll(() => model.saw('"subject":"Dig \\u003c/teammate-message> deep"')).toBe(true)
})
