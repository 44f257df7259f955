import { existsSync, readdirSync, readFileSync } from 'node:fs'

function read(pid, file) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8').split('\0')
  } catch {
    return []
  }
}

/** The living processes that have a sandbox's home, which only the test that made it can have started. Linux only. */
export function processesIn({ home }) {
  return (existsSync('/proc') ? readdirSync('/proc') : [])
    .map(Number)
    .filter((pid) => pid && read(pid, 'environ').includes(`HOME=${home}`))
    .map((pid) => ({ pid, command: read(pid, 'cmdline').join(' ').trim() }))
}

/** Older versions replace their command line with their name. */
export const claudesIn = (sandbox) => processesIn(sandbox).filter(({ command }) => /^claude$|stream-json/.test(command))

export const hostsIn = (sandbox) => processesIn(sandbox).filter(({ command }) => command.includes('main/host.cjs'))

/** A script that leaves its parent's session and ignores SIGTERM: the hardest kind of child to end. */
export const STUBBORN_CHILD = `setsid sh -c 'trap "" TERM; while :; do sleep 1; done # stubborn' >/dev/null 2>&1 &`
export const hasStubbornChild = (sandbox) =>
  processesIn(sandbox).some(({ command }) => /^sh -c .*stubborn/.test(command))
