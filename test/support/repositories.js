// Real repositories in throwaway folders, and stores of checkpoints on them.
import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import * as fs from 'node:fs'
import { dirname, join } from 'node:path'
import { onTestFinished } from 'vitest'
import { CheckpointStore } from '../../src/host/git/checkpoints'
import { findRepository } from '../../src/host/git/repository'
import { isWindows, makeTemporaryFolder, removeFolder } from './paths.js'

export const LIMITS = { fileBytes: 100_000, roomBytes: 10_000_000 }

export const numbered = (count, changes = {}) =>
  Array.from({ length: count }, (_, at) => `${changes[at + 1] ?? `line ${at + 1}`}\n`).join('')

/** Every file below a folder, with its mode and a digest of its bytes. */
export function bytesBelow(folder) {
  const entries = fs.readdirSync(folder, { recursive: true, withFileTypes: true })
  return Object.fromEntries(
    entries.map((entry) => {
      const path = join(entry.parentPath, entry.name)
      const content = entry.isFile() ? fs.readFileSync(path) : entry.isSymbolicLink() ? fs.readlinkSync(path) : ''
      return [path, `${fs.lstatSync(path).mode} ${createHash('sha1').update(content).digest('hex')}`]
    }),
  )
}

/** With `files`, they are its first commit. */
export function makeRepository(files, initOptions = []) {
  const home = makeTemporaryFolder('taskdeck-git-')
  onTestFinished(() => removeFolder(home))
  // The name holds what parts a list of paths.
  const root = join(home, isWindows ? "a; 'project'" : 'a: "project"')
  const env = { PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: '1' }
  fs.mkdirSync(root)
  fs.writeFileSync(join(home, '.gitconfig'), '[user]\nname = Ada\nemail = ada@example.com\n[gc]\nauto = 0\n')

  const run = (args, options) => execFileSync('git', args, { cwd: root, env, stdio: 'pipe', ...options }).toString()
  const git = (...args) => run(args).trimEnd()
  const at = (path) => join(root, path)
  /** `null` deletes. */
  const write = (contents) => {
    for (const [path, content] of Object.entries(contents)) {
      if (content === null) fs.rmSync(at(path), { recursive: true })
      else {
        fs.mkdirSync(dirname(at(path)), { recursive: true })
        fs.writeFileSync(at(path), content)
      }
    }
  }
  const commit = (contents = {}, message = 'Work') => {
    write(contents)
    git('add', '-A')
    git('commit', '--allow-empty', '-m', message)
  }
  const script = (path, body) => {
    write({ [path]: `#!/bin/sh\n${body}\n` })
    fs.chmodSync(at(path), 0o755)
  }
  /** The tree that `git add -A` would give. It writes objects to a folder of its own. */
  const treeOfFiles = () => {
    const scratch = fs.mkdtempSync(join(home, 'oracle-'))
    const variables = {
      GIT_INDEX_FILE: join(scratch, 'index'),
      GIT_OBJECT_DIRECTORY: scratch,
    }
    run(['add', '-A'], { env: { ...env, ...variables } })
    return run(['write-tree'], { env: { ...env, ...variables } }).trim()
  }

  /** A store that has its first checkpoint. `span` makes a change, and gives the steps since the last checkpoint. */
  async function record({ folder = root, data = join(home, 'data'), limits = LIMITS } = {}) {
    const store = new CheckpointStore(join(data, 'agent'), await findRepository(folder, env), () => env, data)
    const recording = {
      store,
      last: await store.take(limits),
      async span(change = {}) {
        await (typeof change === 'function' ? change() : write(change))
        const from = recording.last
        recording.last = await store.take(limits)
        return store.stepsBetween(from, recording.last)
      },
    }
    return recording
  }

  git('init', '--initial-branch=main', '--template=', ...initOptions)
  if (files) commit(files, 'Start')
  const read = (path) => fs.readFileSync(at(path), 'utf8')
  return { home, root, env, run, git, at, read, write, commit, script, treeOfFiles, record }
}

/** Steps as `git status --short` would put them. */
export const summary = (steps) =>
  steps.map(({ path, before, after }) => `${before ? (after ? 'M' : 'D') : 'A'} ${path}`)
