import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import {
  chmodSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { beforeEach, describe, expect, test as base, vi } from 'vitest'
import which from 'which'
import { serveAskpass } from '../../src/client/ssh/askpass'
import { machinesInSshConfig } from '../../src/client/ssh/known-machines'
import { openSsh, SshError } from '../../src/client/ssh/open-ssh'
import { shellWord } from '../../src/core/text'
import { capture } from '../../src/host/system/capture'
import { needs } from '../support/needs.js'
import { withSlashes } from '../support/paths.js'
import { processesIn } from '../support/processes.js'
import { createSandbox, ROOT } from '../support/sandbox.js'
import { hasSshd, startSshd } from '../support/sshd.js'

/** Prints one line about itself and what a PTY gave it, and then echoes. */
const RELAY = `
function begin(pty) {
  console.log(JSON.stringify({ pty, script: __filename, env: process.env, pid: process.pid }))
  process.stdin.pipe(process.stdout)
}
try {
  const terminal = require('@lydell/node-pty').spawn('/bin/sh', ['-c', 'echo works; read line'])
  terminal.onData((text) => { terminal.kill(); terminal.onExit(() => begin(text.trim())) })
} catch {
  begin('none')
}`

const PLATFORM = `${process.platform}-${process.arch}`

// eslint-disable-next-line no-empty-pattern -- vitest reads a fixture's needs from this pattern
const withSandbox = async ({}, use) => {
  const sandbox = await createSandbox()
  await use(sandbox)
  await sandbox.dispose()
}

const test = base.extend({
  near: withSandbox,
  far: withSandbox,
  async appFolder({ near }, use) {
    const folder = near.makeFolder("the app's folder")
    cpSync(join(ROOT, 'out'), join(folder, 'out'), { recursive: true, filter: (path) => !path.endsWith('renderer') })
    near.write("the app's folder/out/main/relay.cjs", RELAY)
    await use(folder)
  },
  async serve({ near, far, appFolder }, use) {
    await use(async (serverOptions) => {
      const sshd = await startSshd(far, serverOptions)
      const open = ({ machine = sshd.machine, flags = '', ...options } = {}) => {
        const env = { ...near.env, TASKDECK_SSH: `${sshd.env.TASKDECK_SSH} ${flags}` }
        return openSsh(machine, { env, appFolder, ...options })
      }
      const greet = async (options) => {
        const stream = await open(options)
        return JSON.parse(await buffer(stream.end()))
      }
      return { ...sshd, open, greet }
    })
  },
})

async function failureOf(opening) {
  const error = await opening.catch((caught) => caught)
  expect(error).toBeInstanceOf(SshError)
  return `${error.isPassing ? 'passing' : 'lasting'}: ${error.message}`
}

function writeProgram(sandbox, path, script) {
  sandbox.write(path, `#!/bin/sh\n${script}\n`)
  chmodSync(join(sandbox.home, path), 0o755)
  return join(sandbox.home, path)
}

/** Puts a `node` first on the PATH that runs this code before all else. */
function disguiseNode(far, code) {
  far.write('disguise.cjs', code)
  const command = `exec ${shellWord(process.execPath)} --require ${shellWord(join(far.home, 'disguise.cjs'))} "$@"`
  far.env.PATH = `${dirname(writeProgram(far, 'disguised/node', command))}:${far.env.PATH}`
}

const claiming = (facts) =>
  `for (const [name, value] of Object.entries(${JSON.stringify(facts)})) Object.defineProperty(process, name, { value })`

/** Leaves no Node on the PATH, and makes the login shell a bash that reads the sandbox's files but not /etc/profile. */
function hideNode(far) {
  far.env.PATH = far.makeFolder('tools')
  for (const tool of ['sh', 'sleep', 'touch']) symlinkSync(which.sync(tool), join(far.env.PATH, tool))
  const bash = `exec ${which.sync('bash')} --noprofile`
  const script = `case $1 in *l*) ${bash} "$1" ". ~/.profile; $2" ;; *) ${bash} "$@" ;; esac`
  far.env.SHELL = writeProgram(far, 'login-shell', script)
}

function installNodeAside(far) {
  const folder = far.makeFolder("nvm's versions/bin")
  symlinkSync(process.execPath, join(folder, 'node'))
  return folder
}

const bundlesOn = ({ env }) => {
  const folder = join(env.HOME, '.taskdeck')
  return existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : []
}
const modeOf = (...path) => (statSync(join(...path)).mode & 0o777).toString(8)
const leftOver = (sandbox) => processesIn(sandbox).map(({ command }) => command)
const answering = (...answers) => vi.fn(async () => answers.shift())
const questionsOf = (ask) => ask.mock.calls.map(([{ kind, text }]) => `${kind}: ${text}`)

describe.skipIf(!hasSshd)('over a real sshd', () => {
  test('the first connection installs for the user alone, and the second copies nothing', async ({ serve, far }) => {
    const sshd = await serve()
    const stages = []
    const onStage = (stage) => stages.push(stage)
    const { pty, script } = await sshd.greet({ onStage })
    const [bundle] = bundlesOn(far)
    expect(bundle).toMatch(new RegExp(`/[0-9a-f]{16}-${PLATFORM}$`))
    expect([pty, script]).toEqual(['works', join(bundle, 'out/main/relay.cjs')])
    expect([modeOf(dirname(bundle)), modeOf(bundle), modeOf(script)]).toEqual(['700', '700', '600'])
    const has = (path) => existsSync(join(bundle, path))
    expect(['out/main/index.cjs', 'out/remote'].filter(has)).toEqual([])
    expect(['out/main/cli.cjs', 'out/main/licenses.md', 'node_modules/@lydell/node-pty/LICENSE'].every(has)).toBe(true)

    const before = sshd.bytesMoved()
    await sshd.greet({ onStage })
    expect(sshd.bytesMoved() - before).toBeLessThan(20_000)
    expect([stages, sshd.connectionCount()]).toEqual([['connecting', 'installing', 'connecting'], 2])
  })

  test('banners and an awkward home do no harm, and bytes pass unchanged', async ({ serve, far, near }) => {
    const home = `it's a "home" $HOME`
    far.env.HOME = far.makeFolder(home)
    for (const file of ['.bashrc', '.zshenv'])
      far.write(`${home}/${file}`, String.raw`printf 'Welcome\n\377%0100000d' 0; printf 'no newline' >&2`)
    near.env.NEAR_SECRET = 'stays here'
    const sshd = await serve({ banner: 'Authorised use only' })
    const sent = randomBytes(3_000_000)
    const received = await buffer((await sshd.open()).end(sent))
    const greeting = received.subarray(0, -sent.length).toString()
    expect(received.subarray(-sent.length).equals(sent)).toBe(true)
    expect(JSON.parse(greeting)).toMatchObject({ pty: 'works', script: expect.stringContaining(home) })
    expect(greeting).not.toMatch(/NEAR_SECRET|SSH_AUTH_SOCK|SSH_TTY/)
  })

  test("the user's config cannot add a terminal or a command", async ({ serve, far }) => {
    const sshd = await serve()
    const config = readFileSync(join(far.home, 'sshd/ssh_config'), 'utf8')
    far.write('sshd/ssh_config', `${config}RequestTTY force\nRemoteCommand tmux\n`)
    expect((await sshd.greet()).env.SSH_TTY).toBeUndefined()
  })

  test.for(['NAME=value', 'cd / &&'])('TASKDECK_SSH may begin with %s', async (start, { serve, near }) => {
    const sshd = await serve()
    const env = { ...near.env, TASKDECK_SSH: `${start} ${sshd.env.TASKDECK_SSH}` }
    const stream = await sshd.open({ env })
    await once(stream, 'data')
    stream.destroy()
    await expect.poll(() => leftOver(near)).toEqual([])
  })

  test('destroying the stream ends ssh and the relay', async ({ serve, near, far }) => {
    const stream = await (await serve()).open()
    await once(stream, 'data')
    stream.destroy()
    await expect.poll(() => [...leftOver(near), ...leftOver(far)]).toEqual([])
  })

  test('a cut link closes the stream, and is a passing failure until it is mended', async ({ serve }) => {
    const sshd = await serve()
    const stream = await sshd.open()
    await once(stream, 'data')
    sshd.cut()
    stream.write(randomBytes(1_000_000))
    await once(stream, 'close')
    expect(await failureOf(sshd.open())).toMatch(/^passing: Could not connect to far\. .*Connection (reset|closed)/)
    sshd.mend()
    sshd.setDelay(20)
    expect((await sshd.greet()).pty).toBe('works')
  })

  test('a silent link times out, or is given up when the caller says', async ({ serve, near }) => {
    const sshd = await serve()
    const stream = await sshd.open({ flags: '-o ServerAliveInterval=1 -o ServerAliveCountMax=1' })
    sshd.freeze()
    await once(stream.resume(), 'close')
    expect(await failureOf(sshd.open({ flags: '-o ConnectTimeout=1' }))).toMatch(/^passing: .*far.*timed out/)

    const caller = new AbortController()
    const failure = failureOf(sshd.open({ signal: caller.signal }))
    await expect.poll(sshd.connectionCount).toBe(3)
    caller.abort()
    expect(await failure).toBe('lasting: The connection to far was cancelled.')
    await expect.poll(() => leftOver(near)).toEqual([])
  })

  test('a link cut in mid-copy leaves nothing, and clients at once share one bundle', async ({ serve, far }) => {
    const sshd = await serve()
    const onStage = (stage) => stage === 'installing' && sshd.cutAfter(100_000)
    expect(await failureOf(sshd.open({ onStage }))).toMatch(/^passing: Could not connect to far/)
    await expect.poll(() => leftOver(far)).toEqual([])
    expect(bundlesOn(far)).toEqual([])

    sshd.mend()
    const greetings = await Promise.all([sshd.greet(), sshd.greet(), sshd.greet()])
    expect(greetings.map(({ pty }) => pty)).toEqual(['works', 'works', 'works'])
    expect(bundlesOn(far)).toHaveLength(1)
  })

  test('an install removes bundles unused for 30 days, and mends a damaged one', async ({ serve, far, near }) => {
    const sshd = await serve()
    const age = (folder, days) => utimesSync(folder, new Date(), new Date(Date.now() - days * 86_400_000))
    const { script } = await sshd.greet()
    const [used] = bundlesOn(far)
    age(used, 40)
    await sshd.greet()
    const ages = { '0000000000000000-linux-x64': 31, '1111111111111111-linux-x64': 29, notes: 99 }
    for (const [name, days] of Object.entries(ages)) age(far.makeFolder(`.taskdeck/${name}`), days)

    near.write("the app's folder/out/main/relay.cjs", `${RELAY}// a later release`)
    const later = await sshd.greet()
    expect(later.script).not.toBe(script)
    expect(bundlesOn(far)).toHaveLength(4)
    expect(bundlesOn(far).join()).not.toContain('0000000000000000')

    rmSync(later.script)
    expect((await sshd.greet()).script).toBe(later.script)
  })

  test.for([
    ['linux', 'arm64', '7f454c46', 18, 0xb7],
    ['linux', 'x64', '7f454c46', 18, 0x3e],
    ['darwin', 'arm64', 'cffaedfe', 4, 0x0c],
    ['darwin', 'x64', 'cffaedfe', 4, 0x07],
  ])('%s on %s gets its own binary', async ([platform, arch, magic, cpuOffset, cpu], { serve, far }) => {
    disguiseNode(far, claiming({ platform, arch }))
    await (await serve()).greet()
    const packages = join(bundlesOn(far)[0], 'node_modules/@lydell')
    const prebuilt = `node-pty-${platform}-${arch}`
    expect(readdirSync(packages)).toEqual(['node-pty', prebuilt])
    const binary = readFileSync(join(packages, prebuilt, 'pty.node'))
    expect([binary.toString('hex', 0, 4), binary[cpuOffset]]).toEqual([magic, cpu])
    if (platform === 'darwin') expect(modeOf(packages, prebuilt, 'spawn-helper')).toBe('700')
  })

  test('a platform with no prebuilt runs without the PTY', async ({ serve, far }) => {
    disguiseNode(far, claiming({ arch: 'riscv64' }))
    expect(await (await serve()).greet()).toMatchObject({ pty: 'none', script: expect.stringContaining('-riscv64/') })
  })

  test('Windows is named as unsupported', async ({ serve, far }) => {
    disguiseNode(far, claiming({ platform: 'win32' }))
    expect(await failureOf((await serve()).open())).toMatch(/^lasting: far runs Windows, which is not supported/)
  })

  test('a full disk is named, and nothing is left on it', async ({ serve, far }) => {
    disguiseNode(far, `require('fs').writeFileSync = () => { throw Object.assign(new Error(), { code: 'ENOSPC' }) }`)
    expect(await failureOf((await serve()).open())).toBe(
      'lasting: Could not copy Taskdeck to ~/.taskdeck on far: the disk is full.',
    )
    expect(bundlesOn(far)).toEqual([])
  })

  test('a missing Node is named, and so is an old one', async ({ serve, far }) => {
    hideNode(far)
    const sshd = await serve()
    expect(await failureOf(sshd.open())).toBe('lasting: Node 20 or later was not found on far.')
    disguiseNode(far, claiming({ versions: { node: '18.19.1' } }))
    expect(await failureOf(sshd.open())).toBe('lasting: Node 20 or later was not found on far. It has Node 18.19.1.')
  })

  test.for(['.bashrc', '.profile'])('a Node that %s adds wins over an old one', async (file, { serve, far }) => {
    hideNode(far)
    disguiseNode(far, claiming({ versions: { node: '18.19.1' } }))
    const folder = installNodeAside(far)
    const profile = `case $- in *i*) ;; *) return ;; esac; printf Hello; read name; PATH=${shellWord(folder)}:$PATH`
    far.write(file, profile)
    const { pty, env } = await (await serve()).greet()
    expect([pty, env.PATH.split(':')[0]]).toEqual(['works', folder])
    await expect.poll(() => leftOver(far), { timeout: 4_000 }).toEqual([])
  })

  test('a profile that never ends is given up', async ({ serve, far }) => {
    hideNode(far)
    far.write('.profile', 'kill -STOP $$')
    far.write('.bashrc', `case $- in *i*) PATH=${shellWord(installNodeAside(far))}:$PATH ;; esac`)
    expect((await (await serve()).greet()).pty).toBe('works')
  })

  test('the host key and the passphrase are asked about, once each', async ({ serve, near }) => {
    const sshd = await serve({ hostKey: 'unknown', passphrase: `it's "secret"` })
    const ask = answering('yes', `it's "secret"`)
    expect((await sshd.greet({ ask })).pty).toBe('works')
    expect(questionsOf(ask)).toEqual([
      expect.stringMatching(/^yes-no: The authenticity of host .*\n.*SHA256:/),
      expect.stringMatching(/^secret: Enter passphrase for key/),
    ])
    expect(readdirSync(near.env.TMPDIR)).toEqual([])
  })

  test("a jump host's questions are asked too, and its refusal is the cause", async ({ serve }) => {
    const sshd = await serve({ passphrase: 'secret' })
    const machine = sshd.machineBehindJump
    const ask = answering('secret', 'secret')
    expect((await sshd.greet({ machine, ask })).pty).toBe('works')
    expect(ask).toHaveBeenCalledTimes(2)
    expect(await failureOf(sshd.open({ machine, ask: async () => 'wrong' }))).toMatch(
      /^lasting: Could not connect to beyond\. \S+ Permission denied \(publickey\)\.$/,
    )
  })

  test.for([
    ['unknown', 'Host key verification failed.'],
    ['changed', 'Its host key has changed since ssh last saw it.'],
  ])('a host key that is %s and not accepted is a lasting failure', async ([hostKey, cause], { serve }) => {
    const sshd = await serve({ hostKey })
    expect(await failureOf(sshd.open({ ask: answering('no') }))).toBe(`lasting: Could not connect to far. ${cause}`)
  })

  test("a wrong password gives ssh's words without the banner", async ({ serve }) => {
    const sshd = await serve({ asksPassword: true, banner: '\x1b[31mConnection refused to strangers' })
    const ask = answering('wrong')
    expect(await failureOf(sshd.open({ ask, flags: '-o NumberOfPasswordPrompts=1' }))).toMatch(
      /^lasting: Could not connect to far\. \S+ Permission denied \(publickey,password\)\.$/,
    )
    expect(questionsOf(ask)).toEqual([expect.stringMatching(/^secret: .*password:$/)])
    expect(sshd.log()).toContain('Failed password')
  })

  test.for(['machine', 'machineBehindJump'])('a cancel sends no password to the %s', async (name, { serve, near }) => {
    const sshd = await serve({ asksPassword: true })
    const ask = answering(undefined)
    expect(await failureOf(sshd.open({ machine: sshd[name], ask }))).toMatch(/^lasting: .* was cancelled\.$/)
    await expect.poll(sshd.log).toMatch(/Connection (closed|reset) by invalid user/)
    expect(sshd.log()).not.toMatch(/Failed (password|none)/)
    expect([ask.mock.calls.length, readdirSync(near.env.TMPDIR)]).toEqual([1, []])
    await expect.poll(() => leftOver(near)).toEqual([])
  })

  test('an open question is withdrawn when the caller gives up', async ({ serve }) => {
    const sshd = await serve({ passphrase: 'secret' })
    const caller = new AbortController()
    const ask = vi.fn(() => new Promise(() => caller.abort()))
    expect(await failureOf(sshd.open({ ask, signal: caller.signal }))).toContain('cancelled')
    await expect.poll(() => ask.mock.calls[0][1].aborted).toBe(true)
  })
})

describe('with no server', () => {
  beforeEach(needs.posix)

  test.for(['', '-V', 'two words', 'line\nbreak', 'bell\x07'])('%j is no machine', async (name, { near }) => {
    const env = { ...near.env, TASKDECK_SSH: `${near.marking('ran')}; true` }
    expect(await failureOf(openSsh(name, { env, appFolder: ROOT }))).toMatch(/^lasting: ".*" is not the name of a/)
    expect(near.marks()).toEqual([])
  })

  test('a missing ssh is named', async ({ near }) => {
    const open = (env) =>
      failureOf(openSsh('far', { env: { PATH: near.makeFolder('empty'), ...env }, appFolder: ROOT }))
    expect(await open()).toMatch(/^lasting: Could not connect to far\. ssh was not found/)
    expect(await open({ TASKDECK_SSH: 'my-ssh' })).toMatch(/^lasting: .*far\. TASKDECK_SSH: .*my-ssh.*not found\.$/)
  })

  test.for([
    [255, 'ssh: Could not resolve hostname far: Name or service not known', 'passing: Could not connect to far.'],
    [255, 'ssh: connect to host far port 22: Connection refused', 'passing: Could not connect to far.'],
    [255, 'config: terminating, 1 bad configuration options', 'lasting: Could not connect to far.'],
    [1, "'sh' is not recognized", 'lasting: Could not run sh on far, so its system may be unsupported.'],
  ])('status %i with "%s" is explained', async ([status, words, start], { near }) => {
    const script = `printf 'A banner\\n\\033[1m%s\\r\\n' ${shellWord(words)} >&2; exit ${status}`
    const env = { ...near.env, TASKDECK_SSH: writeProgram(near, 'failing-ssh', script) }
    expect(await failureOf(openSsh('far', { env, appFolder: ROOT }))).toBe(`${start} ${words}.`)
  })

  test("a login's time limit leaves out the time that a question is open", async ({ near }) => {
    const script = '"$SSH_ASKPASS" Password: >/dev/null; exec sleep 600'
    const env = { ...near.env, TASKDECK_SSH: writeProgram(near, 'silent-ssh', script) }
    const ask = async (_question, withdrawn) => {
      vi.advanceTimersByTime(100_000)
      withdrawn.addEventListener('abort', () => vi.advanceTimersByTime(30_000))
      answeredAt = Date.now()
      return 'secret'
    }
    let answeredAt
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'] })
    const outcome = await failureOf(openSsh('far', { env, appFolder: ROOT, ask }))
      .then((failure) => [failure, Date.now() - answeredAt])
      .finally(() => vi.useRealTimers())
    expect(outcome).toEqual(['passing: Could not connect to far. It did not answer within 30 seconds.', 30_000])
  })

  test.for([
    ['confirm', 'yes-no'],
    ['none', 'notice'],
  ])('a question with the hint %s is of the kind %s', async ([hint, kind], { near }) => {
    const ask = answering('yes')
    const askpass = await serveAskpass(ask, { env: near.env, appFolder: ROOT, cancel: vi.fn() })
    const env = { ...near.env, SSH_ASKPASS_PROMPT: hint }
    const asked = capture(askpass.env.SSH_ASKPASS, ['Use \x1b[1mthe key'], env, 20_000).catch(() => '')
    await expect.poll(() => questionsOf(ask)).toEqual([`${kind}: Use the key`])
    expect(modeOf(dirname(askpass.env.SSH_ASKPASS))).toBe('700')
    await askpass.close()
    await asked
  })
})

test("the machines of the user's ssh config are offered, through its includes", async ({ near }) => {
  expect(await machinesInSshConfig(near.env)).toEqual([])
  const lines = [
    '\ufeffHost first',
    '  HostName 192.0.2.1',
    'Include conf.d/*.conf "~/other place/config" missing # and no more',
    'host=build  "quoted" *.example !bastion web? # not-this',
    '  ProxyCommand "never closed',
    '# Host commented',
    'Match host matched',
    `  Include ${withSlashes(near.home)}/elsewhere/*`,
    'Host first last',
  ]
  near.write('.ssh/config', lines.join('\r\n'))
  near.write('.ssh/conf.d/b.conf', 'Host b\nInclude config')
  near.write('.ssh/conf.d/a.conf', '\tHost\ta')
  near.write('other place/config', 'Host other')
  near.write('elsewhere/one', 'Host absolute')
  expect(await machinesInSshConfig(near.env)).toEqual('first a b other build quoted absolute last'.split(' '))
})
