// What a machine needs before the window can open.
import { execFileSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { downloadVariables } from '../../scripts/lib/download-settings.js'
import { whyNodeIsTooOld } from '../../scripts/lib/node-version.js'
import { splitArguments } from '../../src/cli/app-arguments.ts'
import { findSandboxProblem, sandboxProblemOf, sandboxSwitches } from '../../src/cli/sandbox.ts'

test('a Node that cannot require an ES module is refused', () => {
  const versions = ['18.20.8', '20.18.3', '20.19.0', '21.7.3', '22.11.0', '22.12.0', '24.0.0']
  expect(versions.filter((version) => !whyNodeIsTooOld(version))).toEqual(['20.19.0', '22.12.0', '24.0.0'])
})

test.for([
  [{}, {}, undefined],
  [{ HTTP_PROXY: 'plain:80' }, {}, 'http://plain:80'],
  [{ HTTPS_PROXY: 'http://env' }, { npm_config_proxy: 'false' }, 'http://env'],
  [{ HTTPS_PROXY: 'http://env' }, { npm_config_proxy: 'http://npm' }, 'http://npm'],
  [{}, { npm_config_proxy: 'http://npm', npm_config_https_proxy: 'http://secure' }, 'http://secure'],
])("with %j and npm's %j, the proxy is %s", ([env, npm, proxy]) => {
  expect(downloadVariables(env, npm).https_proxy).toBe(proxy)
})

test('only root runs without the sandbox unasked', () => {
  expect([0, 1000].map((uid) => sandboxSwitches(uid))).toEqual([['--no-sandbox'], []])
  expect(splitArguments(['--no-sandbox', 'src', '--prompt', '--no-sandbox'])).toEqual({
    switches: ['--no-sandbox'],
    own: ['src', '--prompt', '--no-sandbox'],
  })
})

test.for(['darwin', 'win32'])('%s has no such sandbox problem', async (platform) => {
  expect(await findSandboxProblem('/no/electron', platform)).toBeUndefined()
})

const UBUNTU = { program: '/opt/electron', hasNamespaces: false, isRestrictedByAppArmor: true, isHelperSetUp: false }

test.for([
  [{}, 'apparmor_parser'],
  [{ hasNamespaces: undefined }, 'apparmor_parser'],
  [{ isRestrictedByAppArmor: false }, 'chmod 4755'],
  [{ hasNamespaces: true }, undefined],
  [{ isHelperSetUp: true }, undefined],
  [{ hasNamespaces: undefined, isRestrictedByAppArmor: false }, undefined],
])('on Ubuntu 24.04 with %j, the fix has %s', ([facts, words]) => {
  expect(sandboxProblemOf({ ...UBUNTU, ...facts })?.fix).toEqual(words && expect.stringContaining(words))
})

test.skipIf(process.platform === 'win32')('the AppArmor profile names one path, whatever is in it', () => {
  const { fix } = sandboxProblemOf({ ...UBUNTU, program: "/home/o'neil/my $apps*/electron" })
  expect(execFileSync('sh', ['-c', fix.split(' | ')[0]], { encoding: 'utf8' })).toContain(
    `"/home/o'neil/my $apps\\*/electron" flags=(unconfined) { userns, }`,
  )
})
