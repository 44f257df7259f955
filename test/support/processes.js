import { execFileSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { isWindows } from './paths.js'

function read(pid, file) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8').split('\0')
  } catch {
    return []
  }
}

const parentOf = (pid) => Number(/^PPid:\s+(\d+)/m.exec(read(pid, 'status')[0])?.[1])

const inProc = (home) =>
  readdirSync('/proc')
    .map(Number)
    .filter((pid) => pid && read(pid, 'environ').includes(`HOME=${home}`))
    .map((pid) => ({ pid, parent: parentOf(pid), command: read(pid, 'cmdline').join(' ').trim() }))

function ps(...flags) {
  const text = execFileSync('/bin/ps', ['-axww', ...flags, '-o', 'pid=,ppid=,command='], { maxBuffer: Infinity })
  return [...`${text}`.matchAll(/^ *(\d+) +(\d+) (.*)/gm)].map(([, pid, parent, command]) => [+pid, +parent, command])
}

/** macOS hides the environment of its own programs, such as `sh` and `sleep`, so those are known by their parents. */
function inPs(home) {
  const rows = ps('-E')
  const pids = new Set(rows.flatMap(([pid, , line]) => (`${line} `.includes(` HOME=${home} `) ? pid : [])))
  for (const found of pids) for (const [pid, parent] of rows) if (parent === found) pids.add(pid)
  return pids.size === 0
    ? []
    : ps().flatMap(([pid, parent, command]) => (pids.has(pid) ? { pid, parent, command } : []))
}

/** The living processes that have a sandbox's home, which only the test that made it can have started. */
export function processesIn({ home }) {
  if (isWindows) throw new Error("Windows shows no process's environment, so this test must call needs.posix().")
  return process.platform === 'linux' ? inProc(home) : inPs(home)
}

export function kill(pid, signal = 'SIGKILL') {
  try {
    process.kill(pid, signal)
  } catch {
    // It has gone by itself.
  }
  return pid
}

/** Older versions replace their command line with their name. */
export const claudesIn = (sandbox) => processesIn(sandbox).filter(({ command }) => /^claude$|stream-json/.test(command))

/** A host has its data folder among its arguments, which Windows does show. */
function hostsOnWindows({ env }) {
  if (!existsSync(join(env.TASKDECK_HOME, 'host.log'))) return []
  const query = `Get-CimInstance Win32_Process -Filter "Name='node.exe'" | % { "$($_.ProcessId) $($_.CommandLine)" }`
  const lines = `${execFileSync('powershell', ['-NoProfile', '-Command', query])}`.split('\n')
  return lines.flatMap((line) =>
    line.includes('host.cjs') && line.includes(env.TASKDECK_HOME) ? { pid: parseInt(line) } : [],
  )
}

/** Between its fork and its exec, a host's child has the host's command line. */
export function hostsIn(sandbox) {
  if (isWindows) return hostsOnWindows(sandbox)
  const alike = processesIn(sandbox).filter(({ command }) => command.includes('main/host.cjs'))
  return alike.filter(({ parent }) => !alike.some(({ pid }) => pid === parent))
}

/** A command that never ends. Unlike `sleep`, it can be found on macOS whoever its parent is. */
export const idler = (name) => `node -e 'setInterval(Date, 1e6)' ${name}`
export const hasIdler = (sandbox, name) =>
  processesIn(sandbox).some(({ command }) => command === idler(name).replaceAll("'", ''))

/** A script that leaves its parent's session and ignores SIGTERM: the hardest kind of child to end. */
export const STUBBORN_CHILD = `setsid sh -c 'trap "" TERM; while :; do sleep 1; done # stubborn' >/dev/null 2>&1 &`
export const hasStubbornChild = (sandbox) =>
  processesIn(sandbox).some(({ command }) => /^sh -c .*stubborn/.test(command))
