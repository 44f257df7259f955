// How processes are found on each system, and that a reused id is never signalled.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { expect, onTestFinished, test, vi } from 'vitest'
import { endProcessTree, markedInPs, rootOf } from '../../src/host/system/process-tree'
import { argumentsInPs, isAlive } from '../../src/host/system/processes'
import { isReused } from '../../src/host/system/start-times'
import { guard } from '../../src/host/system/watchdog'
import { descendantsIn, endWindowsTree, readProcessTable } from '../../src/host/system/windows-processes'
import { BIN } from '../support/command.js'
import { needs } from '../support/needs.js'

vi.mock('node:child_process', { spy: true })

/** It leads a group, as a root does. */
function startIdler() {
  const child = spawn(process.execPath, ['-e', 'setInterval(Date, 1e6)'], { detached: true, stdio: 'ignore' })
  onTestFinished(() => void child.kill())
  return child
}

test('a group is spared once its id belongs to another process', async () => {
  const { pid } = startIdler()
  await endProcessTree(crypto.randomUUID(), { pid, isAlive: () => false })
  expect(await isAlive(pid)).toBe(true)
})

test.for([
  ['ends a root that lives', () => {}, false],
  ['spares a process that has the id of a root that has exited', (listener) => listener(), true],
])('the watchdog %s', async ([, onExit, survives]) => {
  needs.posix()
  const { pid } = startIdler()
  guard({ program: process.execPath, script: BIN }, crypto.randomUUID(), { pid, isAlive: () => true, onExit })
  const watchdog = spawn.mock.results.at(-1).value
  watchdog.stdin.end()
  expect([(await once(watchdog, 'exit'))[0], await isAlive(pid)]).toEqual([0, survives])
})

const row = (pid, parentPid, minute, supervises = 'False') =>
  `${pid} ${parentPid} 2026-03-01T10:${minute}:00.1234560+01:00 ${supervises}\r\n`

test("a tree on Windows holds neither an earlier process's children nor the supervisor", () => {
  const rows = [row(12, 11, 22), row(10, 1, 20), row(11, 10, 21), row(20, 10, 15), row(21, 20, 25)]
  const table = readProcessTable(['0 0  False\r\n', ...rows, row(30, 10, 23, 'True'), row(31, 30, 24)].join(''))
  expect(descendantsIn(table, 10).map(({ pid }) => pid)).toEqual([11, 12])
})

test('on Windows, a descendant is never signalled by its id, but ended only if its start is the one that was listed', async () => {
  const [root, stranger] = [startIdler(), startIdler()]
  const run = vi.fn(async () => row(root.pid, 1, 20) + row(stranger.pid, root.pid, 21))
  await Promise.all([once(root, 'exit'), endWindowsTree(rootOf(root), run)])
  expect(await isAlive(stranger.pid)).toBe(true)
  expect(run).toHaveBeenLastCalledWith(
    expect.stringContaining(`@('${stranger.pid} 2026-03-01T10:21:00.123') -contains`),
  )
})

test('on Windows, nothing is ended if the root exits while the processes are listed', async () => {
  const child = startIdler()
  const lifeSigns = [true, false]
  expect(await endWindowsTree({ pid: child.pid, isAlive: () => lifeSigns.shift() }, async () => '')).toEqual([])
  await Promise.all([once(child, 'exit'), endWindowsTree(rootOf(child), async () => '')])
})

test("macOS's listing gives the processes that bear a mark, and a process's flags", () => {
  const mark = 'TASKDECK_AGENT=/Users/ann/Library/Application Support/Taskdeck/a1'
  const lines = [
    `  7 node a.js ${mark} HOME=/Users/ann`,
    `  8 node ${mark}/shell`,
    '  9 /bin/sleep 5',
    `10 vite A=b c ${mark}`,
  ]
  expect(markedInPs(lines.join('\n'), mark)).toEqual([7, 10])
  expect(argumentsInPs('claude -p --settings {"a": 1} --spawned-by x\n').slice(1)).toEqual([
    ...['-p', '--settings', '{"a": 1}'],
    ...['--spawned-by', 'x'],
  ])
})

test('without /proc, a process that began after a session did is not that session', async () => {
  const platform = process.platform === 'win32' ? 'win32' : 'darwin'
  const anHourAgo = Date.now() - 3_600_000
  expect([await isReused(process.pid, anHourAgo, platform), await isReused(process.pid, Date.now(), platform)]).toEqual(
    [true, false],
  )
})
