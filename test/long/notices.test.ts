// What Claude Code says beside the conversation.
import { chmodSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { hasWorkToLose } from '../../src/core/agent/status'
import { taskdeck } from '../support/command.js'
import { restart, test } from '../support/host.js'
import { needs } from '../support/needs.js'
import { processesIn } from '../support/processes.js'
import { CLAUDE, hasSaved, useSubscription } from '../support/sandbox.js'
import { call, gate, httpError, say } from '../support/scripted-model.js'
import { addAskingServer, hooks } from '../support/settings.js'
import { begin, complete, create } from '../support/task-calls.js'

const ECHO = call('Bash', { command: 'echo hello' })

test.for(Object.keys(CLAUDE))(
  'on %s, broken settings are named once, before the first turn',
  async (version, { host, sandbox }) => {
    sandbox.env.TASKDECK_CLAUDE = CLAUDE[version]
    sandbox.write('project/.claude/settings.json', '{"permissions":{"deny":["Bash"],}}')
    sandbox.write('claude-config/settings.json', '\ufeff{"model":"haiku"}\r\n')
    const agent = await host.start('job')
    await agent.reaches('idle')
    expect(host.state.agents[agent.info().id].entries).toMatchObject([
      {
        kind: 'notice',
        text: expect.stringContaining(`${join(sandbox.project, '.claude', 'settings.json')} is not valid JSON`),
      },
      { kind: 'prompt' },
      { kind: 'text' },
    ])
  },
)

test('a setting of the wrong type is named, with no message sent', async ({ host, sandbox }) => {
  sandbox.write('claude-config/settings.json', { permissions: { deny: 'Bash' } })
  const agent = await host.start()
  await expect
    .poll(agent.notices)
    .toEqual([expect.stringMatching(/settings\.json has an error.* permissions\.deny: Expected array/)])
})

test.for([
  [{ PreToolUse: 'echo no linter >&2; exit 1' }, ['The hook PreToolUse:Bash failed with status 1. no linter']],
  [
    { PostToolUse: `echo '{"continue":false,"stopReason":"Over budget"}'` },
    ['The hook PostToolUse:Bash stopped the turn. Over budget'],
  ],
  [{ PostToolUse: `echo '{"systemMessage":"Mind the gap"}'` }, ['PostToolUse:Bash says: Mind the gap']],
  [{ Stop: 'echo broken >&2; exit 1' }, ['The hook Stop failed with status 1. broken']],
  [{ PreToolUse: 'true' }, []],
])('the hook %j is told of, live and after a restart', async ([commands, told], { model, sandbox }) => {
  sandbox.write('claude-config/settings.json', hooks(commands))
  model.on('job', ECHO)
  const { host } = await restart(sandbox)
  const agent = await host.start('job')
  await agent.reaches('idle')
  expect(agent.notices()).toEqual(told)
  expect((await restart(sandbox, host)).agent.notices()).toEqual(told)
})

test('a prompt that a hook refuses says so once', async ({ host, model, sandbox }) => {
  sandbox.write('claude-config/settings.json', hooks({ UserPromptSubmit: 'echo No secrets >&2; exit 2' }))
  const agent = await host.start('job')
  await agent.reaches('idle')
  expect([agent.notices(), agent.entries('output'), model.requests]).toEqual([
    [expect.stringMatching(/blocked by hook[^]*No secrets/)],
    [],
    [],
  ])
})

test.for(['current', '2.1.63'])(
  'on %s, a failed MCP server is named, and reconnects',
  async (version, { host, sandbox }) => {
    sandbox.env.TASKDECK_CLAUDE = CLAUDE[version]
    addAskingServer(sandbox)
    sandbox.write('down', '')
    const agent = await host.start()
    await expect.poll(agent.notices).toEqual([expect.stringContaining('The MCP server asking failed')])
    await agent.turn('job')
    await agent.ask('reconnect-server', { name: 'asking' })
    rmSync(join(sandbox.home, 'down'))
    await agent.ask('reconnect-server', { name: 'asking' })
    await expect
      .poll(agent.notices)
      .toEqual([
        expect.stringContaining('asking failed'),
        expect.stringContaining('could not reconnect the MCP server'),
        'The MCP server asking is connected.',
      ])
  },
)

test.for(['current', '2.1.63'])(
  'on %s, a usage limit comes with its reset time',
  async (version, { host, model, sandbox }) => {
    sandbox.env.TASKDECK_CLAUDE = CLAUDE[version]
    const { headers, resetsAt } = useSubscription(sandbox, 'rejected')
    model.on('job', httpError(429, 'rate_limit_error', 'Limit reached', headers))
    const agent = await host.start('job')
    await agent.reaches('failed')
    expect(agent.info().problem).toMatchObject({ kind: 'usage-limit', resetsAt })
  },
)

test('a usage limit that is near is told of once', async ({ host, model, sandbox }) => {
  const near = { '5h-utilization': 0.92, '5h-surpassed-threshold': 0.9 }
  const { headers, resetsAt } = useSubscription(sandbox, 'allowed_warning', near)
  model.headers = headers
  const agent = await host.start('job')
  await agent.reaches('idle')
  await agent.turn('more')
  expect(agent.entries('notice')).toMatchObject([{ text: 'You have used 92% of your five-hour limit.', resetsAt }])
})

test('a fallback is told of, and is in the footer for its turn alone', async ({ host, model }) => {
  const midway = gate()
  const isFallback = () => model.requests.at(-1).model.includes('haiku')
  model.on('job', () => (isFallback() ? [midway, say('Here')] : httpError(529, 'overloaded_error', 'Overloaded')))
  const agent = await host.start('job', { extraArguments: '--fallback-model haiku' })
  await expect.poll(() => agent.info().fallbackModel).toContain('haiku')
  expect(agent.notices().at(-1)).toMatch(/Switched to Haiku/)
  midway.open()
  await agent.reaches('idle')
  expect([agent.info().fallbackModel, agent.info().model]).toEqual([undefined, model.requests[0].model])
})

test('a missing login is told of before any message', async ({ host, sandbox }) => {
  delete sandbox.env.ANTHROPIC_API_KEY
  await expect.poll((await host.start()).notices).toEqual([expect.stringContaining('not logged in')])
})

test('the commands follow a change in them', async ({ host, sandbox }) => {
  const agent = await host.start('job')
  await agent.reaches('idle')
  sandbox.write('claude-config/skills/prune/SKILL.md', '---\nname: prune\ndescription: Prunes\n---\nPrune.')
  await agent.turn('/reload-skills')
  await expect.poll(() => agent.info().commands.map(({ name }) => name)).toContain('prune')
})

test('a turn that a schedule starts says so', async ({ host, sandbox }) => {
  const task = { id: 'abcd1234', cron: '* * * * *', prompt: 'Tidy', createdAt: Date.now() - 600_000, recurring: true }
  sandbox.write('project/.claude/scheduled_tasks.json', { tasks: [task] })
  const agent = await host.start()
  await agent.reaches('needs-you')
  await agent.answer({ type: 'trust', answer: 'trusted' })
  await expect.poll(agent.notices).toContain('A scheduled prompt is due, and Claude Code has sent it.')
})

const FOREVER = 'sleep 600'

test.for([
  [
    '1 workflow',
    call('Workflow', { script: "export const meta = { name: 'w', description: 'd' }\nawait agent('inner work')" }),
  ],
  ['1 background command', call('Bash', { command: FOREVER, run_in_background: true })],
  [
    '1 background command',
    call('Monitor', { command: FOREVER, description: 'm', timeout_ms: 600_000, persistent: false }),
  ],
])('%s keeps its agent working, until an interrupt', async ([work, started], { host, model, sandbox }) => {
  needs.posix()
  sandbox.write('claude-config/settings.json', { permissions: { allow: ['Workflow', 'Bash', 'Monitor'] } })
  model.on('main job', started, say('Left running'))
  model.on('inner work', gate())
  const agent = await host.start('main job')
  await expect.poll(() => agent.info().costUsd).toBeGreaterThan(0)
  expect(agent.info()).toMatchObject({ status: 'working', backgroundWork: work, endedByInterrupt: work })
  expect(hasWorkToLose(agent.info())).toBe(true)
  await agent.ask('interrupt')
  await agent.reaches('idle')
  await expect.poll(() => processesIn(sandbox).filter(({ command }) => command === FOREVER)).toEqual([])
})

test.for([
  ['current', 'terminal', 'a background command'],
  ['2.1.63', 'conversation', '1 background command'],
  ['2.0.76', 'conversation', '1 background command that may have finished'],
])(
  'on %s, a %s with a background command has work to lose',
  async ([version, kind, work], { host, model, sandbox }) => {
    sandbox.env.TASKDECK_CLAUDE = CLAUDE[version]
    sandbox.prepareTerminal()
    model.on('main job', call('Bash', { command: FOREVER, run_in_background: true }), say('Left running'))
    const agent = await host.start('main job', { kind, extraArguments: '--allowedTools Bash' })
    await expect.poll(() => agent.entries('text')).toHaveLength(1)
    await expect
      .poll(agent.info)
      .toMatchObject({ backgroundWork: work, status: version === '2.0.76' ? 'idle' : 'working' })
    expect(hasWorkToLose(agent.info())).toBe(true)
    if (version !== '2.1.63') return
    await expect.poll(() => agent.info().endedByInterrupt).toBe(work)
    await agent.ask('interrupt')
    await agent.reaches('idle')
  },
)

test.for(['conversation', 'terminal'])(
  'under disableSideloadFlags, a %s starts without our server',
  async (kind, { host, model, sandbox }) => {
    sandbox.prepareTerminal()
    model.on('main job', create('One'))
    const agent = await host.start('main job', {
      kind,
      extraArguments: `--managed-settings '{"disableSideloadFlags":true}'`,
    })
    await expect.poll(agent.tasks).toEqual(['- One'])
    await agent.reaches('idle')
    expect(agent.info()).toMatchObject({ omissions: ['subagent-lists'], outbox: [] })
    expect(agent.info().problem).toBeUndefined()
    expect(agent.notices()).toEqual([expect.stringContaining('disableSideloadFlags')])
    expect(agent.entries('prompt')).toHaveLength(1)
  },
)

test.for([[['projects']], [['projects', 'tasks']]])(
  'with %j cleaned up, the lists stay, and the log says why it is empty',
  async ([gone], { model, sandbox }) => {
    model.on('first job', create('One'), create('Two'), complete(1), begin(2), say('Resting'))
    const first = (await restart(sandbox)).host
    await (await first.start('first job')).reaches('idle')
    await expect.poll(() => hasSaved(sandbox, 'Resting')).toBe(true)
    await first.start()
    await first.shutDown()
    for (const name of gone) rmSync(join(sandbox.env.CLAUDE_CONFIG_DIR, name), { recursive: true })

    const { agents } = await restart(sandbox, (await restart(sandbox)).host)
    expect(agents.map((agent) => [agent.tasks(), agent.notices()])).toEqual([
      [['x One', '> Two'], [expect.stringContaining('cleanupPeriodDays')]],
      [[], []],
    ])
    model.on('second job', create('Three'))
    await agents[0].turn('second job')
    await expect
      .poll(() => [...agents[0].earlier().flat(), ...agents[0].tasks()])
      .toEqual(['x One', '> Two', '- Three'])
  },
)

test('a message of an unknown type is counted, and the doctor reports it', async ({ sandbox }) => {
  needs.posix()
  const news = `echo '{"type":"system","subtype":"weather","secret":"walnut"}'`
  sandbox.write('claude', `#!/bin/sh\n[ "$1" = -p ] && ${news} && ${news}\nexec ${CLAUDE.current} "$@"\n`)
  chmodSync((sandbox.env.TASKDECK_CLAUDE = join(sandbox.home, 'claude')), 0o755)
  const { host } = await restart(sandbox)
  await (await host.start('job')).reaches('idle')
  await host.shutDown()
  const { checks } = JSON.parse(taskdeck(['doctor', '--json'], { env: sandbox.env }).stdout)
  expect(checks.find(({ name }) => name === 'Messages')).toMatchObject({
    status: 'note',
    found: expect.stringMatching(/: system\/weather \(2\)\.$/),
  })
})
