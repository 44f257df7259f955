// Claude Code's own background sessions: shown, attached to, and never ended by us.
import { readdirSync, readFileSync, readlinkSync } from 'node:fs'
import { join } from 'node:path'
import { beforeEach, describe, expect } from 'vitest'
import { endsWithWindow } from '../../src/core/agent/kept.ts'
import { isAlive } from '../../src/host/system/processes'
import { backgroundIn } from '../support/background.js'
import { restart, test } from '../support/host.js'
import { needs } from '../support/needs.js'
import { hasStubbornChild, kill, processesIn, STUBBORN_CHILD } from '../support/processes.js'
import { call, say } from '../support/scripted-model.js'
import { begin, complete, create } from '../support/task-calls.js'

const CTRL_Z = '\x1a'
const LEFT = '\x1b[D'

async function attach(agent, shown) {
  await agent.ask('reopen', { kind: 'terminal' })
  await expect.poll(agent.screen).toContain(shown)
}

describe('a background session', () => {
  beforeEach(needs.linux)

  test('is named, answered while attached, and resumed once it has ended', async ({ host, sandbox, model }) => {
    const background = backgroundIn(sandbox)
    const touch = call('Bash', { command: 'touch seed' })
    model.on('plant', create('Dig'), create('Sow'), begin(1), touch, complete(1), say('Dug it'))
    const settings = JSON.stringify({ env: { CLAUDE_CODE_TASK_LIST_ID: 'garden' } })
    const { id: jobId, sessionId } = await background.start('plant', '--name', 'Spring beds', '--settings', settings)
    await expect
      .poll(() => host.ask({ type: 'list-sessions' }))
      .toMatchObject([{ id: sessionId, status: 'needs-you', background: { jobId, name: 'Spring beds' } }])

    const agent = await host.open(sessionId)
    expect(agent.info()).toMatchObject({ name: 'Spring beds', kind: 'watched', waitingFor: 'permission prompt' })
    await expect.poll(agent.tasks).toEqual(['> Dig', '- Sow'])
    await expect(agent.ask('send', { text: 'hello' })).rejects.toThrow(`claude stop ${jobId}`)

    await Promise.all([attach(agent, 'touch seed'), attach(agent, 'Do you want to proceed?')])
    expect(background.attachments()).toHaveLength(1)
    expect(agent.info()).toMatchObject({ kind: 'terminal', isAttached: true, status: 'needs-you' })
    expect(Object.values(host.state.agents).some(({ info }) => endsWithWindow(info))).toBe(false)
    await expect(agent.ask('reopen', { kind: 'conversation' })).rejects.toThrow('background session')
    await agent.ask('write-terminal', { data: '\r' })
    await expect.poll(agent.tasks).toEqual(['x Dig', '- Sow'])
    await agent.reaches('idle')
    await agent.ask('send', { text: 'a pasted word' })
    await expect.poll(agent.screen).toContain('a pasted word')

    await agent.ask('write-terminal', { data: CTRL_Z })
    await expect.poll(agent.info).toMatchObject({ kind: 'watched', isConnected: false, status: 'idle' })

    await attach(agent, 'Dug it')
    await background.claude('stop', jobId)
    await expect.poll(agent.info).toMatchObject({ kind: 'watched', isConnected: false, status: 'ended' })
    model.on('go on', complete(2))
    await agent.turn('go on')
    expect([agent.info().kind, agent.tasks()]).toEqual(['conversation', ['x Dig', 'x Sow']])
  })

  test('outlives a quit and a close, as does a supervisor that attaching started', async ({ sandbox }) => {
    const background = backgroundIn(sandbox)
    const { pid, sessionId } = await background.start('hello')
    background.supervisors().forEach((pid) => kill(pid))
    await expect.poll(background.supervisors).toEqual([])

    const first = (await restart(sandbox)).host
    await expect.poll((await first.open(sessionId, 'terminal')).screen).toContain('Done.')
    const [supervisor] = background.supervisors()
    expect(readFileSync(`/proc/${supervisor}/environ`, 'utf8')).not.toContain('TASKDECK_AGENT')

    const { host, agent } = await restart(sandbox, first)
    expect(background.attachments()).toEqual([])
    await expect.poll(agent.info).toMatchObject({ kind: 'watched', status: 'idle' })
    await attach(agent, 'Done.')
    await agent.ask('close')
    await host.shutDown()
    expect([background.attachments(), background.supervisors(), await isAlive(pid)]).toEqual([[], [supervisor], true])
  })

  test("outlives the Terminal that started its supervisor, and so bears that tab's mark", async ({
    sandbox,
    model,
  }) => {
    const background = backgroundIn(sandbox)
    const { host } = await restart(sandbox)
    const agent = await host.start('hello', { kind: 'terminal' })
    await expect.poll(() => agent.entries('text')).toHaveLength(1)
    await agent.reaches('idle')
    await agent.ask('write-terminal', { data: LEFT })
    await expect.poll(agent.screen).toContain('moved to the background')
    model.on('serve', call('Bash', { command: STUBBORN_CHILD }))
    sandbox.beforeDispose(() =>
      processesIn(sandbox).forEach(({ pid, command }) => /stubborn/.test(command) && kill(-pid)),
    )
    await background.start('serve', '--allowedTools', 'Bash')
    await expect.poll(() => hasStubbornChild(sandbox)).toBe(true)

    // The agent view keeps a spare process, which has a session file but is no session.
    const folder = join(sandbox.env.CLAUDE_CONFIG_DIR, 'sessions')
    const isSpare = (name) => name.endsWith('.json') && readFileSync(join(folder, name), 'utf8').includes('"spare"')
    await expect.poll(() => readdirSync(folder).some(isSpare)).toBe(true)
    expect((await host.ask({ type: 'list-sessions' })).filter((head) => head.background)).toHaveLength(2)

    const pids = async () => [...background.supervisors(), ...(await background.listed()).map(({ pid }) => pid)]
    const before = await pids()
    expect(readFileSync(`/proc/${before[0]}/environ`, 'utf8')).toContain('TASKDECK_AGENT')
    await (await restart(sandbox, host)).host.shutDown()
    expect([await pids(), hasStubbornChild(sandbox)]).toEqual([before, true])
  })

  test('is attached to from outside a folder that is not trusted, and a failure is told', async ({ host, sandbox }) => {
    const background = backgroundIn(sandbox)
    const { sessionId } = await background.start('hello')
    const agent = await host.open(sessionId)
    await agent.reaches('idle')
    const folderOfAttachment = () => readlinkSync(`/proc/${background.attachments()[0]}/cwd`)
    await attach(agent, '← for agents')
    expect(folderOfAttachment()).toBe(sandbox.project)

    // Ctrl+Z detaches from the agent view too.
    await agent.ask('write-terminal', { data: LEFT })
    await expect.poll(agent.screen).toContain('describe a task for a new session')
    await agent.ask('write-terminal', { data: CTRL_Z })
    await expect.poll(background.attachments).toEqual([])

    await agent.ask('reopen', { kind: 'terminal' })
    await expect.poll(background.attachments).toHaveLength(1)
    background.attachments().forEach((pid) => kill(pid))
    await expect
      .poll(agent.notices)
      .toEqual([expect.stringContaining('Not attached. Claude Code was ended by SIGKILL')])
    await expect.poll(agent.info).toMatchObject({ kind: 'watched', status: 'idle' })

    host.inner.services.trust.set(sandbox.project, 'restricted')
    await agent.ask('reopen', { kind: 'terminal' })
    await expect.poll(folderOfAttachment).toBe(sandbox.home)
  })
})
