import { execFileSync, spawnSync } from 'node:child_process'
import { dirname, join } from 'node:path'
import { expect } from 'vitest'
import { version } from '../../package.json'
import { test } from '../support/host.js'
import { copyCheckout, npm, scriptDelegation, startApp } from '../support/installed.js'
import { hasStored, ROOT } from '../support/sandbox.js'
import { ELECTRON, windowEnv } from '../support/window.js'

const SOURCES = {
  async 'the tarball'({ home }) {
    await npm(['pack', '--pack-destination', home], ROOT)
    return join(home, `taskdeck-${version}.tgz`)
  },
  async 'a git URL'(sandbox) {
    copyCheckout(sandbox)
    return `git+file://${sandbox.project}`
  },
}

const windowTitles = () =>
  execFileSync('xwininfo', ['-root', '-tree'], { env: { ...process.env, LC_ALL: 'C.UTF-8' } }).toString()

test.for(Object.keys(SOURCES))('npm i -g of %s gives a working taskdeck', async (source, { sandbox, model }) => {
  const prefix = sandbox.makeFolder('global')
  await npm(['install', '--global', '--prefix', prefix, await SOURCES[source](sandbox)], sandbox.home)
  const bin = join(prefix, 'bin', 'taskdeck')
  const run = (...args) => spawnSync(bin, args, { cwd: sandbox.home, env: windowEnv(sandbox), encoding: 'utf8' })
  expect(run('--version').stdout).toBe(`${version}\n`)

  // Where its makers cannot be reached, the command says how to supply Electron, and that way works.
  if (run('doctor').status !== 0) {
    expect(run()).toMatchObject({ status: 1, stderr: expect.stringContaining('set ELECTRON_OVERRIDE_DIST_PATH') })
    sandbox.env.ELECTRON_OVERRIDE_DIST_PATH = dirname(ELECTRON)
  }

  const folder = sandbox.makeFolder('work')
  sandbox.prepareTerminal(folder)
  scriptDelegation(model)
  const app = startApp(sandbox, bin, [folder, '--terminal', '--prompt', 'job'])
  await expect
    .poll(() => windowTitles() + app.output(), { timeout: 300_000, interval: 250 })
    .toContain('"work – Taskdeck"')
  await expect.poll(() => hasStored(sandbox, 'Written through taskdeck mcp'), { timeout: 60_000 }).toBe(true)

  const doctor = run('doctor')
  expect([doctor.status, doctor.stdout]).toEqual([
    0,
    expect.stringMatching(`ok +Electron +\\S+ at ${sandbox.env.ELECTRON_OVERRIDE_DIST_PATH ?? prefix}/`),
  ])
  expect(await app.stop()).toEqual([0, null])
})
