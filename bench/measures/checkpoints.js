// Checkpoints of a real repository, beside `git status` on it.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { runnerImport } from 'vite'
import { ROOT } from '../../test/support/sandbox.js'
import { median, now } from '../app.js'
import { createRepository, pathOf, textOf } from '../repository.js'
import { put } from '../world.js'

const KB = 1024
const LIMITS = { fileBytes: 10_000 * KB, roomBytes: 500_000 * KB }
const CHANGED_FILES = 3

const load = async (name) => (await runnerImport(join(ROOT, 'src/host/git', name), { logLevel: 'silent' })).module

async function* measure(home, files, rounds) {
  const [{ CheckpointStore }, { findRepository }] = await Promise.all(['checkpoints.ts', 'repository.ts'].map(load))
  const { root, env, git } = await createRepository(home, files)
  const store = new CheckpointStore(join(home, 'checkpoints'), await findRepository(root, env), () => env)
  const size = `${files.toLocaleString('en-US')} files`

  const start = now()
  let last = await store.take(LIMITS)
  yield { name: `First checkpoint, ${size}`, unit: 'ms', value: now() - start }
  const bytesAtFirst = await store.keepOnly([], last)

  const times = { status: [], held: [], whole: [] }
  const versions = []
  for (let round = 1; round <= rounds; round++) {
    for (let count = 0; count < CHANGED_FILES; count++) {
      const n = ((round * CHANGED_FILES + count) * 7919) % files
      put(join(root, pathOf(n)), textOf(n, round))
    }
    // Without its optional lock, git does not rewrite the index: this is `git status` at its quickest.
    const asked = now()
    await git('--no-optional-locks', 'status')
    const began = now()
    const next = await store.take(LIMITS, () => times.held.push(now() - began))
    times.whole.push(now() - began)
    times.status.push(began - asked)
    const steps = await store.stepsBetween(last, next)
    if (steps.length !== CHANGED_FILES) throw new Error('A checkpoint missed a change.')
    versions.push(...steps.flatMap(({ before, after }) => [before, after]))
    last = next
  }

  const beside = { unit: 'ms', baseline: median(times.status), against: 'git status' }
  yield { name: `A checkpoint holds the agent, ${size}`, value: median(times.held), ...beside, limit: 1.5 }
  yield { name: 'Until it is written, with the agent going on', value: median(times.whole), ...beside }
  yield { name: 'Space for the first', unit: 'KB', value: bytesAtFirst / KB }
  yield {
    name: `Space for ${rounds} more, of ${CHANGED_FILES} files each`,
    unit: 'KB',
    value: ((await store.keepOnly(versions, last)) - bytesAtFirst) / KB,
    baseline: versions.length * 4,
    against: 'a 4 KB block for each version',
    limit: 1.5,
  }
}

export async function* checkpoints({ isQuick }) {
  for (const files of isQuick ? [1_000] : [1_000, 50_000]) {
    const home = realpathSync(mkdtempSync(join(tmpdir(), 'taskdeck-bench-')))
    try {
      yield* measure(home, files, 100)
    } finally {
      rmSync(home, { recursive: true, force: true })
    }
  }
}
