import { join } from 'node:path'
import { describe, expect } from 'vitest'
import { restart, test } from '../support/host.js'
import { needs } from '../support/needs.js'
import { claudesIn } from '../support/processes.js'
import { hasSaved } from '../support/sandbox.js'
import { call, say } from '../support/scripted-model.js'
import { init, jsonLines, made, wrote } from '../support/streams.js'
import { complete, create } from '../support/task-calls.js'

async function endedOnGarden(sandbox) {
  sandbox.model.on('job', create('Dig'))
  const outside = sandbox.startOutside('job', { CLAUDE_CODE_TASK_LIST_ID: 'garden' })
  await outside.end()
  sandbox.writeTask('kitchen', 1, 'Cook')
  return outside.sessionId
}

test('a closed tab on a shared list is continued on that list', async ({ host, sandbox, model }) => {
  model.on('first job', create('A'), create('B'), complete(1), say('Half done'))
  model.on('finish', complete(2))
  const first = await host.start('first job', { listName: 'garden' })
  await first.reaches('idle')
  await host.inner.tabs.all[0].source.close()
  await first.ask('close')

  const { id } = await host.ask({ type: 'find-unfinished', folder: sandbox.project })
  const agent = await host.open(id, 'conversation')
  await agent.turn('finish')
  await expect.poll(agent.tasks).toEqual(['x A', 'x B'])
  expect(agent.info().link.key).toBe('garden')
})

test('resumed with its list unknown, a session is not shown tasks that it no longer has', async ({ host, sandbox }) => {
  const agent = await host.open(await endedOnGarden(sandbox), 'conversation')
  await expect.poll(agent.tasks).toEqual([])
  expect(agent.earlier()).toEqual([['- Dig']])
})

test("today's settings are only a guess for a past session, and any pick can be undone", async ({ host, sandbox }) => {
  const sessionId = await endedOnGarden(sandbox)
  sandbox.write('project/.claude/settings.json', { env: { CLAUDE_CODE_TASK_LIST_ID: 'kitchen' } })
  const agent = await host.open(sessionId)
  expect(agent.info().link).toMatchObject({ key: 'kitchen', isCertain: false })

  for (const [listName, key] of [
    ['', sessionId],
    ['garden', 'garden'],
  ]) {
    await agent.ask('pick-list', { listName })
    await expect.poll(agent.lists).toMatchObject([{ key, current: true, tasks: [{ content: 'Dig' }] }])
  }
})

test('a pick that is replaced at once leaves nothing of its list behind', async ({ host, sandbox }) => {
  const sessionId = await endedOnGarden(sandbox)
  sandbox.writeTask('kitchen', 1, 'Cook')
  const agent = await host.open(sessionId)
  await agent.ask('pick-list', { listName: 'kitchen' })
  const { linked, tasks } = agent.session()
  await expect.poll(agent.tasks).toEqual(['- Cook'])
  await agent.ask('pick-list', { listName: '' })
  // A reading of the first list that was under way ends only now.
  tasks.readFolder(linked.link, linked.folder.contents, Date.now(), true)
  await agent.session().loaded
  await agent.settled()
  expect(agent.lists().map(({ key }) => key)).toEqual([sessionId])
})

test('what a resume adds to a killed turn is not shown as its work', async ({ host, sandbox, model }) => {
  needs.posix()
  model.on('first job', call('Bash', { command: 'touch never' }))
  model.on('finish', say('Dug'))
  const agent = await host.start('first job')
  await agent.reaches('needs-you')
  await expect.poll(() => hasSaved(sandbox, 'touch never')).toBe(true)
  process.kill(claudesIn(sandbox)[0].pid, 'SIGKILL')
  await agent.reaches('failed')
  await agent.turn('finish')
  await expect.poll(() => hasSaved(sandbox, 'Dug')).toBe(true)

  const { agent: again } = await restart(sandbox, host)
  expect(again.entries('tool')).toMatchObject([{ state: 'stopped' }])
  expect(again.entries('text')).toMatchObject([{ text: 'Dug' }])
})

describe('a log in a tab', () => {
  async function openLog(host, sandbox, text) {
    sandbox.write('run.jsonl', text)
    await host.ask({ type: 'open-log', path: join(sandbox.home, 'run.jsonl') })
    return host.agent(host.state.selectedId)
  }

  test('needs no last newline, and starts over when it is rewritten', async ({ host, sandbox }) => {
    const agent = await openLog(host, sandbox, jsonLines(init('first'), made(1, 'Old'), made(2, 'Older')).trimEnd())
    await expect.poll(agent.tasks).toEqual(['- Old', '- Older'])
    sandbox.write('run.jsonl', jsonLines(wrote('- New')))
    await expect.poll(agent.lists).toMatchObject([{ tasks: [{ content: 'New' }] }])
  })

  test('is read from its calls if it has no results, with a warning', async ({ host, sandbox }) => {
    const agent = await openLog(host, sandbox, jsonLines(wrote('- Assumed')[0]))
    await expect.poll(agent.tasks).toEqual(['- Assumed'])
    expect(agent.entries('notice')).toMatchObject([{ text: expect.stringContaining('no tool results') }])
  })

  test.for(['Dear diary\n', '{"name":"package"}\n'])('%j is said to be no log', async (text, { host, sandbox }) => {
    const agent = await openLog(host, sandbox, text)
    await expect.poll(() => agent.info().problem?.cause).toContain('not a known format')
  })
})
