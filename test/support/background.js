// Background sessions of the real Claude Code, in a sandbox.
import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { expect } from 'vitest'
import { kill, processesIn } from './processes.js'
import { CLAUDE } from './sandbox.js'

/** Prepares the sandbox for background sessions, and ends them and their supervisor when it goes. Linux only. */
export function backgroundIn(sandbox) {
  sandbox.prepareTerminal()
  const env = { ...sandbox.env, CLAUDE_CODE_ENABLE_TODO_TOOLS: '1' }
  const claude = async (...args) =>
    (await promisify(execFile)(CLAUDE.current, args, { cwd: sandbox.project, env })).stdout
  const pidsOf = (pattern) => processesIn(sandbox).flatMap(({ pid, command }) => (pattern.test(command) ? pid : []))
  const listed = async () => JSON.parse(await claude('agents', '--json')).filter(({ kind }) => kind === 'background')

  sandbox.beforeDispose(async () => {
    await claude('daemon', 'stop', '--any').catch(() => {})
    // The sessions' terminals linger for some seconds after that.
    const killLeftovers = () => pidsOf(/ daemon run |--bg-(pty-host|spare)/).map((pid) => kill(pid))
    await expect.poll(killLeftovers).toEqual([])
  })

  return {
    claude,
    listed,
    supervisors: () => pidsOf(/ daemon run /),
    attachments: () => pidsOf(/claude (attach|agents)/),
    /** Gives the session as `claude agents` lists it, once it has a process. */
    async start(...args) {
      const [, id] = /claude attach (\w+)/.exec(await claude('--bg', ...args))
      const find = async () => (await listed()).find((session) => session.id === id && session.pid)
      await expect.poll(find).toBeDefined()
      return find()
    },
  }
}
