import { execFileSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { dirname, join } from 'node:path'
import { expect } from 'vitest'
import which from 'which'
import { isWindows } from './paths.js'
import { processesIn } from './processes.js'
import { CLAUDE } from './sandbox.js'

/** Homebrew's folder is not on a sandbox's PATH. */
const TMUX = isWindows ? null : which.sync('tmux', { nothrow: true })
export const hasTmux = TMUX !== null

/** Starts a lead outside Taskdeck, on a tmux server of the sandbox's own. Each teammate gets a process and a pane. */
export function leadUnderTmux(sandbox, prompt, moreEnv) {
  const env = {
    ...sandbox.env,
    CLAUDE_CODE_ENABLE_TODO_TOOLS: '1',
    CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS: '1',
    PATH: `${sandbox.env.PATH}:${dirname(TMUX)}`,
    LANG: 'C.UTF-8',
    ...moreEnv,
  }
  const tmux = (...args) =>
    execFileSync(TMUX, ['-S', join(sandbox.home, 'tmux'), ...args], { env, cwd: sandbox.project })
  const sessionId = randomUUID()
  const command = [CLAUDE.current, '--session-id', sessionId, '--settings', '{"teammateMode":"tmux"}', '--', prompt]
  tmux('new-session', '-d', '-x', '200', '-y', '50', ...command)
  sandbox.beforeDispose(async () => {
    tmux('kill-server')
    await expect.poll(() => processesIn(sandbox)).toEqual([])
  })
  return { tmux, sessionId }
}
