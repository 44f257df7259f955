// Pins the state, the lists and the log of every recording, by each way in. `vitest -u` takes a change that is meant.
import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, utimesSync } from 'node:fs'
import { basename, join } from 'node:path'
import { describe, expect } from 'vitest'
import { report } from '../../src/core/tasks/report'
import { taskdeck } from '../support/command.js'
import { fixturePath, fixturesIn } from '../support/fixtures.js'
import { describeAgent, goldenPath } from '../support/golden.js'
import { test } from '../support/host.js'
import { hasShared, RECORDINGS } from '../support/shared.js'

const selected = (host) => host.agent(host.state.selectedId)
const filesIn = (folder, pattern) =>
  (existsSync(folder) ? readdirSync(folder, { recursive: true }) : []).filter((path) => pattern.test(path)).sort()

/** Nothing may look as though it were still being written. */
function copyAsOld(from, to) {
  cpSync(from, to, { recursive: true })
  const paths = statSync(to).isDirectory() ? readdirSync(to, { recursive: true }) : []
  for (const path of ['', ...paths].map((path) => join(to, path))) {
    chmodSync(path, 0o700)
    utimesSync(path, 1e9, 1e9)
  }
  return to
}

function expectCommandAgrees(agent, args, env) {
  const printed = JSON.parse(taskdeck(['tasks', ...args, '--json'], { env }).stdout)
  const shown = report({ lists: agent.lists(), phase: agent.info().phase ?? undefined, warnings: [] })
  expect(JSON.parse(JSON.stringify(shown.lists)), `taskdeck tasks ${args.join(' ')}`).toEqual(printed.lists)
}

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
  await host.ask({ type: 'start-command', folder: sandbox.project, command: `cat '${path}'` })
  await selected(host).reaches('ended')
  return describeAgent(selected(host), { hasTimes: false })
}

/** A stand-in for Claude Code prints the stream, and exits. */
async function asConversation(host, sandbox, path) {
  const help = '--input-format --output-format --verbose --session-id --resume'
  const script = `case $1 in --version) echo '2.1.358 (Claude Code)';; --help) echo '${help}';; *) cat ~/stream;; esac`
  sandbox.write('stream', readFileSync(path, 'utf8'))
  sandbox.write('claude', `#!/bin/sh\n${script}\n`)
  chmodSync((sandbox.env.TASKDECK_CLAUDE = join(sandbox.home, 'claude')), 0o755)
  // Its list's folder would hold the end of the story from the start, and race the stream.
  rmSync(sandbox.env.CLAUDE_CONFIG_DIR, { recursive: true, force: true })
  const agent = await host.start()
  await expect.poll(() => agent.info().isConnected).toBe(false)
  await agent.settled()
  return describeAgent(agent, { hasTimes: false })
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
    const folder = join(RECORDINGS, name)
    const each = (pattern, ...reads) =>
      filesIn(folder, pattern).flatMap((path) => reads.map((read) => [join(folder, path), read]))
    copyAsOld(join(folder, 'claude'), sandbox.env.CLAUDE_CONFIG_DIR)
    const sessions = each(/^claude\/projects\/[^/]+\/(?!agent-)[^/]+\.jsonl$/, asSession, asLog)
    await expectGolden(`recordings/${name}`, host, sandbox, [
      ...sessions,
      ...each(/^stream[^/]*\.jsonl$/, asLog, asCommand, asConversation),
    ])
  })
})
