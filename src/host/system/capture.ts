import { parse } from 'node:path'
import spawn from 'cross-spawn'
import type { Environment } from './environment'
import { realCommand } from './programs'

/** Runs a program and gives what it printed. Rejects, in the program's own words, if it fails or takes too long. */
export function capture(program: string, args: string[], env: Environment, limitMs: number): Promise<string> {
  return new Promise((resolve, reject) => {
    // A session of its own keeps an interactive shell from taking over the terminal that we were started in.
    const detached = process.platform !== 'win32'
    // Run in the root folder: our own may not be trusted, and Claude Code and shells read the folder that they start in.
    const cwd = parse(process.execPath).root
    const child = spawn(...realCommand([program, args], env), {
      cwd,
      env,
      detached,
      windowsHide: true,
      stdio: ['ignore', 'pipe', 'pipe'],
    })
    const output = { stdout: '', stderr: '' }
    child.stdout?.setEncoding('utf8').on('data', (text: string) => (output.stdout += text))
    child.stderr?.setEncoding('utf8').on('data', (text: string) => (output.stderr += text))

    const timer = setTimeout(() => {
      child.kill('SIGKILL')
      // The program may have finished, while something that it started holds the pipe open.
      if (child.exitCode === 0) resolve(output.stdout)
      else reject(new Error(`it gave no answer within ${limitMs / 1000} s`))
    }, limitMs)
    child.on('error', reject).on('close', (code, signal) => {
      clearTimeout(timer)
      if (code === 0) resolve(output.stdout)
      else reject(new Error(output.stderr.trim() || `it ended with ${signal ?? `status ${code}`}`))
    })
  })
}
