// Runs the user's shell as a terminal would, to learn the variables that its profile sets.
import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import type { Socket } from 'node:net'
import { posix } from 'node:path'
import { asObject, asText, parseJson } from '../../core/json'
import { shellWord } from '../../core/text'
import type { Environment } from './environment'

/** Holds the script that prints the answer. A profile can test for it, to skip what is slow or waits for input. */
const SCRIPT_VARIABLE = 'TASKDECK_READING_SHELL'
/** Every shell takes single quotes literally, and leaves the rest to `sh`. */
const COMMAND = `/bin/sh -c 'eval "$${SCRIPT_VARIABLE}"'`
/** Version managers make an interactive shell slow, but one that never ends must not block every launch. */
const LIMITS_MS = { interactive: 10_000, plain: 3_000 }

/** How to make a shell read its login files and run a command. An interactive one also reads `.zshrc` and the like. */
export function shellCall(shell: string, isInteractive: boolean): { flags: string[]; argv0?: string } {
  const name = posix.basename(shell)
  // csh refuses -l beside other flags. A dash before its name says the same.
  if (/^(t|bsd-)?csh$/.test(name)) return { flags: [isInteractive ? '-ic' : '-c'], argv0: `-${name}` }
  if (/^pwsh/.test(name)) return { flags: ['-Login', '-Command'] }
  if (/^(nu|xonsh|elvish)$/.test(name)) return { flags: [...(isInteractive ? ['-i'] : []), '-l', '-c'] }
  return { flags: [isInteractive ? '-ilc' : '-lc'] }
}

/** With no locale, as from a dock, fish garbles all but ASCII that it passes on in a variable. */
function asciiWord(text: string): string {
  const escapes = [...Buffer.from(text)].map((byte) => `\\${byte.toString(8)}`)
  return `"$(printf '${escapes.join('')}')"`
}

/** JSON keeps line breaks in values apart. The profile's NODE_OPTIONS could stop our Node, so it goes round it. */
function printingScript(mark: string): string {
  const variables = `{ ...process.env, NODE_OPTIONS: process.argv[1].slice(1) || undefined }`
  const print = shellWord(`"${mark}" + JSON.stringify(${variables})`)
  const node = `ELECTRON_RUN_AS_NODE=1 NODE_OPTIONS= ${asciiWord(process.execPath)}`
  // The mark is in the script too, which a profile may print. Only in the answer does a brace follow it.
  return `${node} -p ${print} "=$NODE_OPTIONS"`
}

function variablesIn(json: string): Environment | undefined {
  const { [SCRIPT_VARIABLE]: script, ELECTRON_RUN_AS_NODE: _, ...variables } = asObject(parseJson(json))
  if (script === undefined) return undefined
  return Object.fromEntries(Object.entries(variables).map(([name, value]) => [name, asText(value)]))
}

function runShell(shell: string, env: Environment, isInteractive: boolean, limitMs: number) {
  return new Promise<Environment | undefined>((resolve) => {
    const mark = randomUUID()
    const { flags, argv0 } = shellCall(shell, isInteractive)
    const child = spawn(shell, [...flags, COMMAND], {
      argv0,
      env: { ...env, [SCRIPT_VARIABLE]: printingScript(mark) },
      // Shells read the folder that they start in, and ours may not be trusted.
      cwd: '/',
      // A session of its own keeps an interactive shell from taking over a terminal.
      detached: true,
      // What a profile says on standard error may quote a secret, so it is not even read.
      stdio: ['ignore', 'pipe', 'ignore'],
    })
    const giveUp = () => {
      resolve(undefined)
      if (!child.pid || child.exitCode !== null || child.signalCode) return
      try {
        process.kill(-child.pid, 'SIGKILL')
      } catch {
        // It has just ended.
      }
    }
    const timer = setTimeout(giveUp, limitMs)
    process.once('exit', giveUp)
    const end = () => {
      clearTimeout(timer)
      process.off('exit', giveUp)
      resolve(undefined)
    }
    child.on('error', end).on('close', end)

    // The answer counts as soon as it is whole, since a daemon that the profile started may hold the pipe for ever.
    let unread = ''
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      unread += text
      const start = unread.indexOf(`${mark}{`)
      unread = unread.slice(start === -1 ? -mark.length : start)
      const lineEnd = start === -1 ? -1 : unread.indexOf('\n')
      if (lineEnd === -1) return
      resolve(variablesIn(unread.slice(mark.length, lineEnd)))
      unread = ''
      process.off('exit', giveUp)
      for (const handle of [child, child.stdout as Socket, timer]) handle.unref()
    })
  }).catch(() => undefined)
}

/** Undefined if the shell gives no answer. An interactive one may hang or turn into tmux, so a plain one is tried next. */
export async function askShell(shell: string, env: Environment, limitsMs = LIMITS_MS) {
  return (await runShell(shell, env, true, limitsMs.interactive)) ?? runShell(shell, env, false, limitsMs.plain)
}
