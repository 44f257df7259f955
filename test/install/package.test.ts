import { spawnSync } from 'node:child_process'
import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses'
import { chromium } from 'playwright-core'
import { expect } from 'vitest'
import { version } from '../../package.json'
import { test } from '../support/host.js'
import { npm, scriptDelegation, startApp } from '../support/installed.js'
import { connectMcp } from '../support/mcp.js'
import { ROOT } from '../support/sandbox.js'
import { SWITCHES } from '../support/window.js'

const FUSE_IS_ON = '1'.charCodeAt(0)

test.runIf(process.platform === 'linux')(
  'the standalone app works on its own, with no Node',
  async ({ sandbox, model }) => {
    await npm(['run', 'package'], ROOT)
    const folder = join(sandbox.home, 'moved here')
    cpSync(join(ROOT, 'dist', `linux-${process.arch === 'x64' ? '' : `${process.arch}-`}unpacked`), folder, {
      recursive: true,
      verbatimSymlinks: true,
    })
    const program = join(folder, 'taskdeck')
    sandbox.env.PATH = sandbox.makeFolder('empty')

    const wire = await getCurrentFuseWire(program)
    const isOn = (name) => wire[FuseV1Options[name]] === FUSE_IS_ON
    expect(['RunAsNode', 'OnlyLoadAppFromAsar'].filter(isOn)).toHaveLength(2)
    expect(
      [
        'EnableNodeOptionsEnvironmentVariable',
        'EnableNodeCliInspectArguments',
        'GrantFileProtocolExtraPrivileges',
      ].filter(isOn),
    ).toEqual([])

    // These need no display, and have none.
    expect(spawnSync(program, [...SWITCHES, '--version'], { env: sandbox.env, encoding: 'utf8' }).stdout).toBe(
      `${version}\n`,
    )
    const mcp = await connectMcp(sandbox, {}, { command: program, args: [...SWITCHES, 'mcp'] })
    await mcp.write('outside', [{ content: 'From another client' }])
    expect(await mcp.read('outside')).toMatchObject([{ content: 'From another client' }])

    sandbox.prepareTerminal()
    scriptDelegation(model)
    // The fuses shut out the debugger that Playwright would use, so it goes through Chromium's.
    const app = startApp(sandbox, program, [
      ...SWITCHES,
      '--remote-debugging-port=0',
      sandbox.project,
      '--terminal',
      '--prompt',
      'job',
    ])
    await expect.poll(app.output).toMatch(/ws:\/\/\S+\n/)
    const [context] = (await chromium.connectOverCDP(/ws:\/\/\S+/.exec(app.output())[0])).contexts()
    const page = context.pages()[0] ?? (await context.waitForEvent('page'))
    await page.locator('.xterm-rows', { hasText: 'Claude Code' }).waitFor()
    await page.keyboard.press('Control+t')
    await page.getByRole('treeitem', { name: 'Written through taskdeck mcp' }).waitFor()
    expect(await app.stop()).toEqual([0, null])
  },
)
