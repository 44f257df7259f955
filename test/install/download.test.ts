// Electron's real installer, on this Node, behind a proxy.
import { cpSync, existsSync, symlinkSync } from 'node:fs'
import { basename, join } from 'node:path'
import { rootCertificates } from 'node:tls'
import { describe, expect } from 'vitest'
import { run } from '../support/command.js'
import { startMirror, startProxy } from '../support/electron-mirror.js'
import { test as base } from '../support/host.js'
import { ROOT } from '../support/sandbox.js'

const test = base.extend({
  mirror: async ({ sandbox }, use) => use(await startMirror(sandbox, 'true', { isSecure: true })),
  proxy: async ({ sandbox, mirror }, use) => use(await startProxy(sandbox, mirror.address)),
  /** Fetches Electron as the first start does, into a copy of the package that lacks it. */
  download: async ({ sandbox, mirror }, use) => {
    const filter = (path) => !['dist', 'path.txt', '@types'].includes(basename(path))
    for (const path of ['package.json', 'scripts', 'node_modules/electron'])
      cpSync(join(ROOT, path), join(sandbox.project, path), { recursive: true, filter })
    for (const path of ['node_modules/@electron', 'node_modules/@electron-internal'])
      symlinkSync(join(ROOT, path), join(sandbox.project, path))
    sandbox.env.npm_config_globalconfig = join(sandbox.home, 'no-global-npmrc')
    await use(async (more, flags = []) => {
      const options = { cwd: sandbox.project, env: { ...sandbox.env, ...mirror.env, ...more } }
      const { status, stderr } = await run(process.execPath, [...flags, 'scripts/install-electron.js'], options)
      return { status, stderr, isThere: existsSync(join(sandbox.project, 'node_modules/electron/dist/electron')) }
    })
  },
})

const DONE = { status: 0, stderr: '', isThere: true }

describe.runIf(process.platform === 'linux')("Electron's download", () => {
  test('goes through HTTPS_PROXY', async ({ download, mirror, proxy }) => {
    expect(await download({ HTTPS_PROXY: proxy.url, NODE_EXTRA_CA_CERTS: mirror.certificate })).toEqual(DONE)
    expect(proxy.tunnels).toContain(mirror.address)
  })

  test("takes npm's proxy and certificate, with no npm script running", async ({
    download,
    mirror,
    proxy,
    sandbox,
  }) => {
    sandbox.write('.npmrc', `https-proxy=${proxy.url}\ncafile=${mirror.certificate}\n`)
    sandbox.write('others.pem', rootCertificates[0])
    expect(await download({ NODE_EXTRA_CA_CERTS: join(sandbox.home, 'others.pem') })).toEqual(DONE)
    expect(proxy.tunnels).toContain(mirror.address)
  })

  test("goes straight to a host in npm's noproxy", async ({ download, mirror, proxy, sandbox }) => {
    sandbox.write('.npmrc', `proxy=${proxy.url}\nnoproxy[]=localhost\nnoproxy[]=127.0.0.1\n`)
    expect(await download({ NODE_EXTRA_CA_CERTS: mirror.certificate })).toEqual(DONE)
    expect(proxy.tunnels).toEqual([])
  })

  test('names the cause of a failure and the proxy, but not its password', async ({ download, mirror, proxy }) => {
    const refused = await download({ HTTPS_PROXY: `http://me:wrong-word@${proxy.address}` })
    expect(refused).toMatchObject({ status: 1, isThere: false, stderr: expect.stringContaining('407') })
    expect(refused.stderr).toContain(`The proxy is http://${proxy.address}`)
    expect(refused.stderr).not.toContain('wrong-word')
    expect((await download({ HTTPS_PROXY: proxy.url })).stderr).toContain('self-signed certificate')
    const tampered = { electron_use_remote_checksums: '', NODE_EXTRA_CA_CERTS: mirror.certificate }
    expect(await download(tampered)).toMatchObject({ isThere: false, stderr: expect.stringContaining('checksum') })
  })

  test('names a Node that cannot run the installer', async ({ download }) => {
    const older = `--import=data:text/javascript,Object.defineProperty(process.versions,'node',{value:'22.11.0'})`
    expect((await download({}, [older])).stderr).toMatch(/needs Node 22\.12 .* this is Node 22\.11\.0/)
  })
})
