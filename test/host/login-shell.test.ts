// A start from a dock or a menu, or over ssh, takes the variables of the user's profile.
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect } from 'vitest'
import which from 'which'
import { askShell } from '../../src/host/system/ask-shell.ts'
import { mergeEnvironments, needsLoginShell, NO_ANSWER, usersEnvironment } from '../../src/host/system/login-shell.ts'
import { agentCommand, taskdeck } from '../support/command.js'
import { withFarMachine } from '../support/far.js'
import { openHost, test as base } from '../support/host.js'
import { processesIn } from '../support/processes.js'
import { hasSaved } from '../support/sandbox.js'
import { say } from '../support/scripted-model.js'

const test = withFarMachine(base)

test.for([
  ['darwin', {}, true],
  ['linux', {}, true],
  ['linux', { TERM: 'dumb' }, true],
  ['win32', {}, false],
  ['darwin', { TERM: 'xterm' }, false],
  ['linux', { SHELL: undefined }, false],
])('on %s with %j, whether the shell is asked is %s', ([platform, env, isAsked]) => {
  expect(needsLoginShell({ SHELL: '/bin/zsh', ...env }, platform)).toBe(isAsked)
})

test("what Taskdeck was started with wins, but for a desktop's defaults and the PATH", () => {
  const launched = { PATH: '/bin:/own', AWS_PROFILE: 'given', HTTPS_PROXY: '', SSH_AUTH_SOCK: 'desktop' }
  const shells = { PATH: '/brew:/bin', AWS_PROFILE: 'usual', HTTPS_PROXY: 'usual', SSH_AUTH_SOCK: 'gpg', KEY: 'new' }
  expect(mergeEnvironments(launched, { ...shells, PWD: '/', SHLVL: '2', TERM: 'xterm' }, 'linux')).toEqual({
    ...{ PATH: '/brew:/bin:/own', AWS_PROFILE: 'given', HTTPS_PROXY: '', SSH_AUTH_SOCK: 'gpg', KEY: 'new' },
  })
})

test.for([
  ['darwin', {}, 'en_US.UTF-8'],
  ['darwin', { LANG: 'de_DE.UTF-8' }, 'de_DE.UTF-8'],
  ['darwin', { LC_ALL: 'C' }, undefined],
  ['linux', {}, undefined],
])('on %s, a profile that sets %o gives the locale %s', ([platform, shells, locale]) => {
  expect(mergeEnvironments({}, shells, platform).LANG).toBe(locale)
})

/** Leaves these variables to the profile alone. */
function moveToProfile(sandbox, names, more = '') {
  const lines = names.map((name) => `export ${name}='${sandbox.env[name]}'`)
  for (const name of names) delete sandbox.env[name]
  sandbox.write('.profile', ['echo Welcome', ...lines, more].join('\n'))
  sandbox.env.SHELL = '/bin/sh'
}

function filesHolding(folder, text) {
  const paths = readdirSync(folder, { recursive: true }).map((path) => join(folder, path))
  return paths.filter((path) => statSync(path).isFile() && readFileSync(path).includes(text))
}

describe.skipIf(process.platform === 'win32')('with a real shell', () => {
  const bare = ({ home, env }) => ({ HOME: home, PATH: env.PATH, XDG_CONFIG_HOME: join(home, '.config') })
  const POSIX = 'echo Hello; env; export FROM_PROFILE=yes; printf "no line break"'
  const PROFILES = {
    sh: ['.profile', POSIX],
    bash: ['.bash_profile', POSIX],
    zsh: ['.zshrc', POSIX],
    fish: ['.config/fish/config.fish', 'echo Hello; set -gx FROM_PROFILE yes'],
    tcsh: ['.login', 'echo Hello\nsetenv FROM_PROFILE yes\n'],
    nu: ['.config/nushell/config.nu', 'print Hello; $env.FROM_PROFILE = "yes"'],
  }
  for (const [name, profile] of Object.entries(PROFILES)) {
    const shell = which.sync(name, { nothrow: true })
    test.skipIf(!shell)(`${name} gives its variables whole, whatever its profile prints`, async ({ sandbox }) => {
      sandbox.write(...profile)
      const odd = { ODD: `two\nlines='"$é\\\n`, NODE_OPTIONS: '--require /no/such/file' }
      const answer = await askShell(shell, { ...bare(sandbox), ...odd, LANG: 'C.UTF-8' })
      expect(answer).toMatchObject({ FROM_PROFILE: 'yes', ...odd })
      expect(Object.keys(answer).filter((some) => /TASKDECK|ELECTRON/.test(some))).toEqual([])
    })
  }

  test.for([
    ['hangs', 'sleep 600', 300],
    ['turns into another program', 'exec true', 60_000],
  ])('a shell that %s when it is interactive is asked again, plainly', async ([, line, interactive], { sandbox }) => {
    sandbox.write('.profile', `export KEY=yes; case $- in *i*) ${line} ;; esac`)
    expect(await askShell('/bin/sh', bare(sandbox), { interactive, plain: 60_000 })).toMatchObject({ KEY: 'yes' })
    await expect.poll(() => processesIn(sandbox)).toEqual([])
  })

  test('a daemon that holds the pipe holds up no answer', async ({ sandbox }) => {
    sandbox.write('.profile', 'export KEY=yes; (while [ -d "$HOME" ]; do sleep 0.1; done) &')
    const never = { interactive: 600_000, plain: 600_000 }
    expect(await askShell('/bin/sh', bare(sandbox), never)).toMatchObject({ KEY: 'yes' })
  })

  test("one client's variables never reach another", async ({ sandbox }) => {
    const env = { ...bare(sandbox), SHELL: '/bin/sh' }
    expect(await usersEnvironment({ ...env, SECRET: 'of the first' })).toHaveProperty('SECRET')
    expect(await usersEnvironment(env)).not.toHaveProperty('SECRET')
  })

  test('a shell that fails is told of, and agents still start', async ({ sandbox, model }) => {
    sandbox.env.SHELL = '/no/such/shell'
    const host = await openHost(sandbox)
    sandbox.beforeDispose(host.shutDown)
    model.on('job', say('Done.'))
    await (await host.start('job')).reaches('idle')
    expect(host.state.notices).toEqual([NO_ANSWER])
  })

  test("tabs show before the shell answers, and the rest waits for the profile's Claude folder", async ({
    sandbox,
  }) => {
    sandbox.writeTask('of-the-profile', 1, 'One')
    moveToProfile(sandbox, ['CLAUDE_CONFIG_DIR'], 'until [ -e "$HOME/go" ]; do sleep 0.05; done')
    const host = await openHost(sandbox)
    sandbox.beforeDispose(host.shutDown)
    expect(host.state.order).toEqual([])
    const names = host.ask({ type: 'list-names' })
    await host.ask({ type: 'ping' })
    sandbox.write('go', '')
    expect(await names).toEqual(['of-the-profile'])
    expect(taskdeck(['doctor'], { env: sandbox.env }).stdout).toMatch(/ok +Claude's folder +\S+claude-config\n/)
  })

  test("an agent gets the profile's key, and Taskdeck neither stores nor logs it", async ({ sandbox, model }) => {
    const { ANTHROPIC_API_KEY: key, TASKDECK_HOME: dataFolder } = sandbox.env
    const before = { env: { ...sandbox.env } }
    moveToProfile(sandbox, ['ANTHROPIC_API_KEY', 'CLAUDE_CONFIG_DIR'], 'env; env >&2')
    model.on('job', say('Done by the key.'))
    const agent = agentCommand(sandbox)
    expect(await agent.printed('wait', await agent.printed('start', '--prompt', 'job'))).toBe('idle')
    await agent.printed('stop', '--all')
    expect(hasSaved(before, 'Done by the key.')).toBe(true)
    expect(filesHolding(dataFolder, before.env.CLAUDE_CONFIG_DIR)).not.toEqual([])
    expect(filesHolding(dataFolder, key)).toEqual([])
  })

  test('a profile moves neither the data folder nor the Claude folder of an older tab', async ({ sandbox, model }) => {
    const { CLAUDE_CONFIG_DIR: named, TASKDECK_HOME: _, ...env } = sandbox.env
    sandbox.env = { ...env, SHELL: '/bin/sh' }
    const report = `echo "[$CLAUDE_CONFIG_DIR] $TASKDECK_HOME" >"$HOME/seen"; exec '${env.TASKDECK_CLAUDE}' "$@"`
    writeFileSync((sandbox.env.TASKDECK_CLAUDE = join(sandbox.home, 'claude')), `#!/bin/sh\n${report}`, { mode: 0o755 })
    model.on('job', say('Done.'))
    const agent = agentCommand(sandbox)
    const id = await agent.printed('start', '--prompt', 'job')
    await agent.printed('wait', id)
    await agent.printed('stop', '--all')
    sandbox.write('.profile', `export CLAUDE_CONFIG_DIR='${named}' TASKDECK_HOME="$HOME/elsewhere"`)
    await agent.printed('send', id, 'job')
    expect(readFileSync(join(sandbox.home, 'seen'), 'utf8')).toMatch(/^\[\] .*\/Taskdeck\n/)
  })

  test("an agent on another machine gets that machine's profile", async ({ sandbox, far }) => {
    moveToProfile(far, ['ANTHROPIC_API_KEY'])
    await far.listen()
    far.model.on('job', say('Done.'))
    const agent = agentCommand(sandbox, '--host', 'far')
    expect(await agent.printed('wait', await agent.printed('start', far.project, '--prompt', 'job'))).toBe('idle')
  })
})
