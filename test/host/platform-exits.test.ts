// What the libraries that start processes do at an exit on Windows.
import { tmpdir } from 'node:os'
import { expect, test, vi } from 'vitest'
import { BIN } from '../support/command.js'

const windowsAgent = { inSocket: { destroy: vi.fn() }, _conoutSocketWorker: { dispose: vi.fn() } }
const exitListeners = []
vi.mock('@lydell/node-pty', () => ({
  spawn: () => ({ _agent: windowsAgent, onData() {}, onExit: (listener) => exitListeners.push(listener) }),
}))

/** cross-spawn looks at the platform as it loads. */
async function loadCrossSpawnForWindows() {
  const platform = Object.getOwnPropertyDescriptor(process, 'platform')
  await import('cross-spawn/lib/parse.js')
  Object.defineProperty(process, 'platform', { value: 'win32' })
  await import('cross-spawn/lib/enoent.js').finally(() => Object.defineProperty(process, 'platform', platform))
}

test('a shell line that exits with 1 is reported as that', async () => {
  await loadCrossSpawnForWindows()
  const { spawnPiped } = await import('../../src/host/system/spawn-piped')
  const own = { program: process.execPath, script: BIN }
  const launch = { command: 'exit 1', folder: tmpdir(), env: process.env, mark: crypto.randomUUID(), own }
  const exit = vi.fn()
  const { stop } = await spawnPiped(launch, { stdout() {}, stderr() {}, exit }, 'win32')
  await expect.poll(() => exit.mock.calls).toEqual([[{ code: 1, signal: null }]])
  await stop()
})

test("a terminal's thread and pipe are freed when its program exits", async () => {
  const { loadTerminals } = await import('../../src/host/system/spawn-terminal')
  const spawnTerminal = await loadTerminals()
  spawnTerminal({ program: process.execPath, args: [], folder: tmpdir(), env: {} }, { print() {} }, () => {})
  const freed = () =>
    [windowsAgent.inSocket.destroy, windowsAgent._conoutSocketWorker.dispose].map(({ mock }) => mock.calls.length)
  expect(freed()).toEqual([0, 0])
  for (const listener of exitListeners) listener({ exitCode: 0 })
  expect(freed()).toEqual([1, 1])
})
