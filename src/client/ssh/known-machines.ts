import { readFile } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { LineType, parse } from 'ssh-config'
import { glob, isDynamicPattern } from 'tinyglobby'
import { homeIn, type Environment } from '../../host/system/environment'

const WANTED_LINE = /^\s*(host|include)[\s=]/i
const NOT_ONE_MACHINE = /^[!-]|[*?\s\p{Cc}]/u

/** The library refuses a whole file for one line that it cannot read, so it gets one line at a time. */
function wordsOf(text: string): string[] {
  try {
    const [line] = parse(text)
    if (line?.type !== LineType.DIRECTIVE) return []
    return typeof line.value === 'string' ? [line.value] : line.value.map(({ val }) => val)
  } catch {
    return []
  }
}

/** As in ssh, a relative path starts from `~/.ssh`, whichever file holds it, and matches are taken in lexical order. */
async function includedFiles(pattern: string, home: string): Promise<string[]> {
  const cwd = pattern.startsWith('~/') ? home : join(home, '.ssh')
  const path = pattern.replace(/^~\//, '')
  if (!isDynamicPattern(path)) return [resolve(cwd, path)]
  return (await glob(path, { cwd, absolute: true, expandDirectories: false })).sort()
}

/** The machines that the user's ssh config names, in its order. A file that cannot be read names none. */
export async function machinesInSshConfig(env: Environment): Promise<string[]> {
  const home = homeIn(env)
  const machines = new Set<string>()
  const visited = new Set<string>()

  async function visit(file: string) {
    if (visited.has(file)) return
    visited.add(file)
    for (const line of (await readFile(file, 'utf8').catch(() => '')).split(/[\r\n]/)) {
      const [, keyword] = WANTED_LINE.exec(line) ?? []
      if (!keyword) continue
      for (const word of wordsOf(line)) {
        if (keyword.toLowerCase() === 'include') for (const other of await includedFiles(word, home)) await visit(other)
        else if (!NOT_ONE_MACHINE.test(word)) machines.add(word)
      }
    }
  }

  await visit(join(home, '.ssh', 'config'))
  return [...machines]
}
