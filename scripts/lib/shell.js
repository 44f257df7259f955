import { spawnSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'

export const root = fileURLToPath(new URL('../..', import.meta.url))

export function fail(message) {
  console.error(`\n${message}\n`)
  process.exit(1)
}

/** Runs a program to its end in the project folder, and stops this script if it fails. */
export function run(command, args, options = {}) {
  const { status, error } = spawnSync(command, args, { cwd: root, stdio: 'inherit', ...options })
  if (error) fail(`Could not run ${command}: ${error.message}`)
  if (status !== 0) process.exit(status ?? 1)
}

export function npm(...args) {
  // npm is a .cmd file on Windows, which only a shell can start.
  run('npm', args, { shell: process.platform === 'win32' })
}

export function isInstalled(command) {
  return spawnSync(command, ['--help'], { stdio: 'ignore' }).error === undefined
}
