// Measures two other viewers of Claude Code's tasks on the same history. Each is a server, with its page in Chromium.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { connect, createServer } from 'node:net'
import { join, resolve } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { chromium } from 'playwright-core'
import which from 'which'
import { ROOT } from '../test/support/sandbox.js'
import { median, now, percentile } from './app.js'
import { whileBusy } from './busy.js'
import { cpuPercentDuring, quietIn } from './processes.js'

const NAMES = ['claude-task-viewer', 'claude-code-kanban']
const FOLDER = resolve(ROOT, process.env.TASKDECK_BENCH_PEERS ?? '../peers')
const SESSION_ROW = '.session-item'
const BOARD = '#session-view'
/** Their pages ask for fonts and scripts from elsewhere, which a task board does not need. */
const OFFLINE = ['--no-proxy-server', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1']

const browserPath = which.sync(process.env.CHROMIUM ?? 'chromium', { nothrow: true })

function whyAbsent(name) {
  if (!existsSync(join(FOLDER, name, 'server.js'))) return `there is no copy at ${join(FOLDER, name)}`
  if (!existsSync(join(FOLDER, name, 'node_modules'))) return 'its packages are not installed'
  return browserPath ? undefined : 'there is no Chromium'
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address()
  await once(server.close(), 'close')
  return port
}

const answers = (port) =>
  new Promise((resolve) => {
    const socket = connect(port, '127.0.0.1', () => resolve(Boolean(socket.destroy())))
    socket.on('error', () => resolve(false))
  })

/** Starts the server, and uses its page once that lists a session. The browser is running already, to the peer's gain. */
async function withPeer(name, { home, claude }, browser, use) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, serviceWorkers: 'block' })
  page.setDefaultTimeout(180_000)
  const port = await freePort()
  const args = ['--require', join(ROOT, 'bench', 'loopback-only.cjs'), join(FOLDER, name, 'server.js')]
  const env = { PATH: process.env.PATH, HOME: home, TMPDIR: home, PORT: `${port}` }
  const startedAt = now()
  const server = spawn(process.execPath, [...args, `--dir=${claude}`], { cwd: home, env, stdio: 'ignore' })
  const exited = once(server, 'exit')
  try {
    for (; !(await answers(port)); await delay(10))
      if (server.exitCode !== null) throw new Error(`${name} has exited with status ${server.exitCode}.`)
    await page.goto(`http://127.0.0.1:${port}/`, { waitUntil: 'commit' })
    const isListed = (row) => document.querySelector(row) && performance.timeOrigin + performance.now()
    const listedAt = await (await page.waitForFunction(isListed, SESSION_ROW, { polling: 10 })).jsonValue()
    return { firstRow: listedAt - startedAt, ...(await use?.(page, [server.pid])) }
  } finally {
    server.kill('SIGKILL')
    await Promise.all([exited, page.close()])
  }
}

async function measure(name, world, browser) {
  const { firstRow, lags, cpu } = await withPeer(name, world, browser, async (page, pids) => {
    await quietIn(pids)
    await page.locator(SESSION_ROW, { hasText: world.live[0].slug }).first().dispatchEvent('click')
    await page.locator(`${BOARD} .task-card`).first().waitFor()
    await quietIn(pids)
    return whileBusy(world, { page, board: BOARD, cpuDuring: (work) => cpuPercentDuring(pids, work) })
  })
  const starts = [firstRow]
  while (starts.length < 3) starts.push((await withPeer(name, world, browser)).firstRow)
  return { name, lag: percentile(lags, 0.95), cpu, firstRow: median(starts) }
}

/** Gives the figures of each peer, or why it is `skipped`. */
export async function measurePeers(world) {
  const peers = []
  for (const name of NAMES) {
    const skipped = whyAbsent(name)
    const browser = skipped ? undefined : await chromium.launch({ executablePath: browserPath, args: OFFLINE })
    peers.push(browser ? await measure(name, world, browser).finally(() => browser.close()) : { name, skipped })
  }
  return peers
}
