import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { Recents } from '../../src/host/storage/recents'
import { test } from '../support/host.js'

test('recent folders and messages come back, newest first and each once', async ({ sandbox }) => {
  const recents = new Recents(sandbox.env.TASKDECK_HOME, expect.unreachable)
  for (const folder of ['/a', '/b', '/a']) recents.addFolder(folder)
  recents.addMessage('hello')
  await recents.settled()
  expect(new Recents(sandbox.env.TASKDECK_HOME, expect.unreachable).stored).toEqual({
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
  const recents = new Recents(folder, (trouble) => reports.push(trouble))
  recents.addFolder('/new')
  await recents.settled()

  expect(reports).toEqual([expect.stringContaining(why)])
  expect(readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'))).toContain(text)
})
