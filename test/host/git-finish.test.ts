// Merging, keeping and discarding a branch, on real repositories.
import { chmodSync, existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { Neighbours } from '../../src/host/changes/neighbours.ts'
import { findRepository } from '../../src/host/git/repository.ts'
import { planFinish } from '../../src/host/runs/finish-plan.ts'
import { finish } from '../../src/host/runs/finish.ts'
import { needs } from '../support/needs.js'
import { bytesBelow, makeRepository, numbered } from '../support/repositories.js'

const START = { a: numbered(30), b: numbered(30), gone: 'gone\n', mine: 'mine\n', '.gitignore': '.env\n' }

/** A branch `run` with a commit for each of `tasks`. With `uncommitted`, it begins from that work, which the user still has. */
async function withBranch(tasks, uncommitted) {
  const repo = makeRepository(START)
  const base = repo.git('rev-parse', 'HEAD')
  repo.git('switch', '--create', 'run')
  if (uncommitted) repo.commit(uncommitted, 'Uncommitted work')
  const snapshot = uncommitted && repo.git('rev-parse', 'HEAD')
  tasks.forEach((files, index) => repo.commit(files, `Task ${index + 1}`))
  repo.git('switch', 'main')
  repo.write(uncommitted ?? {})

  const work = {
    ...{ base, snapshot, branch: 'run', worktrees: [] },
    repository: await findRepository(repo.root, repo.env),
    halt: async () => {},
    finished: async (outcome) => void (work.outcome = outcome),
  }
  const dataFolder = join(repo.home, 'data')
  const bench = { folder: join(dataFolder, 'finishing'), dataFolder, env: repo.env, fileBytes: 10_000 }
  return {
    ...repo,
    work,
    preview: async () => (await planFinish(work, bench)).preview,
    finish: (outcome, more) => finish(work, { outcome, message: 'The rest', ...more }, bench, new Neighbours()),
    status: () => repo.git('status', '--short').split('\n').filter(Boolean),
    branches: () => repo.git('branch', '--format=%(refname:short)').split('\n'),
  }
}

const TASKS = [{ a: numbered(30, { 2: 'two' }), 'new/größe $(x)': 'new\n' }, { gone: null }]

test("a fast-forward keeps the user's other work, staged or not", async () => {
  const repo = await withBranch(TASKS)
  const tip = repo.git('rev-parse', 'run')
  repo.write({ mine: 'staged\n', notes: 'untracked\n' })
  repo.git('add', 'mine')
  repo.write({ mine: 'and more\n' })
  const before = bytesBelow(repo.root)
  const { files, commits, choices } = await repo.preview()
  expect(bytesBelow(repo.root)).toEqual(before)
  expect(files.map(({ path }) => path)).toEqual(['a', 'gone', 'new/größe $(x)'])
  expect(commits.map(({ subject }) => subject)).toEqual(['Task 1', 'Task 2'])

  expect(await repo.finish('merge', { previewId: choices.merge.id })).toBe('Merged run into main.')
  expect([repo.git('rev-parse', 'HEAD'), repo.branches(), repo.work.outcome]).toEqual([tip, ['main'], 'merge'])
  expect([repo.status(), repo.git('show', ':mine')]).toEqual([['MM mine', '?? notes'], 'staged'])
})

test('a branch that has moved on gets the merge commit that git would make', async () => {
  const repo = await withBranch(TASKS)
  const stale = (await repo.preview()).choices.merge.id
  repo.commit({ a: numbered(30, { 20: 'twenty' }) }, 'Mine')
  await expect(repo.finish('merge', { previewId: stale })).rejects.toThrow('changed since the preview')
  const parents = repo.git('rev-parse', 'main', 'run').replace('\n', ' ')
  repo.git('merge', 'run')
  const tree = repo.git('rev-parse', 'HEAD^{tree}')
  repo.git('reset', '--hard', 'HEAD^')
  repo.git('gc', '--prune=now', '--quiet')

  await repo.finish('merge')
  expect(repo.git('log', '-1', '--format=%an|%s|%P|%T')).toBe(`Ada|Merge branch 'run' into main|${parents}|${tree}`)
  expect([repo.status(), repo.git('fsck', '--no-dangling')]).toEqual([[], ''])
})

test.for([
  ['It conflicts with main in a.', (repo) => repo.commit({ a: numbered(30, { 2: 'mine' }) })],
  ['It conflicts with main in new/', (repo) => repo.commit({ new: 'a file' })],
  ['in the way: a, gone.', (repo) => repo.write({ a: numbered(30, { 25: 'mine' }), gone: 'kept' })],
  ['in the way: new/größe $(x).', (repo) => repo.write({ 'new/größe $(x)': 'mine' })],
  ['in the way: new/größe $(x).', (repo) => repo.write({ 'new/größe $(x)': 'mine', '.gitignore': 'new' })],
  [
    'staged another version of a.',
    (repo) => (repo.write({ a: 'x' }), repo.git('add', 'a'), repo.write({ a: START.a })),
  ],
  ['HEAD is detached', (repo) => repo.git('switch', '--detach')],
  ['You are on run itself', (repo) => repo.git('switch', 'run')],
  ['no commit in common', (repo) => (repo.git('switch', '--orphan', 'other'), repo.commit())],
  ['during a revert', (repo) => (repo.commit({ mine: 'x' }), repo.git('revert', '--no-commit', 'HEAD'))],
])('a merge is refused, and nothing changes: %s', async ([why, prepare]) => {
  const repo = await withBranch(TASKS)
  prepare(repo)
  const before = bytesBelow(repo.root)
  await expect(repo.finish('merge')).rejects.toThrow(why)
  expect([bytesBelow(repo.root), repo.work.outcome]).toEqual([before, undefined])
})

test('a merge whose files cannot be written is taken back', async () => {
  const repo = await withBranch(TASKS)
  repo.write({ '.git/info/attributes': 'new/* filter=broken' })
  for (const [key, value] of Object.entries({ smudge: 'false', clean: 'cat', required: 'true' }))
    repo.git('config', `filter.broken.${key}`, value)
  await expect(repo.finish('merge')).rejects.toThrow('Nothing was merged.')
  expect([repo.git('rev-parse', 'HEAD'), repo.status(), repo.branches()]).toEqual([repo.work.base, [], ['main', 'run']])
})

const OWN = { a: numbered(30, { 2: 'draft' }), draft: 'draft\n', scrap: 'scrap\n', gone: null, big: 'x'.repeat(20_000) }
const ON_TOP = [{ a: numbered(30, { 2: 'final' }), draft: 'final\n', scrap: null }]

test.for([
  ['is still uncommitted', () => {}, []],
  ['is staged', (repo) => repo.git('add', '--all'), []],
  ['has been committed', (repo) => repo.commit(), []],
  ['has been stashed', (repo) => repo.git('stash', '--include-untracked'), []],
  ['lies on a newer commit', (repo) => (repo.write({ b: 'b' }), repo.git('commit', '-m', 'B', 'b')), []],
  ['has gone on', (repo) => repo.write({ a: numbered(30, { 2: 'draft', 20: 'more' }), b: 'b' }), [' M a', ' M b']],
])('a branch that began from work which %s merges', async ([, prepare, status]) => {
  const repo = await withBranch(ON_TOP, OWN)
  prepare(repo)
  const { files, choices } = await repo.preview()
  expect(files.map(({ path }) => path)).toEqual(['a', 'draft', 'scrap'])
  expect(choices.merge.effects.join()).toContain('began from too: a, big, draft, gone, scrap.')
  await repo.finish('merge')
  expect([repo.status(), repo.git('ls-files').split('\n')]).toEqual([
    status,
    ['.gitignore', 'a', 'b', 'big', 'draft', 'mine'],
  ])
  expect(repo.read('a')).toBe(numbered(30, { 2: 'final', ...(status.length > 0 && { 20: 'more' }) }))
})

test('work that has gone on in the lines that a task changed is in the way', async () => {
  const repo = await withBranch(ON_TOP, OWN)
  repo.write({ draft: 'second draft\n' })
  await expect(repo.finish('merge')).rejects.toThrow('in the way: draft.')
  expect(repo.read('draft')).toBe('second draft\n')
})

test('nothing that is kept nowhere else goes without being named', async () => {
  const repo = await withBranch(TASKS)
  const folder = join(repo.home, 'task 3')
  repo.git('worktree', 'add', '--detach', '--lock', folder, 'run')
  repo.git('-C', folder, 'commit', '--allow-empty', '-m', 'Half way')
  repo.write({ '../task 3/half': 'half', '../task 3/.env': 'key', '../task 3/inner/file': 'x' })
  repo.git('init', join(folder, 'inner'))
  repo.work.worktrees = [{ folder, name: 'task 3' }]
  const { merge, discard } = (await repo.preview()).choices
  expect(discard.losses).toEqual(['2 commits on run alone: "Task 1", "Task 2".', ...merge.losses])
  expect(merge.losses).toEqual([
    'Uncommitted changes of task 3 in 1 file: half.',
    '1 commit of task 3 on no branch: "Half way".',
    'What task 3 has in a repository inside its worktree: inner/.',
  ])
  expect(merge.effects).toContain('Removes the worktree of task 3, with what git ignores: .env.')
  for (const outcome of ['merge', 'keep', 'discard'])
    await expect(repo.finish(outcome)).rejects.toThrow(merge.losses[0])

  await repo.finish('keep', { acceptsLosses: true })
  expect([existsSync(folder), repo.git('worktree', 'list').includes('task 3')]).toEqual([false, false])
  expect(repo.branches()).toEqual(['main', 'run'])
})

test("a hook that refuses a worktree's commit leaves everything as it was", async () => {
  needs.posix()
  const repo = await withBranch(TASKS)
  const folder = join(repo.home, 'side')
  repo.git('worktree', 'add', folder, 'run')
  repo.work.worktrees = [{ folder, name: 'side' }]
  repo.write({ '../side/rest': 'rest\n' })
  repo.script('.git/hooks/pre-commit', 'echo not today; exit 1')
  await expect(repo.finish('merge')).rejects.toThrow('not today')
  expect([repo.git('-C', folder, 'status', '--short'), repo.git('rev-parse', 'HEAD')]).toEqual([
    '?? rest',
    repo.work.base,
  ])
  chmodSync(repo.at('.git/hooks/pre-commit'), 0o644)
  await repo.finish('merge')
  expect([repo.git('log', '-1', '--format=%s'), repo.read('rest'), repo.status()]).toEqual(['The rest', 'rest\n', []])
})

test('what the user has done by hand is accepted', async () => {
  const repo = await withBranch(TASKS)
  repo.git('switch', 'run')
  await expect(repo.finish('discard', { acceptsLosses: true })).rejects.toThrow('Switch to another branch')
  repo.git('switch', 'main')
  repo.git('merge', 'run')
  expect(await repo.finish('merge')).toBe('main had all of run already.')
  await expect(repo.finish('merge')).rejects.toThrow('The branch run has been deleted.')
  expect(await repo.finish('keep')).toBe('Cleared away what was left of run.')
  rmSync(repo.root, { recursive: true })
  await expect(repo.finish('merge')).rejects.toThrow('has gone')
  expect(await repo.finish('discard')).toBe('Cleared away what was left of run.')
})
