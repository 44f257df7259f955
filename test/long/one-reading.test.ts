// Live, after a restart, watched and in `taskdeck tasks`, the same records give the same lists and the same log.
import { appendFileSync, mkdirSync, readFileSync, rmSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { describe, expect } from 'vitest'
import { groupBy } from '../../src/core/group-by.ts'
import { isInternal } from '../../src/core/tasks/model.ts'
import { entryLine } from '../support/golden.js'
import { restart, test } from '../support/host.js'
import { needs } from '../support/needs.js'
import { copyAsOld, expectCommandAgrees, filesIn, playStream, STREAM, TRANSCRIPT } from '../support/recordings.js'
import { CLAUDE, hasSaved, useSubscription } from '../support/sandbox.js'
import { call, gate, httpError, say, think } from '../support/scripted-model.js'
import { hasShared, RECORDINGS } from '../support/shared.js'
import { asLines, delegate, todos } from '../support/task-calls.js'

/** Each member's entries apart, since nothing fixes how they interleave. */
const logOf = (agent, wanted = () => true) =>
  Object.fromEntries(
    [...groupBy(agent.entries().filter(wanted), ({ parentCallId = 'main' }) => parentCallId)].map(([id, entries]) => [
      id,
      entries.map(entryLine),
    ]),
  )
const listsOf = (agent) =>
  agent
    .lists()
    .filter(({ current, tasks }) => current && tasks.length > 0)
    .map(({ key, tasks }) => [key, ...asLines(tasks.filter((task) => !isInternal(task)))])
    .sort()
const shown = (agent) => ({ lists: listsOf(agent), log: logOf(agent) })

async function watchedAfresh(sandbox, old, sessionId) {
  await old.shutDown()
  rmSync(sandbox.env.TASKDECK_HOME, { recursive: true, force: true })
  const { host } = await restart(sandbox)
  const agent = await host.open(sessionId)
  await agent.settled()
  return { host, agent }
}

const recorded = (pattern) =>
  hasShared
    ? filesIn(RECORDINGS, /^[^/.]+$/).flatMap((name) =>
        filesIn(join(RECORDINGS, name), pattern).map((path) => [name, path]),
      )
    : [['none', '']]

describe.skipIf(!hasShared)('a recording', () => {
  test.for(recorded(TRANSCRIPT))('%s, as %s grows', async ([name, path], { sandbox }) => {
    const lines = readFileSync(join(RECORDINGS, name, path), 'utf8').split(/(?<=\n)/)
    const sessionId = basename(path, '.jsonl')
    const claude = copyAsOld(join(RECORDINGS, name, 'claude'), sandbox.env.CLAUDE_CONFIG_DIR)
    const watched = await watchedAfresh(sandbox, (await restart(sandbox)).host, sessionId)
    const expected = shown(watched.agent)
    // A teammate's own session opens as a member of its lead's, whose recording is the one to grow.
    if (watched.agent.info().sessionId !== sessionId) return
    expectCommandAgrees(watched.agent, ['--session', sessionId], sandbox.env)

    const transcript = join(claude, path.replace('claude/', ''))
    rmSync(claude, { recursive: true })
    mkdirSync(dirname(transcript), { recursive: true })
    appendFileSync(transcript, '')
    const live = await watchedAfresh(sandbox, watched.host, sessionId)
    // Nothing says that a process holds the session, so each read would end its turn.
    sandbox.write('claude-config/sessions/1.json', { pid: process.pid, sessionId, cwd: '/', status: 'busy' })
    await live.agent.reaches('working')
    for (const line of lines) {
      appendFileSync(transcript, line)
      await live.agent.session().life.followed.read()
    }
    rmSync(join(claude, 'sessions'), { recursive: true })
    await live.agent.session().checkProcess()
    await live.agent.settled()
    expect(logOf(live.agent).main).toEqual(expected.log.main)

    await live.host.shutDown()
    copyAsOld(join(RECORDINGS, name, 'claude'), claude)
    const { agent } = await restart(sandbox)
    await agent.settled()
    expect(shown(agent)).toEqual(expected)
  })

  test.for(recorded(STREAM))('%s, as %s comes over pipes', async ([name, path], { sandbox }) => {
    needs.posix()
    const { host } = await restart(sandbox)
    const settings = { env: { CLAUDE_CODE_TASK_LIST_ID: name === 'shared-list' ? 'my app/v1.2' : '' } }
    sandbox.write('claude-config/settings.json', settings)
    const live = await playStream(host, sandbox, join(RECORDINGS, name, path))
    // These streams hold no prompts, and not all of what sub-agents do.
    const mainOf = (agent) => logOf(agent, ({ kind }) => kind !== 'prompt').main ?? []
    const [log, liveLists, { id }] = [mainOf(live), listsOf(live), live.session()]
    const isKept = filesIn(join(RECORDINGS, name), TRANSCRIPT).some((some) => some.includes(id))
    expect(isKept).toBe(!path.includes('unknown-id'))
    if (!isKept) return
    await host.shutDown()
    copyAsOld(join(RECORDINGS, name, 'claude'), sandbox.env.CLAUDE_CONFIG_DIR)
    const restored = await restart(sandbox)
    await restored.agent.settled()
    const lists = listsOf(restored.agent)
    // Several processes wrote this session, and a stream is one of them.
    if (name === 'resume-fork') expect(mainOf(restored.agent).join('\n')).toContain(log.join('\n'))
    else expect(mainOf(restored.agent)).toEqual(log)
    const { agent } = await watchedAfresh(sandbox, restored.host, restored.agent.session().id)
    expect(listsOf(agent)).toEqual(lists)
    // Any other stream has only a part of its lists' story, and the folder or the transcript has the rest.
    if (!/^(resume-fork|shared-list|v2-1-63-team)/.test(name)) expect(lists).toEqual(expect.arrayContaining(liveLists))
  })
})

test.for(Object.keys(CLAUDE))('a day of mishaps on %s', async (version, { sandbox, model }) => {
  Object.assign(sandbox.env, { TASKDECK_CLAUDE: CLAUDE[version], CLAUDE_CODE_MAX_RETRIES: '1' })
  const { headers } = useSubscription(sandbox, 'rejected')
  const files = { 'ends.txt': 'one\ntwo\n', 'open.txt': 'one\ntwo', 'empty.txt': '', 'gap.txt': 'one\n\nthree\n' }
  for (const [name, text] of Object.entries(files)) sandbox.write(`project/${name}`, text)
  const read = (name, range) => call('Read', { file_path: join(sandbox.project, name), ...range })
  const ranges = [read('gap.txt', { limit: 2 }), read('gap.txt', { offset: 3, limit: 9 })]
  model.on('reading', [think('Hm'), ...Object.keys(files).map((name) => read(name))], ...ranges, todos('> A', '- B'))
  model.on('touching', call('Bash', { command: 'touch x' }))
  model.on('waiting', call('Bash', { command: `${sandbox.marking('began')}; tail -f /dev/null` }))
  model.on('limited', httpError(429, 'rate_limit_error', 'Limit reached', headers))
  model.on('broken', httpError(400, 'invalid_request_error', 'No'))
  model.on('delegating', { ...delegate('Helper', 'inner work'), name: version === '2.0.76' ? 'Task' : 'Agent' })
  model.on('inner work', read('ends.txt'))
  const midway = gate()
  model.on('slowly', [say('Half'), midway])
  model.on('finishing', todos('x A', '> B'), say('Last words'))

  const { host } = await restart(sandbox)
  const live = await host.start(undefined, { taskTools: 'todos' })
  const after = async (prompt, act) => {
    await live.turn(prompt, 'needs-you')
    await act()
    await live.reaches('idle')
  }
  await live.turn('reading')
  await after('touching', () => live.answer({ type: 'deny', reason: '' }))
  await after('touching', () => live.answer({ type: 'deny', reason: 'Use ls' }))
  await after('touching', () => live.ask('interrupt'))
  await after('waiting', async () => {
    await live.answer({ type: 'allow' })
    await expect.poll(sandbox.marks).toEqual(['began'])
    await live.ask('interrupt')
  })
  await live.turn('limited', 'failed')
  await live.turn('broken', 'failed')
  await live.turn('delegating')
  await live.turn('/compact')
  await live.turn('finishing')
  await expect.poll(() => hasSaved(sandbox, 'Last words')).toBe(true)

  const outcomes = live
    .entries('tool')
    .flatMap(({ name, outcome, parentCallId }) => (name === 'Read' && !parentCallId ? outcome : []))
  expect(outcomes).toEqual(['2 lines', '2 lines', '0 lines', '3 lines', '2 lines', '1 line'])
  const commands = live.entries('tool').flatMap(({ name, state }) => (name === 'Bash' ? state : []))
  expect(commands).toEqual(['denied', 'denied', 'stopped', 'stopped'])
  expect(live.entries('problem').map(({ problem }) => problem.kind)).toEqual(['usage-limit', 'api'])

  // Older versions leave a sub-agent's words out of the stream.
  const whole = (agent) => ({ ...shown(agent), ...(version !== 'current' && { log: logOf(agent).main }) })
  const [expected, { sessionId }] = [whole(live), live.info()]
  const restored = await restart(sandbox, host)
  expect(whole(restored.agent)).toEqual(expected)
  const { agent } = await watchedAfresh(sandbox, restored.host, sessionId)
  expect(whole(agent)).toEqual(expected)
  expectCommandAgrees(agent, ['--session', sessionId], sandbox.env)
})

test.for(['current', '2.1.63'])('on %s, "Cleared" stands only where something was', async (version, { sandbox }) => {
  sandbox.env.TASKDECK_CLAUDE = CLAUDE[version]
  const { host } = await restart(sandbox)
  const live = await host.start()
  await expect.poll(() => live.info().commands).toBeDefined()
  for (const text of ['/clear', 'before', '/clear', '/clear', 'afterwards']) {
    await live.turn(text)
    if (text !== '/clear') await expect.poll(() => hasSaved(sandbox, 'Done.') && hasSaved(sandbox, text)).toBe(true)
  }
  const textsOf = (agent) => agent.entries().map(({ text }) => text.slice(0, 10))
  const whole = ['/clear', 'before', 'Done.', '/clear', 'Cleared. T', '/clear', 'afterwards', 'Done.']
  expect(textsOf(live)).toEqual(whole)
  const { sessionId } = live.info()
  const restored = await restart(sandbox, host)
  expect(textsOf(restored.agent)).toEqual(whole)
  await restored.agent.turn('more')
  expect(textsOf(restored.agent)).toEqual([...whole, 'more', 'Done.'])
  const { agent } = await watchedAfresh(sandbox, restored.host, sessionId)
  expect(textsOf(agent).slice(0, 2)).toEqual(['afterwards', 'Done.'])
})
