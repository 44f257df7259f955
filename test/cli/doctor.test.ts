import { readdirSync } from 'node:fs'
import { expect } from 'vitest'
import { version } from '../../package.json'
import { taskdeck } from '../support/command.js'
import { test } from '../support/host.js'
import { CLAUDE } from '../support/sandbox.js'

function examine(env) {
  const { status, stdout } = taskdeck(['doctor', '--json'], { env })
  const checks = JSON.parse(stdout).checks.map(({ name, status, found, nextStep = '' }) => [
    name,
    `${status}: ${found} ${nextStep}`,
  ])
  return { exit: status, ...Object.fromEntries(checks) }
}

test.for(Object.keys(CLAUDE))('it finds Claude Code %s, and asks the model nothing', (name, { sandbox, model }) => {
  const found = examine({ ...sandbox.env, TASKDECK_CLAUDE: CLAUDE[name] })
  expect(found['Claude Code']).toContain(`, at ${CLAUDE[name]}`)
  expect(found.Login).toMatch(name === '2.0.76' ? /^note: This version/ : /^ok/)
  expect(found.Display).toMatch(process.platform === 'linux' ? /^note: There is none/ : /^ok/)
  expect(model.requests).toEqual([])
})

test('it names each thing that is missing, says what to do, and changes nothing', ({ sandbox }) => {
  const { ANTHROPIC_API_KEY: _, ...loggedOut } = sandbox.env
  expect(examine(loggedOut)).toMatchObject({ exit: 1, Login: expect.stringMatching(/^missing.*\/login/) })

  sandbox.write('file', '')
  const broken = {
    TASKDECK_CLAUDE: '/no/claude',
    TASKDECK_HOME: `${sandbox.home}/file/data`,
    ELECTRON_OVERRIDE_DIST_PATH: '/no',
  }
  expect(examine({ ...sandbox.env, ...broken })).toMatchObject({
    exit: 1,
    'Claude Code': expect.stringMatching(/^missing: TASKDECK_CLAUDE names \/no\/claude.*Install Claude Code/),
    'Data folder': expect.stringMatching(/^missing.*not a folder.*TASKDECK_HOME/),
    Electron: expect.stringMatching(/^missing.*install-electron/),
  })

  sandbox.write('taskdeck/settings.json', { version: 1, fontSize: 'big' })
  expect(taskdeck(['doctor'], { env: sandbox.env }).stdout).toMatch(/note +Settings +.*fontSize/)
  expect(readdirSync(sandbox.env.TASKDECK_HOME)).toEqual(['settings.json'])
})

test('--help names every command and variable, and --version the version', () => {
  const { stdout } = taskdeck(['--help'])
  for (const command of ['open', 'run', 'demo', 'tasks', 'mcp', 'doctor']) {
    expect(stdout).toContain(`\n  ${command} `)
    expect(taskdeck([command, '--help']).stdout).toContain(`Usage: taskdeck ${command}`)
  }
  for (const variable of ['TASKDECK_HOME', 'TASKDECK_CLAUDE', 'CLAUDE_CONFIG_DIR']) expect(stdout).toContain(variable)
  expect(taskdeck(['--version'])).toMatchObject({ status: 0, stdout: `${version}\n` })
})

test.for([
  [['--worktree', '../up'], 'must be a name for a branch'],
  [['--worktree', 'side'], 'is not in a git repository'],
  [['--conversation', '--team'], 'cannot be used with'],
])('%j is wrong usage', ([args, why], { sandbox }) => {
  expect(taskdeck(args, { env: sandbox.env, cwd: sandbox.project })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(why),
  })
})
