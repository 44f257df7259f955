// Pins the state, the lists and the log of every recording, by each way in. `vitest -u` takes a change that is meant.
import { existsSync, rmSync } from 'node:fs'
import { basename, join } from 'node:path'
import { describe, expect } from 'vitest'
import { fixturePath, fixturesIn } from '../support/fixtures.js'
import { describeAgent, goldenPath } from '../support/golden.js'
import { test } from '../support/host.js'
import { needs } from '../support/needs.js'
import { copyAsOld, expectCommandAgrees, filesIn, playStream, STREAM, TRANSCRIPT } from '../support/recordings.js'
import { hasShared, RECORDINGS } from '../support/shared.js'

const selected = (host) => host.agent(host.state.selectedId)

async function asLog(host, sandbox, source) {
  const path = copyAsOld(source, join(sandbox.makeFolder('logs'), basename(source)))
  const beside = source.replace(/\.jsonl$/, '')
  if (beside !== source && existsSync(beside)) copyAsOld(beside, path.replace(/\.jsonl$/, ''))
  await host.ask({ type: 'open-log', path })
  const agent = selected(host)
  await expect.poll(() => agent.info().isLoading).toBeFalsy()
  expectCommandAgrees(agent, [path], {})
  return describeAgent(agent, { hasTimes: true })
}

async function asCommand(host, sandbox, path) {
  await host.ask({ type: 'start-command', folder: sandbox.project, command: `cat "${path}"` })
  await selected(host).reaches('ended')
  return describeAgent(selected(host), { hasTimes: false })
}

async function asConversation(host, sandbox, path) {
  // Its list's folder would hold the end of the story from the start, and race the stream.
  rmSync(sandbox.env.CLAUDE_CONFIG_DIR, { recursive: true, force: true })
  return describeAgent(await playStream(host, sandbox, path), { hasTimes: false })
}

async function asSession(host, sandbox, transcript) {
  const sessionId = basename(transcript, '.jsonl')
  const agent = await host.open(sessionId)
  await agent.settled()
  if (agent.info().sessionId === sessionId) expectCommandAgrees(agent, ['--session', sessionId], sandbox.env)
  return describeAgent(agent, { hasTimes: true })
}

async function expectGolden(name, host, sandbox, readings) {
  const texts = []
  for (const [path, read] of readings) {
    texts.push(`${basename(path)}, ${read.name}\n${await read(host, sandbox, path)}\n`)
    await selected(host).ask('close')
  }
  await expect(texts.join('\n').replaceAll(sandbox.home, '~')).toMatchFileSnapshot(goldenPath(name))
}

test.for(fixturesIn('formats'))('%s', (name, { host, sandbox }) =>
  expectGolden(
    name,
    host,
    sandbox,
    [asLog, asCommand].map((read) => [fixturePath(name), read]),
  ),
)

describe.skipIf(!hasShared)('recordings of the real CLI', () => {
  test.for(hasShared ? filesIn(RECORDINGS, /^[^/.]+$/) : ['none'])('%s', async (name, { host, sandbox }) => {
    needs.posix()
    const folder = join(RECORDINGS, name)
    const each = (pattern, ...reads) =>
      filesIn(folder, pattern).flatMap((path) => reads.map((read) => [join(folder, path), read]))
    copyAsOld(join(folder, 'claude'), sandbox.env.CLAUDE_CONFIG_DIR)
    const sessions = each(TRANSCRIPT, asSession, asLog)
    await expectGolden(`recordings/${name}`, host, sandbox, [
      ...sessions,
      ...each(STREAM, asLog, asCommand, asConversation),
    ])
  })
})
