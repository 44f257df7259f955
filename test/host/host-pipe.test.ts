// The pipe of a host on Windows. Elsewhere, sockets in a folder stand for the names of pipes.
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createConnection, createServer } from 'node:net'
import { join } from 'node:path'
import { expect, onTestFinished, vi } from 'vitest'
import { claimPipe, pipeToHost } from '../../src/host/storage/host-pipe'
import { test as base } from '../support/host.js'
import { isWindows } from '../support/paths.js'

const test = base.extend({
  pipe({ sandbox }, use) {
    const [folder, pipes] = [sandbox.env.TASKDECK_HOME, isWindows ? '\\\\.\\pipe\\' : `${sandbox.home}/`]
    const welcome = vi.fn((socket) => socket.on('data', (bytes) => socket.write(bytes)))
    return use({
      welcome,
      reach: () => pipeToHost(folder, pipes),
      address: () => pipes + JSON.parse(readFileSync(join(folder, 'host.json'), 'utf8')).name,
      async claim() {
        const server = await claimPipe(folder, welcome, pipes)
        onTestFinished(() => void server?.close())
        return server
      },
    })
  },
})

test('hosts that start at once give one, which its clients reach', async ({ pipe }) => {
  expect(await pipe.reach()).toBeUndefined()
  expect((await Promise.all([pipe.claim(), pipe.claim(), pipe.claim()])).filter(Boolean)).toHaveLength(1)
  const socket = await pipe.reach()
  const heard = []
  socket.on('data', (bytes) => heard.push(`${bytes}`)).write('hello')
  await expect.poll(() => heard).toEqual(['hello'])
  socket.destroy()
})

test('a client without the secret is turned away', async ({ pipe }) => {
  await pipe.claim()
  const socket = createConnection(pipe.address()).resume()
  socket.write(Buffer.alloc(64))
  await once(socket, 'close')
  expect(pipe.welcome).not.toHaveBeenCalled()
})

test("whoever has taken a former host's name is no host, and keeps none from starting", async ({ pipe }) => {
  await once((await pipe.claim()).close(), 'close')
  const taken = pipe.address()
  // It gives each client its own words back.
  const other = createServer((socket) => socket.on('error', () => {}).pipe(socket)).listen(taken)
  onTestFinished(() => void other.close())
  await once(other, 'listening')

  expect(await pipe.reach()).toBeUndefined()
  expect(await pipe.claim()).toBeDefined()
  expect(pipe.address()).not.toBe(taken)
  expect((await pipe.reach())?.destroy()).toBeDefined()
})
