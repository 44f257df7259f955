import { execFileSync } from 'node:child_process'
import { closeSync, openSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, vi } from 'vitest'
import { TaskFolder } from '../../src/host/claude/task-folder'
import { replaceFile } from '../../src/host/storage/replace-file'
import { test } from '../support/host.js'
import { needs } from '../support/needs.js'

const THREADS = Number(process.env.UV_THREADPOOL_SIZE ?? 4)

/** A flush first opens a pipe that has no writer. That holds a thread of Node's pool, just as a busy disk does. */
const disk = vi.hoisted(() => ({ pipe: '', written: 0 }))
vi.mock('node:fs/promises', async (original) => {
  const real = await original()
  async function open(...args) {
    const file = await real.open(...args)
    const [writeFile, sync] = [file.writeFile.bind(file), file.sync.bind(file)]
    return Object.assign(file, {
      writeFile: (text) => writeFile(text).then(() => disk.written++),
      sync: () => real.open(disk.pipe).then((pipe) => pipe.close().then(sync)),
    })
  }
  return { ...real, open }
})

test('a task is read while saves wait for the disk', async ({ sandbox }) => {
  needs.posix()
  execFileSync('mkfifo', [(disk.pipe = join(sandbox.home, 'pipe'))])
  const paths = Array.from({ length: THREADS }, (_, index) => join(sandbox.home, `tab-${index}.json`))
  const saved = Promise.all(paths.map((path) => replaceFile(path, 'saved')))
  try {
    await expect.poll(() => disk.written).toBe(THREADS)
    sandbox.writeTask('garden', 1, 'Dig')
    let reading
    void new TaskFolder(join(sandbox.env.CLAUDE_CONFIG_DIR, 'tasks', 'garden')).read().then((read) => (reading = read))
    await expect.poll(() => reading?.tasks).toMatchObject([{ content: 'Dig' }])
  } finally {
    const writer = openSync(disk.pipe, 'r+')
    await saved.finally(() => closeSync(writer))
  }
  expect(paths.map((path) => readFileSync(path, 'utf8'))).toEqual(paths.map(() => 'saved'))
})
