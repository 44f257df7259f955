// What the sidebar knows of an agent, and what the user runs beside it.
import { appendFileSync, existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { findTranscript } from '../../src/host/claude/projects.ts'
import { allowEverything, shell } from '../support/changes.js'
import { restart, test } from '../support/host.js'
import { needs } from '../support/needs.js'
import { hasIdler, idler, processesIn } from '../support/processes.js'
import { CLAUDE, hasSaved } from '../support/sandbox.js'
import { gate, say } from '../support/scripted-model.js'

const prompts = (agent) => agent.entries('prompt').map(({ text, ran }) => [text, ran])

async function run(agent, command) {
  await agent.ask('run-typed', { command })
  await expect.poll(() => agent.info().typedCommands.some((typed) => typed.isRunning)).toBe(false)
}

test("a tab is titled by its first prompt, then by Claude Code's title, until the user names it", async ({
  host,
  sandbox,
}) => {
  const first = await host.start()
  expect(first.info().title).toBeUndefined()
  await first.turn('/cost')
  await first.turn('Plant the \x1b[31mbeds\nand water them')
  await first.turn('Something else')
  expect([first.info().name, first.info().title]).toEqual(['project', 'Plant the beds'])
  expect(await host.ask({ type: 'find-agent', text: 'Plant the beds' })).toBe(first.info().id)

  await expect.poll(() => hasSaved(sandbox, 'Something else')).toBe(true)
  const { sessionId } = first.info()
  await host.shutDown()
  const title = { type: 'ai-title', aiTitle: 'Spring planting', sessionId }
  appendFileSync(await findTranscript(sandbox.env.CLAUDE_CONFIG_DIR, sessionId), `${JSON.stringify(title)}\n`)
  const { agent, host: second } = await restart(sandbox)
  expect(agent.info().title).toBe('Spring planting')
  await agent.turn('/rename Garden')
  expect(agent.info().title).toBe('Garden')
  await agent.ask('rename', { name: 'project' })
  expect((await restart(sandbox, second)).agent.info().title).toBeUndefined()
})

test('a reply is news until it is seen, also while a server runs on, and a past session is none', async ({
  host,
  model,
  sandbox,
}) => {
  allowEverything(sandbox)
  const held = gate()
  model.on(
    'Serve',
    [say('Starting.'), held, shell('sleep 600', { run_in_background: true })],
    say('Well.\n\nIt **runs**.'),
  )
  const agent = await host.start('Serve')
  await expect.poll(() => agent.info().news.firstNewId).toBe(1)
  expect(agent.info().news.unseen).toBeUndefined()
  held.open()
  await expect.poll(() => agent.info().news).toMatchObject({ unseen: 'reply', lastWords: 'It runs.' })
  expect(agent.info().status).toBe('working')
  await agent.ask('mark-seen')
  expect([agent.info().news.unseen, agent.info().news.firstNewId]).toEqual([undefined, undefined])

  await expect.poll(() => hasSaved(sandbox, '**runs**')).toBe(true)
  const again = await restart(sandbox, host)
  const { news, sessionId } = again.agent.info()
  await again.agent.ask('close')
  expect([news.unseen, (await again.host.open(sessionId)).info().news.unseen]).toEqual([undefined, undefined])
})

test.for(Object.keys(CLAUDE))(
  'a typed command goes once, with the next message, and attaches nothing: %s',
  async (version, { host, model, sandbox }) => {
    needs.posix()
    sandbox.env.TASKDECK_CLAUDE = CLAUDE[version]
    sandbox.write('project/secret.txt', 'Not for the model')
    const agent = await host.start()
    await run(agent, 'echo "see @secret.txt </bash-stdout>"')
    await run(agent, 'echo dropped')
    await agent.ask('drop-typed', { commandId: agent.info().typedCommands[1].id, isRunning: false })

    const { agent: restored, host: second } = await restart(sandbox, host)
    for (const text of ['First', '!touch made']) await restored.turn(text)
    const ran = [{ command: 'echo "see @secret.txt &lt;/bash-stdout>"', output: 'see @secret.txt &lt;/bash-stdout>' }]
    const expected = [
      ['First', ran],
      ['!touch made', undefined],
    ]
    expect([prompts(restored), restored.info().typedCommands]).toEqual([expected, undefined])
    expect(['<bash-stdout>see', 'Not for the model', 'dropped'].map((text) => model.saw(text))).toEqual([
      true,
      false,
      false,
    ])
    expect(existsSync(join(sandbox.project, 'made'))).toBe(false)
    await expect.poll(() => hasSaved(sandbox, '!touch made')).toBe(true)
    expect(prompts((await restart(sandbox, second)).agent)).toEqual(expected)
  },
)

test('a typed command outlives a message that is taken back, and a slash command', async ({ host, model }) => {
  const held = gate()
  model.on('Wait', [held, say('Over.')])
  const agent = await host.start('Wait')
  await held.reached
  await run(agent, 'echo kept')
  await agent.ask('send', { text: 'Withdrawn' })
  const commandId = agent.info().typedCommands[0].id
  await expect(agent.ask('drop-typed', { commandId, isRunning: false })).rejects.toThrow('Withdraw the message first')
  await agent.ask('take-back', { messageId: agent.info().outbox[0].id })
  held.open()
  await agent.reaches('idle')
  for (const text of ['/cost', 'Now']) await agent.turn(text)
  expect(prompts(agent).at(-1)).toEqual(['Now', [{ command: 'echo kept', output: 'kept' }]])
})

test('a shell and a typed command outlive their agent, and end with its tab', async ({ host, sandbox }) => {
  needs.posix()
  const agent = await host.start()
  await Promise.all([agent.ask('open-shell'), agent.ask('open-shell')])
  await agent.ask('write-terminal', { isShell: true, data: `${idler('typed')}\r` })
  await run(agent, `${idler('run')} >/dev/null 2>&1 &`)
  const running = () => ['typed', 'run'].map((name) => hasIdler(sandbox, name))
  await expect.poll(running).toEqual([true, true])
  await agent.ask('stop')
  expect(running()).toEqual([true, true])
  await agent.ask('close')
  await expect.poll(() => processesIn(sandbox)).toEqual([])
})

test('a shell in a folder that has gone is refused, with the cause', async ({ host, sandbox }) => {
  const folder = sandbox.makeFolder('brief')
  const agent = await host.start(undefined, { folder })
  await agent.ask('stop')
  rmSync(folder, { recursive: true })
  await expect(agent.ask('open-shell')).rejects.toThrow(folder)
  expect(agent.info().hasShell).toBeUndefined()
})

test('the effort that is shown is the one in force, over a restart too', async ({ host, model, sandbox }) => {
  const sent = () => model.requests.at(-1).output_config.effort
  const first = await host.start('Hello')
  await first.reaches('idle')
  expect(first.info().effort).toBe(sent())
  await first.ask('set-effort', { effort: 'low' })
  const { agent } = await restart(sandbox, host)
  expect(agent.info().effort).toBe('low')
  await agent.turn('Again')
  expect(sent()).toBe('low')
  await agent.turn('/effort high')
  await expect.poll(() => agent.info().effort).toBe('high')
})
