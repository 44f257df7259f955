import { readFileSync } from 'node:fs'
import { expect } from 'vitest'
import { readExtraArguments, withoutBypass } from '../../src/core/launch/extra-arguments'
import { test } from '../support/host.js'
import { call } from '../support/scripted-model.js'
import { complete, create } from '../support/task-calls.js'

test('extra arguments are split as a shell would, and nothing in them is run', () => {
  expect(
    readExtraArguments(`--add-dir "../my lib" '$(date)' --append-system-prompt="Be brief" --debug`, 'linux'),
  ).toEqual({
    args: ['--add-dir', '../my lib', '$(date)', '--debug'],
    systemPrompt: 'Be brief',
  })
})

test.for([
  ['hello --debug', 'must start with a flag'],
  ['--add-dir "open', /quote/],
  ['--debug --resume=1', '--resume cannot be among them'],
  ['--settings x.json', '--settings cannot be among them'],
  ['--debug -- hello', '-- cannot be among them'],
])('the extra arguments %s start no agent', async ([extraArguments, why], { host }) => {
  await expect(host.start('job', { extraArguments })).rejects.toThrow(why)
  expect(host.state.order).toEqual([])
})

test('only the chosen kinds of notification are sent', async ({ host, model }) => {
  await host.ask({
    type: 'change-settings',
    change: { notifications: { needsYou: true, failed: true, finished: false } },
  })
  model.on('job', create('One'), complete(1), call('Bash', { command: 'touch made' }))
  const agent = await host.start('job')
  await agent.reaches('needs-you')
  await expect.poll(agent.tasks).toEqual(['x One'])
  expect(host.attentions.map(({ title }) => title)).toEqual(['job needs you'])
})

test.for([{ fontSize: 400 }, { theme: 'pink' }, { keys: { tasks: ['$mod+(.*)'] } }])(
  'the setting %j is refused',
  async (change, { host }) => {
    const before = host.state.settings
    await expect(host.ask({ type: 'change-settings', change })).rejects.toThrow('Invalid')
    expect(host.state.settings).toEqual(before)
  },
)

test('an agent that is started on a task inherits extra arguments, but none that bypass permissions', () => {
  const line = '--disallowedTools "Bash(rm *)" --dangerously-skip-permissions --permission-mode bypassPermissions'
  expect(readExtraArguments(withoutBypass(line, 'linux'), 'linux').args).toEqual(['--disallowedTools', 'Bash(rm *)'])
})

test("a command's words stay out of the error log", async ({ host, sandbox }) => {
  await host.ask({ type: 'start-command', folder: sandbox.project, command: ['KEY=secret python agent.py'] })
  await host.agent(host.state.selectedId).reaches('failed')
  const logged = readFileSync(await host.ask({ type: 'find-error-log' }), 'utf8')
  expect([logged.includes('Its command failed.'), logged.includes('secret')]).toEqual([true, false])
})
