import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect } from 'vitest'
import { parseArguments } from '../../src/cli/arguments.ts'
import { agentCommand, BIN, run } from '../support/command.js'
import { test as base } from '../support/host.js'
import { needs } from '../support/needs.js'
import { claudesIn, processesIn } from '../support/processes.js'
import { call, gate, httpError, say } from '../support/scripted-model.js'
import { asLines, twoTasks } from '../support/task-calls.js'

const test = base.extend({ agent: ({ sandbox }, use) => use(agentCommand(sandbox)) })

const SCRIPT = `set -eu
taskdeck() { node "$BIN" "$@"; }
id=$(taskdeck agent start . --name Garden --prompt "make a garden")
taskdeck agent wait "$id"
echo "now water it" | taskdeck agent send Garden -
taskdeck agent wait Garden || echo "status $?"
taskdeck agent answer "$(echo "$id" | cut -c1-6)" allow
taskdeck agent wait Garden --timeout 60
taskdeck agent log Garden > log.txt
taskdeck agent list --json > list.json
taskdeck agent stop --all`

test('a shell script drives an agent from start to stop, and leaves no process', async ({ sandbox, model }) => {
  needs.posix()
  model.on('make a garden', ...twoTasks())
  model.on('now water it', call('Bash', { command: 'touch watered' }), say('Watered \x1b[31mwell\x07.'))
  const result = await run('sh', ['-c', SCRIPT], { cwd: sandbox.project, env: { ...sandbox.env, BIN } })
  expect(processesIn(sandbox)).toEqual([])
  expect(result).toEqual({
    status: 0,
    stderr: '',
    stdout: 'idle\nneeds-you: Allow Bash touch watered?\nstatus 3\nAllow Bash touch watered? Allowed.\nidle\n',
  })
  const read = (name) => readFileSync(join(sandbox.project, name), 'utf8')
  expect(read('watered')).toBe('')
  expect(read('log.txt')).toMatch(
    /^> make a garden\n[^]*All planted.\n> now water it\n\* Bash touch watered\n[^]*Watered well/,
  )
  expect(read('log.txt').replaceAll('\n', '')).not.toMatch(/\p{Cc}/u)
  const { version, agents } = JSON.parse(read('list.json'))
  expect([version, agents]).toMatchObject([
    1,
    [{ name: 'Garden', folder: sandbox.project, kind: 'conversation', status: 'idle', running: true, kept: true }],
  ])
  expect(asLines(agents[0].lists[0].tasks)).toEqual(['x Dig', 'x Plant'])
})

test('a stopped agent keeps its tab, and a message resumes it with the sender’s environment', async ({
  agent,
  sandbox,
  model,
}) => {
  needs.posix()
  model.on('who', call('Bash', { command: 'echo "$WHO" >> who' }))
  const flags = ['--name', 'a', '--permission-mode', 'default', '--prompt', 'who']
  const allowAndWait = async () => {
    expect((await agent('wait', 'a')).status).toBe(3)
    await agent.printed('answer', 'a', 'allow')
    await agent.printed('wait', 'a')
  }
  await agent.with({ env: { WHO: 'host starter' } })('start', '--name', 'other')
  await agent.with({ env: { WHO: 'starter' } })('start', ...flags)
  await allowAndWait()
  await agent.printed('stop', 'a')
  expect(claudesIn(sandbox)).toHaveLength(1)
  expect(await agent.printed('list')).toMatch(/other +idle +kept .*\n.* a +ended +- /)
  await agent.with({ env: { WHO: 'sender' } })('send', 'a', 'who')
  await allowAndWait()
  expect(readFileSync(join(sandbox.project, 'who'), 'utf8')).toBe('starter\nsender\n')
})

test('wait times out, a message joins the queue, and log follows to the end', async ({ agent, model }) => {
  const held = gate()
  model.on('garden', ...twoTasks(held))
  model.on('then rest', say('Resting.'))
  const id = await agent.printed('start', '--prompt', 'garden')
  const following = agent('log', id, '--follow')
  await held.reached
  expect(await agent('wait', id, '--timeout', '0.1')).toMatchObject({ status: 124, stdout: 'working\n' })
  expect(await agent.printed('list')).toMatch(/working +kept .* 0\/2 Dig$/)
  await agent.printed('send', id, 'then rest')
  held.open()
  await expect.poll(() => following.output.stdout).toContain('> then rest')
  await agent.printed('wait', id)
  expect(await agent.printed('wait', id, '--timeout', '0')).toBe('idle')
  const whole = await agent.printed('log', id)
  await agent.printed('stop', id)
  const { status, stdout } = await following
  expect([status, stdout.trim().split('\n').sort()]).toEqual([0, whole.split('\n').sort()])
})

test('a failure is still told after the host has exited', async ({ agent, sandbox, model }) => {
  needs.posix()
  const held = gate()
  model.on('garden', held)
  const id = await agent.printed('start', '--prompt', 'garden')
  await held.reached
  process.kill(claudesIn(sandbox)[0].pid, 'SIGKILL')
  await expect.poll(() => processesIn(sandbox)).toEqual([])
  for (let time = 0; time < 2; time++)
    expect(await agent('wait', id)).toMatchObject({ status: 1, stdout: expect.stringMatching(/^failed: .*SIGKILL/) })
})

test('a turn that fails makes wait exit with 1', async ({ agent, model }) => {
  model.on('garden', httpError(400, 'invalid_request_error', 'No soil'))
  const id = await agent.printed('start', '--prompt', 'garden')
  expect(await agent('wait', id)).toMatchObject({ status: 1, stdout: expect.stringContaining('No soil') })
})

test('stop --all ends a wait, and starts no host for it', async ({ agent, sandbox, model }) => {
  needs.posix()
  model.on('garden', gate())
  const id = await agent.printed('start', '--prompt', 'garden')
  const following = agent('log', id, '--follow')
  await expect.poll(() => following.output.stdout).toContain('garden')
  await agent.printed('stop', '--all')
  expect((await following).status).toBe(0)
  expect(await agent('stop', '--all')).toEqual({ status: 0, stdout: '', stderr: '' })
  expect(processesIn(sandbox)).toEqual([])
})

test('a Terminal agent takes a script’s messages', async ({ agent, sandbox, model }) => {
  sandbox.prepareTerminal()
  model.on('garden', ...twoTasks())
  model.on('water', call('Bash', { command: 'touch watered' }))
  const id = await agent.printed('start', '--terminal', '--prompt', 'garden')
  await agent.printed('wait', id)
  expect(asLines((await agent.list())[0].lists[0].tasks)).toEqual(['x Dig', 'x Plant'])
  await agent.printed('send', id, 'water\nit well')
  expect((await agent('wait', id)).status).toBe(3)
  expect((await agent('send', id, '1')).stderr).toContain('waits for an answer in its terminal')
  expect((await agent('answer', id, 'allow')).stderr).toContain('must be answered there')
  expect(existsSync(join(sandbox.project, 'watered'))).toBe(false)
})

test('messages that reach a Terminal agent at once are typed one after the other', async ({ agent, sandbox }) => {
  sandbox.prepareTerminal()
  const id = await agent.printed('start', '--terminal', '--prompt', 'hello')
  await Promise.all(['one', 'two', 'three'].map((text) => agent.printed('send', id, text)))
  await agent.printed('wait', id)
  expect((await agent.printed('log', id)).match(/^> .*/gm).sort()).toEqual(['> hello', '> one', '> three', '> two'])
})

describe('a refusal exits with 1, and names its cause', () => {
  const refusal = (text) => ({ status: 1, stdout: '', stderr: expect.stringContaining(text) })

  test('for a folder that would run code, until it is trusted', async ({ agent, sandbox }) => {
    const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: sandbox.marking('hook') }] }] }
    sandbox.write('project/.claude/settings.json', { hooks })
    expect(await agent('start', '--prompt', 'hello')).toEqual(refusal('--trust'))
    expect([await agent.list(), sandbox.marks()]).toEqual([[], []])
    await agent.printed('start', '--prompt', 'hello', '--trust')
    await expect.poll(sandbox.marks).toEqual(['hook'])
  })

  test('for a folder or a program that is missing, and no tab is left', async ({ agent }) => {
    expect(await agent('start', 'nowhere')).toEqual(refusal('nowhere: it does not exist'))
    expect(await agent.with({ env: { TASKDECK_CLAUDE: '/no/claude' } })('start')).toEqual(refusal('/no/claude'))
    expect(await agent.list()).toEqual([])
  })

  test('for an answer from inside an agent, or with nothing to answer', async ({ agent, sandbox, model }) => {
    model.on('water', call('Bash', { command: 'touch watered' }))
    const id = await agent.printed('start', '--prompt', 'water')
    await agent('wait', id)
    expect(await agent.with({ env: { TASKDECK_AGENT: 'x' } })('answer', id, 'allow')).toEqual(refusal('TASKDECK_AGENT'))
    expect(await agent.printed('answer', id, 'deny')).toBe('Allow Bash touch watered? Denied.')
    expect(await agent('answer', id, 'allow')).toEqual(refusal('no request waiting'))
    await agent.printed('wait', id)
    expect(existsSync(join(sandbox.project, 'watered'))).toBe(false)
  })

  test('for an agent that is not there', async ({ agent }) => {
    await agent.printed('start')
    for (const name of ['nobody', '']) expect(await agent('wait', name)).toEqual(refusal(`No agent has the name`))
  })
})

test.for([
  ['frobnicate'],
  ['send', 'a'],
  ['send', 'a', ' '],
  ['send', 'a', '--json'],
  ['send', '--json', 'a'],
  ['wait', 'a', '--timeout', 'soon'],
  ['answer', 'a', 'maybe'],
  ['stop'],
  ['stop', 'a', '--all'],
  ['start', '--permission-mode', 'reckless'],
  ['start', '--list', 'a', '--todos'],
  ['list', '--host', '-oProxyCommand=x'],
])('wrong usage exits with 2: %s %s %s', (args) => {
  expect(parseArguments(['agent', ...args])).toMatchObject({ type: 'print', status: 2 })
})

test.for([['- Dig\n- Plant'], ['--force is not allowed'], ['--', '--force']])(
  'a message may begin with a dash: %j',
  (words) => {
    const parsed = parseArguments(['agent', 'send', '--host', 'far', 'a', ...words])
    expect(parsed).toMatchObject({ verb: 'send', agent: 'a', host: 'far', text: words.at(-1) })
  },
)

test('with no verb, agent is still a folder', () => {
  expect(parseArguments(['agent'])).toEqual({ type: 'start', folder: 'agent' })
  expect(parseArguments(['agent', '--prompt', 'list'])).toEqual({ type: 'start', folder: 'agent', prompt: 'list' })
  expect(parseArguments(['--todos', 'agent'])).toEqual({ type: 'start', folder: 'agent', todos: true })
  expect(parseArguments(['agent', 'wait', '--help']).text).toMatch(/124 timed out[^]*Example/)
})
