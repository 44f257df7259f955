// A real repository of made-up source files.
import { execFile } from 'node:child_process'
import { utimesSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { put } from './world.js'

const LONG_AGO = new Date('2020-01-01')

export const pathOf = (n) => `package-${Math.floor(n / 1000)}/folder-${Math.floor(n / 20) % 50}/file-${n}.ts`
export const textOf = (n, round) =>
  Array.from({ length: 40 }, (_, line) => `const v${line} = ${n * line + round}\n`).join('')

export async function createRepository(home, files) {
  const root = join(home, 'project')
  const env = { PATH: process.env.PATH, HOME: home }
  const git = (...args) => promisify(execFile)('git', args, { cwd: root, env })
  put(join(home, '.gitconfig'), '[user]\nname = Bench\nemail = bench@example.com\n[gc]\nauto = 0\n')
  for (let n = 0; n < files; n++) {
    put(join(root, pathOf(n)), textOf(n, 0))
    // Git reads a file again for as long as it is as new as the index.
    utimesSync(join(root, pathOf(n)), LONG_AGO, LONG_AGO)
  }
  for (const args of [['init'], ['add', '-A'], ['commit', '-qm', 'Start'], ['gc', '-q']]) await git(...args)
  return { root, env, git }
}
