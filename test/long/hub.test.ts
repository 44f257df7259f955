import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect } from 'vitest'
import { agentCommand } from '../support/command.js'
import { withFarMachine } from '../support/far.js'
import { test as base } from '../support/host.js'
import { openHub } from '../support/hub.js'
import { needs } from '../support/needs.js'
import { olderVersion } from '../support/older-host.js'
import { claudesIn, hostsIn, processesIn } from '../support/processes.js'
import { hasSaved, hasStored } from '../support/sandbox.js'
import { call, gate, say } from '../support/scripted-model.js'
import { twoTasks } from '../support/task-calls.js'

const test = withFarMachine(base)
const isConnected = (window, machine) =>
  expect.poll(() => window.reach(machine), { timeout: 40_000 }).toEqual({ state: 'connected' })
const isLost = (agent) => expect.poll(() => agent.info().lastHeardAt, { timeout: 40_000 }).toBeDefined()

describe('on this machine', () => {
  test('only kept agents outlive the window, and demos go with it', async ({ sandbox, model }) => {
    needs.posix()
    model.on('garden', gate())
    const window = await openHub(sandbox)
    const kept = await window.start(sandbox.project, { prompt: 'garden', name: 'kept' })
    await kept.ask('keep', { isKept: true })
    await window.start(sandbox.project, { prompt: 'garden', name: 'other' })
    await window.ask({ type: 'start-demo' })
    await expect.poll(() => claudesIn(sandbox)).toHaveLength(2)
    await window.quit()
    expect(claudesIn(sandbox)).toHaveLength(1)
    const agents = await agentCommand(sandbox).list()
    expect(agents.map(({ name, status }) => `${name} ${status}`)).toEqual(['kept working', 'other ended'])
  })

  test('the setting keeps every agent', async ({ sandbox }) => {
    const window = await openHub(sandbox)
    const agent = await window.start(sandbox.project)
    await window.ask({ type: 'change-settings', change: { keepsAgents: true } })
    expect(agent.info().isKept).toBe(true)
    await window.quit()
    expect(await agentCommand(sandbox).list()).toMatchObject([{ running: true }])
  })

  test('a script’s agent is a tab that takes no view, and a script can resume the window’s', async ({ sandbox }) => {
    const [window, script] = [await openHub(sandbox), agentCommand(sandbox)]
    const own = await window.start(sandbox.project, { name: 'own' })
    await script.printed('start', '--name', 'scripted')
    await expect.poll(window.names).toEqual(['own', 'scripted'])
    expect(window.state.selectedId).toBe(own.id)
    await window.quit()
    await script.printed('send', 'own', 'hello')
    expect(await script.printed('wait', 'own')).toBe('idle')
    expect(await script.list()).toMatchObject([{ running: true, kept: true }, { running: true }])
  })

  test('when the host dies, the window says so, starts another and has its tabs back', async ({ sandbox, model }) => {
    needs.posix()
    const held = gate()
    model.on('garden', ...twoTasks(held))
    const window = await openHub(sandbox)
    const agent = await window.start(sandbox.project, { prompt: 'garden' })
    await held.reached
    await expect.poll(() => hasStored(sandbox, 'in_progress') && hasSaved(sandbox, 'in_progress')).toBe(true)
    process.kill(hostsIn(sandbox)[0].pid, 'SIGKILL')
    await agent.ask('save-draft', { text: 'typed meanwhile' })
    await agent.reaches('ended')
    expect(window.state.notices).toEqual([expect.stringContaining('The host ended unexpectedly')])
    await expect.poll(agent.said).toEqual(['garden'])
    expect([agent.tasks(), agent.state().draft]).toEqual([['> Dig', '- Plant'], 'typed meanwhile'])
    await expect.poll(() => claudesIn(sandbox)).toEqual([])
    await window.quit()
    expect(hasStored(sandbox, 'typed meanwhile')).toBe(true)
    await expect.poll(() => processesIn(sandbox)).toEqual([])
  })

  test('a host of another version is replaced only when asked, and once its agents are idle', async ({
    sandbox,
    model,
  }) => {
    needs.posix()
    const held = gate()
    model.on('garden', ...twoTasks(held))
    const id = (
      await agentCommand(sandbox).with({ env: olderVersion(sandbox) })('start', '--prompt', 'garden')
    ).stdout.trim()
    await held.reached
    const window = await openHub(sandbox)
    expect(window.reach('')).toMatchObject({
      state: 'other-version',
      why: expect.stringContaining('an older Taskdeck'),
    })
    const replaced = window.ask({ type: 'restart-host', machine: '' })
    await expect.poll(() => window.reach('').isRestarting).toBe(true)
    expect(claudesIn(sandbox)).toHaveLength(1)
    held.open()
    await replaced
    await expect.poll(window.agent(id).tasks).toEqual(['x Dig', 'x Plant'])
  })
})

describe('on another machine', () => {
  async function startFar({ sandbox, far }, fields) {
    await far.listen()
    const window = await openHub(sandbox)
    return { window, agent: await window.start(far.project, { machine: 'far', ...fields }) }
  }

  test('a link that is cut in mid-turn loses nothing, and doubles nothing', async ({ sandbox, far }) => {
    const held = gate()
    far.model.on('garden', ...twoTasks(held))
    far.model.on('meanwhile', say('Got it.'))
    const { window, agent } = await startFar({ sandbox, far }, { prompt: 'garden' })
    await expect.poll(agent.tasks).toEqual(['> Dig', '- Plant'])
    expect(agent.info().machine).toBe('far')

    far.link.cut()
    await isLost(agent)
    expect([window.reach('far').state, agent.tasks()]).toEqual(['connecting', ['> Dig', '- Plant']])
    await expect(agent.ask('interrupt')).rejects.toThrow('far')
    await agent.ask('send', { text: 'meanwhile' })
    expect(agent.outbox()).toEqual(['queued: meanwhile'])
    const here = await window.start(sandbox.project, { prompt: 'hello' })
    await here.reaches('idle')
    await agent.ask('select')
    held.open()
    await expect.poll(() => hasSaved(far, 'All planted.')).toBe(true)

    far.link.mend()
    await expect.poll(agent.said).toEqual(['garden', 'All planted.', 'meanwhile', 'Got it.'])
    expect([agent.tasks(), agent.outbox(), agent.info().lastHeardAt]).toEqual([['x Dig', 'x Plant'], [], undefined])
  })

  test('a message whose reply was lost is not sent twice, even by the next window', async ({ sandbox, far }) => {
    far.model.on('only once', say('Got it.'))
    const { window, agent } = await startFar({ sandbox, far }, { prompt: 'hello' })
    await agent.reaches('idle')
    far.link.silenceReplies()
    void agent.ask('send', { text: 'only once' })
    await expect.poll(() => hasSaved(far, 'Got it.')).toBe(true)
    far.link.cut()
    await isLost(agent)
    const [{ id: messageId }] = agent.info().controls.outbox
    await expect(agent.ask('take-back', { messageId })).rejects.toThrow('may have reached the agent')
    await agent.ask('send', { text: 'never sent' })
    await agent.ask('save-draft', { text: 'half typed' })
    await window.quit()

    const next = await openHub(sandbox)
    const again = next.agent(agent.id)
    expect([next.state.selectedId, again.state().draft, again.outbox()]).toEqual([
      agent.id,
      'half typed',
      ['queued: only once', 'not-sent: never sent'],
    ])
    far.link.mend()
    await isConnected(next, 'far')
    await expect.poll(again.outbox).toEqual(['not-sent: never sent'])
    await again.ask('send-again', { messageId: again.info().controls.outbox[0].id })
    await expect.poll(again.said).toEqual(['hello', 'Done.', 'only once', 'Got it.', 'never sent', 'Done.'])
    expect(again.state().draft).toBe('half typed')
  })

  test('a link that goes silent is noticed, and a dead machine holds up no other tab', async ({ sandbox, far }) => {
    far.model.on('garden', ...twoTasks())
    const { window, agent } = await startFar({ sandbox, far }, { prompt: 'garden', name: 'there' })
    await agent.reaches('idle')
    await window.start(sandbox.project, { name: 'here' })
    far.link.freeze()
    await isLost(agent)
    await window.quit()

    const next = await openHub(sandbox)
    expect([next.names(), next.agent(agent.id).tasks()]).toEqual([
      ['there', 'here'],
      ['x Dig', 'x Plant'],
    ])
    await next.agent().ask('send', { text: 'hello' })
    await expect.poll(next.agent().said).toEqual(['hello', 'Done.'])
    expect([next.reach('far').state, claudesIn(far).length]).toEqual(['connecting', 1])
    await next.ask({ type: 'forget-machine', machine: 'far' })
    expect(next.names()).toEqual(['here'])
  })

  test('a script’s agent becomes a tab, and tabs of both machines move and close as one row', async ({
    sandbox,
    far,
  }) => {
    await far.listen()
    const window = await openHub(sandbox)
    const a = await window.start(sandbox.project, { name: 'a' })
    const b = await window.start(sandbox.project, { name: 'b' })
    const id = await agentCommand(sandbox, '--host', 'far').printed('start', '--name', 'x')
    await expect.poll(window.names).toEqual(['a', 'b', 'x'])
    await window.agent(id).ask('move', { index: 1 })
    await a.ask('move', { index: 2 })
    expect(window.names()).toEqual(['x', 'b', 'a'])
    await b.ask('select')
    await b.ask('close')
    expect([window.names(), window.state.selectedId]).toEqual([['x', 'a'], a.id])
    await window.agent(id).ask('close')
    await window.quit()
    expect((await openHub(sandbox)).state.machines).not.toHaveProperty('far')
    await expect.poll(() => processesIn(far)).toEqual([])
  })

  test('completion, images and past sessions work there, and a command line’s environment stays here', async ({
    sandbox,
    far,
  }) => {
    far.write(`${far.project.slice(far.home.length)}/seeds.txt`, '')
    far.model.on('look', call('Bash', { command: 'env > seen' }))
    const shell = { cwd: sandbox.project, env: { ...sandbox.env, OUR_SECRET: 'ours' } }
    const { window, agent } = await startFar({ sandbox, far }, { shell })
    const ask = (type, fields) => window.ask({ type, machine: 'far', ...fields })
    expect(await ask('complete-folder', { typed: '~/it' })).toEqual([`~/it's a "project" $HOME`])
    expect(await agent.ask('complete-path', { typed: 'see' })).toEqual(['seeds.txt'])

    const base64 = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=='
    await agent.ask('send', { text: 'look', images: [{ mediaType: 'image/png', base64 }] })
    await agent.reaches('needs-you')
    await expect
      .poll(() => window.told.map(({ attention }) => attention?.title))
      .toContainEqual(expect.stringMatching(/needs you on far$/))
    await agent.ask('answer', { requestId: agent.info().controls.requests[0].id, answer: { type: 'allow' } })
    await agent.reaches('idle')
    expect(JSON.stringify(far.model.requests)).toContain('"type":"image"')
    expect(readFileSync(join(far.project, 'seen'), 'utf8')).not.toContain('OUR_SECRET')

    await expect.poll(() => hasSaved(far, 'Done.')).toBe(true)
    await agent.ask('close')
    const [session] = await ask('list-sessions')
    await ask('open-session', { sessionId: session.id })
    await expect.poll(() => window.agent().said().at(-1)).toBe('Done.')
    expect(await window.ask({ type: 'list-sessions' })).toEqual([])
  })

  test('ssh asks only when the person has asked to connect', async ({ sandbox, far }) => {
    await far.listen({ passphrase: 'open sesame' })
    const window = await openHub(sandbox)
    const answer = async () => {
      await expect.poll(() => window.state.sshQuestions).toMatchObject([{ machine: 'far', kind: 'secret' }])
      await window.ask({ type: 'answer-ssh', questionId: window.state.sshQuestions[0].id, answer: 'open sesame' })
    }
    const [agent] = await Promise.all([window.start(far.project, { machine: 'far' }), answer()])
    far.link.cut()
    await isLost(agent)
    far.link.mend()
    await expect
      .poll(() => window.reach('far'))
      .toEqual({ state: 'given-up', why: expect.stringContaining('passphrase') })
    expect(window.state.sshQuestions).toEqual([])
    await Promise.all([window.ask({ type: 'connect', machine: 'far' }), answer()])
    expect(agent.info()).toMatchObject({ isConnected: true })
  })

  test('a machine that cannot be reached is named, and leaves nothing behind', async ({ sandbox, far }) => {
    await far.listen()
    far.link.cut()
    const window = await openHub(sandbox)
    await expect(window.start('.', { machine: 'far' })).rejects.toThrow('far')
    expect([window.names(), Object.keys(window.state.machines)]).toEqual([[], ['']])
  })
})
