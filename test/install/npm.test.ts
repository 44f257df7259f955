import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { describe } from 'vitest'
import { version } from '../../package.json'
import { startMirror } from '../support/electron-mirror.js'
import { test } from '../support/host.js'
import { checkKeptJob, checkSandboxAdvice, commandAt, copyCheckout, npm } from '../support/installed.js'
import { ROOT } from '../support/sandbox.js'
import { ELECTRON } from '../support/window.js'

const SOURCES = {
  async tarball({ home }) {
    await npm(['pack', '--pack-destination', home], ROOT)
    return join(home, `taskdeck-${version}.tgz`)
  },
  async git(sandbox) {
    copyCheckout(sandbox)
    return `git+file://${sandbox.project}`
  },
}

const windowTitles = () =>
  execFileSync('xwininfo', ['-root', '-tree'], { env: { ...process.env, LC_ALL: 'C.UTF-8' } }).toString()

describe.runIf(process.platform === 'linux')('npm i -g', () => {
  test.concurrent.for(Object.keys(SOURCES))(
    "from %s starts an agent, keeps it running with no window, and shows a task's diff",
    async (source, { sandbox, expect }) => {
      // What is downloaded runs the checkout's Electron, so that no test needs GitHub.
      const mirror = await startMirror(sandbox, `exec '${ELECTRON}' "$@"`)
      Object.assign(sandbox.env, mirror.env)
      const prefix = sandbox.makeFolder('global')
      const flags = ['--global', '--prefix', prefix, '--prefer-offline', '--no-audit', '--no-fund']
      await npm(['install', ...flags, await SOURCES[source](sandbox)], sandbox.home, mirror.env)
      const taskdeck = commandAt(sandbox, join(prefix, 'bin', 'taskdeck'))
      expect(await taskdeck.printed('--version')).toBe(version)

      await checkKeptJob({ sandbox, expect, taskdeck, name: source }, async (app) => {
        await expect.poll(() => windowTitles() + app.output(), { timeout: 60_000 }).toContain(`"${source} – Taskdeck"`)
      })
      expect(await taskdeck.printed('doctor')).toMatch(new RegExp(`ok +Electron +\\S+ at ${prefix}/`))
      await checkSandboxAdvice({ sandbox, expect, taskdeck })
    },
  )
})
