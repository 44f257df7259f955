import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { ROOT } from './sandbox.js'

export const BIN = join(ROOT, 'out', 'main', 'cli.cjs')

/** Runs the built `taskdeck` to its end. */
export function taskdeck(args, { env = {}, ...options } = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [BIN, ...args], { encoding: 'utf8', env, ...options })
  return { status, stdout, stderr }
}

/** Runs a program while the test's own model and servers go on. `output` grows as it prints. */
export function run(program, args, { input = '', ...options }) {
  const child = spawn(program, args, options)
  const output = { stdout: '', stderr: '' }
  for (const name in output) child[name].setEncoding('utf8').on('data', (text) => (output[name] += text))
  child.stdin.on('error', () => {}).end(input)
  const ended = once(child, 'close').then(([status]) => ({ status, ...output }))
  return Object.assign(ended, { child, output })
}

/** `taskdeck agent` in a sandbox. `flags` go with every verb. */
export function agentCommand(sandbox, ...flags) {
  const withOptions =
    ({ env, ...options } = {}) =>
    (verb, ...args) =>
      run(process.execPath, [BIN, 'agent', verb, ...flags, ...args], {
        cwd: sandbox.project,
        env: { ...sandbox.env, ...env },
        ...options,
      })
  const agent = withOptions()
  const printed = async (...args) => {
    const { status, stdout, stderr } = await agent(...args)
    if (status !== 0) throw new Error(`taskdeck agent ${args[0]} exited with ${status}: ${stdout}${stderr}`)
    return stdout.trim()
  }
  return Object.assign(agent, {
    with: withOptions,
    printed,
    list: async () => JSON.parse(await printed('list', '--json')).agents,
  })
}
