import { cpSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses'
import { chromium } from 'playwright-core'
import { expect } from 'vitest'
import which from 'which'
import { version } from '../../package.json'
import { run } from '../support/command.js'
import { test } from '../support/host.js'
import { checkKeptJob, checkSandboxAdvice, commandAt, npm } from '../support/installed.js'
import { connectMcp } from '../support/mcp.js'
import { ROOT } from '../support/sandbox.js'
import { SWITCHES } from '../support/window.js'

const FUSE_IS_ON = '1'.charCodeAt(0)

test.runIf(process.platform === 'linux')('the standalone app works on its own, with no Node', async ({ sandbox }) => {
  await npm(['run', 'package'], ROOT)
  const folder = join(sandbox.home, 'moved here')
  cpSync(join(ROOT, 'dist', `linux-${process.arch === 'x64' ? '' : `${process.arch}-`}unpacked`), folder, {
    recursive: true,
    verbatimSymlinks: true,
  })
  const program = join(folder, 'taskdeck')
  sandbox.env.PATH = sandbox.makeFolder('only git')
  symlinkSync(which.sync('git'), join(sandbox.env.PATH, 'git'))

  const wire = await getCurrentFuseWire(`${program}-app`)
  const isOn = (name) => wire[FuseV1Options[name]] === FUSE_IS_ON
  expect(['RunAsNode', 'OnlyLoadAppFromAsar'].filter(isOn)).toHaveLength(2)
  expect(
    [
      'EnableNodeOptionsEnvironmentVariable',
      'EnableNodeCliInspectArguments',
      'GrantFileProtocolExtraPrivileges',
    ].filter(isOn),
  ).toEqual([])

  // The fuses shut out the debugger that Playwright would use, so it goes through Chromium's.
  const taskdeck = commandAt(sandbox, program, [...SWITCHES, '--remote-debugging-port=0'])
  expect(await taskdeck.printed('--version')).toBe(version)
  // Where the sandbox works, the launcher leaves everything to the app's own program.
  expect(await commandAt(sandbox, `${program}-app`).printed(...SWITCHES, '--version')).toBe(version)

  await checkKeptJob({ sandbox, expect, taskdeck, name: 'work' }, async (app) => {
    await expect.poll(app.output).toMatch(/ws:\/\/\S+\n/)
    const [context] = (await chromium.connectOverCDP(/ws:\/\/\S+/.exec(app.output())[0])).contexts()
    const page = context.pages()[0] ?? (await context.waitForEvent('page'))
    await page.locator('.xterm-rows', { hasText: /Claude Code|Helper/ }).waitFor()
    await page.keyboard.press('Control+t')
    await page.getByRole('treeitem', { name: 'Written through taskdeck mcp' }).waitFor()
  })
  await checkSandboxAdvice({ sandbox, expect, taskdeck })

  const mcp = await connectMcp(sandbox, {}, { command: program, args: [...SWITCHES, 'mcp'] })
  await mcp.write('outside', [{ content: 'From another client' }])
  expect(await mcp.read('outside')).toMatchObject([{ content: 'From another client' }])

  // The app reads the login shell by running itself as Node.
  sandbox.write('.profile', 'export CLAUDE_CONFIG_DIR=/of/the/profile')
  const env = { ...sandbox.env, CLAUDE_CONFIG_DIR: undefined, SHELL: '/bin/sh' }
  expect((await run(program, ['doctor'], { env })).stdout).toContain('/of/the/profile')
})
