// Ways to put a recording of the real CLI before the host.
import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, statSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { report } from '../../src/core/tasks/report'
import { taskdeck } from './command.js'
import { withSlashes } from './paths.js'

export const TRANSCRIPT = /^claude\/projects\/[^/]+\/(?!agent-)[^/]+\.jsonl$/
export const STREAM = /^stream[^/]*\.jsonl$/

export const filesIn = (folder, pattern) =>
  (existsSync(folder) ? readdirSync(folder, { recursive: true }) : [])
    .map(withSlashes)
    .filter((path) => pattern.test(path))
    .sort()

/** Nothing may look as though it were still being written. */
export function copyAsOld(from, to) {
  cpSync(from, to, { recursive: true })
  const paths = statSync(to).isDirectory() ? readdirSync(to, { recursive: true }) : []
  for (const path of ['', ...paths].map((path) => join(to, path))) {
    chmodSync(path, 0o700)
    utimesSync(path, 1e9, 1e9)
  }
  return to
}

export function expectCommandAgrees(agent, args, env) {
  const printed = JSON.parse(taskdeck(['tasks', ...args, '--json'], { env }).stdout)
  const shown = report({ lists: agent.lists(), phase: agent.info().phase ?? undefined, warnings: [] })
  expect(JSON.parse(JSON.stringify(shown.lists)), `taskdeck tasks ${args.join(' ')}`).toEqual(printed.lists)
}

/** Starts a Conversation with a stand-in for Claude Code, which prints the stream and exits. */
export async function playStream(host, sandbox, path) {
  const help = '--input-format --output-format --verbose --session-id --resume'
  const script = `case $1 in --version) echo '2.1.358 (Claude Code)';; --help) echo '${help}';; *) cat ~/stream;; esac`
  sandbox.write('stream', readFileSync(path, 'utf8'))
  sandbox.write('claude', `#!/bin/sh\n${script}\n`)
  chmodSync((sandbox.env.TASKDECK_CLAUDE = join(sandbox.home, 'claude')), 0o755)
  const agent = await host.start()
  await expect.poll(() => agent.info().isConnected).toBe(false)
  await agent.settled()
  return agent
}
