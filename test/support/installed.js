// For tests of a Taskdeck that lies outside the checkout.
import { execFile, execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, existsSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import which from 'which'
import { prepareRepository, writing } from './changes.js'
import { run } from './command.js'
import { hostsIn } from './processes.js'
import { hasStored, ROOT } from './sandbox.js'
import { gate } from './scripted-model.js'
import { asLines, begin, complete, create, delegate, ownList } from './task-calls.js'
import { windowEnv } from './window.js'

/** With this machine's own npm settings, but none of those that the running npm script has added. */
export function npm(args, cwd, more) {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cache))|^NODE_ENV$/.test(name)),
  )
  return promisify(execFile)('npm', args, { cwd, env: { ...env, ...more }, maxBuffer: 2 ** 26 })
}

/** Commits the checkout as it stands to the sandbox's project, which then is what a clone would be. */
export function copyCheckout(sandbox) {
  const paths = execFileSync('git', ['ls-files', '-zco', '--exclude-standard'], { cwd: ROOT }).toString().split('\0')
  for (const path of paths.filter((some) => some && existsSync(join(ROOT, some))))
    cpSync(join(ROOT, path), join(sandbox.project, path))
  sandbox.commitProject()
}

function startApp(sandbox, program, args) {
  const app = spawn(program, args, { cwd: sandbox.home, env: windowEnv(sandbox), stdio: 'pipe' })
  const exited = once(app, 'exit')
  let output = ''
  for (const pipe of [app.stdout, app.stderr]) pipe.on('data', (bytes) => (output += bytes))
  sandbox.beforeDispose(() => app.kill() && exited)
  return { output: () => output, stop: () => app.kill() && exited }
}

/** An installed `taskdeck`. Only the window gets a display. */
export function commandAt(sandbox, program, switches = []) {
  const printed = async (...args) => {
    const { status, stdout, stderr } = await run(program, args, { cwd: sandbox.home, env: sandbox.env })
    if (status !== 0) throw new Error(`taskdeck ${args.join(' ')} exited with ${status}: ${stdout}${stderr}`)
    return stdout.trim()
  }
  return { program, printed, open: () => startApp(sandbox, program, switches) }
}

/**
 * A job that needs all the parts: the host, a terminal, our hooks, and our MCP server for a sub-agent. The agent
 * starts with no window, outlives one in which `look` runs, and only then does its work.
 */
export async function checkKeptJob({ sandbox, expect, taskdeck, name }, look) {
  const folder = (sandbox.project = sandbox.makeFolder(name))
  sandbox.prepareTerminal()
  prepareRepository(sandbox)
  const held = gate()
  const work = [held, writing(folder, 'new.txt', 'Written with no window\n')]
  sandbox.model.on('job', create('One'), begin(1), delegate('Helper', 'look around', true), work, complete(1))
  sandbox.model.on('look around', ownList('> Written through taskdeck mcp'), gate())
  const patiently = { timeout: 60_000, interval: 250 }
  const listed = async () => JSON.parse(await taskdeck.printed('agent', 'list', '--json')).agents[0]

  const id = await taskdeck.printed('agent', 'start', folder, '--terminal', '--name', name, '--prompt', 'job')
  await expect.poll(() => hasStored(sandbox, 'Written through taskdeck mcp'), patiently).toBe(true)
  const app = taskdeck.open()
  await look(app)
  expect(await app.stop()).toEqual([0, null])

  expect(await listed()).toMatchObject({ id, status: 'working', kept: true })
  expect(hostsIn(sandbox).map(({ command }) => command)).toEqual([
    expect.stringMatching(`${sandbox.home}/.*/out/main/host.cjs`),
  ])
  held.open()
  await expect
    .poll(async () => (await listed()).lists.flatMap(({ tasks }) => asLines(tasks)), patiently)
    .toContain('x One')
  await expect
    .poll(() => taskdeck.printed('agent', 'diff', id, '1'), patiently)
    .toMatch(/\+\+\+ b\/new.txt\n.*\n\+Written with no window$/)
  await taskdeck.printed('agent', 'stop', '--all')
}

/** In a user namespace that maps nobody, a program is not root and can make no other, so Chromium aborts as on Ubuntu 24.04. */
export async function checkSandboxAdvice({ sandbox, expect, taskdeck }) {
  const restricted = (...args) =>
    run(which.sync('unshare'), ['--user', taskdeck.program, ...args], { cwd: sandbox.home, env: windowEnv(sandbox) })
  const { status, stderr } = await restricted()
  const fix = /the window cannot open\..*user namespaces.*\n\n(.*sudo .*)\n/.exec(stderr)?.[1]
  expect({ status, fix }, stderr).toEqual({ status: 1, fix: expect.any(String) })
  expect((await restricted('doctor')).stdout).toContain(fix)
}
