import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { errorLogIn, MAX_LOG_BYTES } from '../../src/host/storage/error-log'
import { Recents } from '../../src/host/storage/recents'
import { test } from '../support/host.js'

test('recent folders and messages come back, newest first and each once', async ({ sandbox }) => {
  const recents = new Recents(sandbox.env.TASKDECK_HOME, { add: expect.unreachable })
  for (const folder of ['/a', '/b', '/a']) recents.addFolder(folder)
  recents.addMessage('hello')
  await recents.settled()
  expect(new Recents(sandbox.env.TASKDECK_HOME, { add: expect.unreachable }).stored).toEqual({
    folders: ['/a', '/b'],
    messages: ['hello'],
    links: [],
  })
})

test.for([
  ['{"version":1,"fold', 'is damaged'],
  ['{"version":1,"folders":7}', 'is damaged'],
  ['{"version":2,"folders":[],"messages":[]}', 'is from a newer Taskdeck'],
])('%s is kept and reported', async ([text, why], { sandbox }) => {
  const folder = sandbox.makeFolder('data')
  writeFileSync(join(folder, 'recents.json'), text)
  const reports = []
  const recents = new Recents(folder, { add: (trouble) => reports.push(trouble) })
  recents.addFolder('/new')
  await recents.settled()

  expect(reports).toEqual([expect.stringContaining(why)])
  expect(readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'))).toContain(text)
})

test('the error log stays within its cap, keeps the newest entries, and hides keys', ({ sandbox }) => {
  const folder = sandbox.makeFolder('data')
  const log = errorLogIn(folder)
  for (let count = 0; count < 1_000; count++) log.add(`Fault ${count} ${'界'.repeat(5_000)}`)
  log.add('Cannot read /keys/sk-ant-api03-abcdefghijklmnopqrstuv \x1b[31mnow')
  const files = readdirSync(folder).map((name) => readFileSync(join(folder, name)))
  expect(files.map(({ length }) => length <= MAX_LOG_BYTES)).toEqual([true, true])
  expect(files.map((bytes) => `${bytes}`.startsWith('Taskdeck error log, format 1'))).toEqual([true, true])
  expect(readFileSync(join(folder, 'errors.log'), 'utf8')).toMatch(/Cannot read \/keys\/\[key\] now\n$/)
})
