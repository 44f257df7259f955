import { readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { expect } from 'vitest'
import { agentCommand } from '../support/command.js'
import { withFarMachine } from '../support/far.js'
import { test as base } from '../support/host.js'
import { needs } from '../support/needs.js'
import { hostsIn, processesIn } from '../support/processes.js'
import {
  commitsOn,
  PLAN_IT,
  prepareRun,
  scriptWorker,
  taskDone,
  TOLD,
  worktreesLeft,
  writeHere,
} from '../support/runs.js'
import { hasSaved } from '../support/sandbox.js'
import { call, gate, say } from '../support/scripted-model.js'

const test = withFarMachine(base).extend({ agent: ({ sandbox }, use) => use(agentCommand(sandbox)) })

async function startLead(agent, folder = '.') {
  await agent.printed('start', folder, '--name', 'lead', '--prompt', PLAN_IT, '--permission-mode', 'acceptEdits')
  await agent.printed('wait', 'lead')
}

test('a run whose host is killed in mid-turn and in mid-check finishes, with nothing done twice or left behind', async ({
  agent,
  sandbox,
  model,
}) => {
  needs.posix()
  prepareRun(sandbox)
  sandbox.write('project/README.md', 'Half an edit\n')
  const planting = gate()
  scriptWorker(sandbox, 2, writeHere('Plant.txt', 'x'), [planting, say('Never said')])
  model.on(TOLD.carryOn, taskDone('Planted'))
  await startLead(agent)
  const check = `test $TASKDECK_TASK != 3 -o -e ~/go || { ${sandbox.marking('checking')}; tail -f /dev/null; }`
  expect(await agent('run-list', 'lead', '--check', check, '--setup', 'echo $TASKDECK_TASK >> ~/setups')).toEqual({
    status: 0,
    stdout: 'taskdeck-run\n',
    stderr: expect.stringContaining('starts without 1 uncommitted file'),
  })
  await planting.reached
  await expect.poll(() => sandbox.marks().length > 0 && hasSaved(sandbox, 'Plant.txt'), { timeout: 60_000 }).toBe(true)
  const waiting = agent('wait', 'lead', '--timeout', '0')
  expect(await waiting).toMatchObject({ status: 124 })
  process.kill(hostsIn(sandbox)[0].pid, 'SIGKILL')
  await expect.poll(() => processesIn(sandbox)).toEqual([])

  sandbox.write('go', '')
  expect(await agent('wait', 'lead')).toMatchObject({ status: 0 })
  expect(commitsOn(sandbox, 'taskdeck-run').sort()).toEqual(['Dig', 'Fence', 'Plant', 'Water'])
  expect(readFileSync(join(sandbox.home, 'setups'), 'utf8').match(/\d/g).sort()).toEqual(['1', '2', '3', '4'])
  const firstTurns = model.requests.filter(
    ({ tools, messages }) => tools?.length && !messages.some(({ role }) => role === 'assistant'),
  )
  const briefs = firstTurns.flatMap(({ messages }) => /Task #(\d)/.exec(JSON.stringify(messages))?.[1] ?? [])
  expect(briefs.sort()).toEqual(['1', '2', '3', '4'])
  const [lead, ...others] = await agent.list()
  expect([lead.run.state, lead.summary, others]).toEqual(['finished', '4/4', []])
  expect(lead.run.tasks[3].commit).toBe(sandbox.git('rev-parse', 'taskdeck-run').trim())
  expect(sandbox.git('status', '--porcelain', '--branch')).toBe('## main\n M README.md\n')
  expect(worktreesLeft(sandbox)).toEqual([])
  await expect.poll(() => processesIn(sandbox)).toEqual([])
})

test('a script hears what a run needs, and steers it', async ({ agent, sandbox, model }) => {
  needs.posix()
  prepareRun(sandbox, { Dig: [], Plant: [1] })
  scriptWorker(sandbox, 1, call('Bash', { command: 'node -e 1' }))
  model.on(TOLD.carryOn, taskDone('Dug'))
  await startLead(agent)
  for (const flags of [
    ['--parallel', '0'],
    ['--parallel', 'x'],
    ['--check', ' '],
    ['--limit', '0'],
  ])
    expect(await agent('run-list', 'lead', ...flags)).toMatchObject({ status: 2 })
  expect(await agent('run', 'lead', 'skip')).toMatchObject({ status: 2 })
  expect(await agent('run', 'lead')).toMatchObject({ status: 1, stderr: 'taskdeck: lead has no run.\n' })
  expect(await agent('run-list', 'lead', '--branch', 'main')).toMatchObject({ status: 1 })

  await agent.printed('run-list', 'lead', '--branch', 'garden', '--review', '--limit', '$5')
  expect(await agent('wait', 'lead')).toMatchObject({ status: 3, stdout: expect.stringMatching(/Task 1: .*node -e 1/) })
  expect((await agent('answer', 'lead', 'allow')).stderr).toContain((await agent.list())[1].id)
  await agent.printed('stop', '--all')
  await expect.poll(() => processesIn(sandbox)).toEqual([])
  expect(await agent.printed('run', 'lead')).toMatch(
    /^stopped on garden.*\nTASK .*\n1 +waiting +Dig +stopped\n2 +waiting +Plant +for 1$/,
  )

  await agent.printed('run', 'lead', 'resume', '--no-limit')
  expect(await agent('wait', 'lead')).toMatchObject({ status: 3, stdout: expect.stringContaining('your review') })
  await agent.printed('run', 'lead', 'skip', '2')
  await agent.printed('run', 'lead', 'merge', '1')
  expect(await agent('wait', 'lead')).toMatchObject({ status: 0 })
  expect(commitsOn(sandbox, 'garden')).toEqual(['Dig'])
})

test('a run goes on with no client, on another machine', async ({ sandbox, far }) => {
  await far.listen()
  const agent = agentCommand(sandbox, '--host', 'far')
  prepareRun(far, { Dig: [], Plant: [1] })
  const digging = gate()
  scriptWorker(far, 1, [digging, taskDone('Dug')])
  await startLead(agent, basename(far.project))
  await agent.printed('run-list', 'lead', '--branch', 'garden')
  await digging.reached
  await expect.poll(far.relays).toEqual([])
  digging.open()
  await expect.poll(() => commitsOn(far, 'garden')).toEqual(['Dig', 'Plant'])
  expect(await agent('wait', 'lead')).toMatchObject({ status: 0 })
})
