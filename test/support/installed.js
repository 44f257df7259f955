// For tests of a Taskdeck that lies outside the checkout.
import { execFile, execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, existsSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { ROOT } from './sandbox.js'
import { gate } from './scripted-model.js'
import { begin, create, delegate, ownList } from './task-calls.js'
import { windowEnv } from './window.js'

/** With this machine's own npm settings, but none of those that the running npm script has added. */
export function npm(args, cwd) {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cache))|^NODE_ENV$/.test(name)),
  )
  return promisify(execFile)('npm', args, { cwd, env, maxBuffer: 2 ** 26 })
}

/** Commits the checkout as it stands to the sandbox's project, which then is what a clone would be. */
export function copyCheckout(sandbox) {
  const paths = execFileSync('git', ['ls-files', '-zco', '--exclude-standard'], { cwd: ROOT }).toString().split('\0')
  for (const path of paths.filter((some) => some && existsSync(join(ROOT, some))))
    cpSync(join(ROOT, path), join(sandbox.project, path))
  sandbox.commitProject()
}

/** Work that needs all the parts: Claude Code starts our MCP server and our hook for its sub-agent. */
export function scriptDelegation(model) {
  model.on('job', create('One'), begin(1), delegate('Helper', 'look around', true))
  model.on('look around', ownList('> Written through taskdeck mcp'), gate())
}

export function startApp(sandbox, program, args) {
  const app = spawn(program, args, { cwd: sandbox.home, env: windowEnv(sandbox), stdio: 'pipe' })
  const exited = once(app, 'exit')
  let output = ''
  for (const pipe of [app.stdout, app.stderr]) pipe.on('data', (bytes) => (output += bytes))
  sandbox.beforeDispose(() => app.kill() && exited)
  return { output: () => output, stop: () => app.kill() && exited }
}
