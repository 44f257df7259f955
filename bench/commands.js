// Runs and times commands.
import { execFile, spawnSync } from 'node:child_process'
import { promisify } from 'node:util'
import { BIN } from '../test/support/command.js'
import { median, now } from './app.js'

export function run(args, env = {}) {
  const start = now()
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8', env, maxBuffer: 1e9 })
  if (status !== 0) throw new Error(stderr)
  return { ms: now() - start, stdout, stderr }
}

/** The commands take turns, so that a busy moment costs all of them alike. */
export function medians(runs, commands, env) {
  const rounds = Array.from({ length: runs }, () => commands.map((args) => run(args, env).ms))
  return commands.map((_, index) => median(rounds.map((times) => times[index])))
}

/** `taskdeck agent`, which resolves to what it prints. It does not block, since the link to the sshd runs in this process. */
export function agentCommand(env, { program = process.execPath, flags = [] } = {}) {
  const options = { env: { ...env, ELECTRON_RUN_AS_NODE: '1' }, timeout: 180_000 }
  return async (verb, ...args) =>
    (await promisify(execFile)(program, [BIN, 'agent', verb, ...flags, ...args], options)).stdout.trim()
}
