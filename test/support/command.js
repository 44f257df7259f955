import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { ROOT } from './sandbox.js'

export const BIN = join(ROOT, 'out', 'main', 'cli.cjs')

/** Runs the built `taskdeck` to its end. */
export function taskdeck(args, { env = {}, ...options } = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [BIN, ...args], { encoding: 'utf8', env, ...options })
  return { status, stdout, stderr }
}
