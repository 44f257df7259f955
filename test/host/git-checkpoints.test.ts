import * as fs from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { CheckpointStore, checkpointSchema } from '../../src/host/git/checkpoints'
import { findRepository } from '../../src/host/git/repository'
import { needs } from '../support/needs.js'
import { bytesBelow, LIMITS, makeRepository, numbered, summary } from '../support/repositories'

const versionsOf = (steps) => steps.flatMap(({ before, after }) => [before, after]).filter(Boolean)
const textOf = async ({ store }, version) => String(await store.objects.read(version))

describe('finding the repository', () => {
  test('from a subfolder, whatever the environment points at', async () => {
    const [repo, other] = [makeRepository({ 'app/a': 'x' }), makeRepository()]
    const env = { ...repo.env, GIT_DIR: other.at('.git'), GIT_WORK_TREE: other.root }
    expect(await findRepository(repo.at('app'), env)).toMatchObject({ root: repo.root, commonFolder: repo.at('.git') })
  })

  test('says why there is none', async () => {
    const repo = makeRepository({ '.gitignore': 'build', 'build/deep/a': 'x' })
    fs.mkdirSync(join(repo.home, 'posing', '.git'), { recursive: true })
    const why = async (folder, env) => (await findRepository(folder, { ...repo.env, ...env })).why
    expect(await why(join(repo.home, 'posing'))).toMatch(/posing is not in a git repository/)
    expect(await why(repo.at('build/deep'))).toMatch(/is ignored by the git repository at/)
    expect(await why(repo.at('.git'))).toMatch(/has no working files/)
    expect(await why(repo.root, { PATH: repo.home })).toMatch(/git is not installed/)
    expect(await why(repo.root, { GIT_TEST_ASSUME_DIFFERENT_OWNER: '1' })).toMatch(/another user owns it/)
  })
})

describe('every kind of change is seen, and the repository stays as it was', () => {
  const set = (key, value) => (repo) => repo.git('config', key, value)
  const conflicted = (verb) => (repo) => {
    repo.git('checkout', '-b', 'side')
    repo.commit({ clash: 'side' })
    repo.git('checkout', 'main')
    repo.commit({ clash: 'main' })
    expect(() => repo.git(verb, 'side')).toThrow()
  }
  const SET_UPS = {
    'in a subfolder': (repo) => ({ folder: repo.at('app') }),
    'with our data folder inside': (repo) => ({ data: repo.at('app/data') }),
    'with no commit yet': (repo) => repo.git('update-ref', '-d', 'HEAD'),
    'with no index': (repo) => repo.write({ '.git/index': null }),
    'during a merge': conflicted('merge'),
    'during a rebase': conflicted('rebase'),
    'with a split index': (repo) => [set('core.splitIndex', 'true')(repo), repo.git('update-index', '--split-index')],
    'with files assumed unchanged': (repo) => repo.git('update-index', '--assume-unchanged', 'app/a', 'gone'),
    'with files skipped': (repo) => repo.git('update-index', '--skip-worktree', 'app/a', 'gone'),
    'with programs and output configured': (repo) => {
      repo.script('.git/hooks/post-index-change', 'touch .git/ran')
      const settings = { 'core.fsmonitor': 'touch .git/ran', 'diff.external': 'touch .git/ran', 'color.ui': 'always' }
      Object.assign(settings, { 'diff.renames': 'copies', 'core.ignoreStat': 'true', 'core.untrackedCache': 'true' })
      for (const [key, value] of Object.entries(settings)) repo.git('config', key, value)
      Object.assign(repo.env, { GIT_INDEX_FILE: repo.at('.git/other'), GIT_DIFF_OPTS: '-u0' })
    },
  }

  test.each(Object.keys(SET_UPS))('%s', async (name) => {
    needs.posix()
    const repo = makeRepository({ 'app/a': 'one', gone: 'x', run: 'x', old: 'moved', '.gitignore': '*.log' })
    const { folder, data } = SET_UPS[name](repo) ?? {}
    const before = bytesBelow(repo.at('.git'))
    const recording = await repo.record({ folder, data })
    const steps = await recording.span(() => {
      repo.write({ 'app/a': 'two', gone: null, 'ü *\n': Buffer.of(0, 1), 'a.log': 'x', clash: 'settled' })
      fs.renameSync(repo.at('old'), repo.at('new'))
      fs.chmodSync(repo.at('run'), 0o755)
      fs.symlinkSync('nowhere', repo.at('link'))
    })
    const clash = name.startsWith('during') ? 'M clash' : 'A clash'
    expect(summary(steps)).toEqual(['M app/a', clash, 'D gone', 'A link', 'A new', 'D old', 'M run', 'A ü *\n'])
    await recording.store.keepOnly(versionsOf(steps), recording.last)
    expect([await textOf(recording, steps[0].before), await textOf(recording, steps[0].after)]).toEqual(['one', 'two'])
    expect(checkpointSchema.parse(JSON.parse(JSON.stringify(recording.last)))).toEqual(recording.last)
    expect(bytesBelow(repo.at('.git'))).toEqual(before)
  })
})

test("the agent's own commit moves the head, and is no change by itself", async () => {
  const repo = makeRepository(undefined, ['--object-format=sha256'])
  const recording = await repo.record()
  expect(recording.last.head).toBeUndefined()
  expect(summary(await recording.span(() => repo.commit({ a: 'x' })))).toEqual(['A a'])
  expect(await recording.span(() => repo.commit())).toEqual([])
  expect(recording.last).toMatchObject({ head: repo.git('rev-parse', 'HEAD'), tree: repo.git('write-tree') })
})

test('a linked worktree has checkpoints of its own, and is no part of the checkout around it', async () => {
  const repo = makeRepository({ a: 'one' })
  const outer = await repo.record()
  repo.git('worktree', 'add', '.claude/worktrees/side')
  const inner = await repo.record({ folder: repo.at('.claude/worktrees/side'), data: join(repo.home, 'other') })
  expect(summary(await inner.span({ '.claude/worktrees/side/a': 'two' }))).toEqual(['M a'])
  expect(await outer.span()).toEqual([])
})

test('a repository inside is its commit, and nothing until it has one', async () => {
  const repo = makeRepository({ a: 'x' })
  const recording = await repo.record()
  const commitInside = () => repo.git('-C', 'inner', 'commit', '--allow-empty', '-m', 'Inside')
  repo.git('init', 'inner')
  expect(summary(await recording.span({ b: 'x', 'inner/c': 'x' }))).toEqual(['A b'])
  const [added] = await recording.span(commitInside)
  expect(await recording.span({ 'inner/c': 'dirty' })).toEqual([])
  const after = { mode: '160000', oid: (commitInside(), repo.git('-C', 'inner', 'rev-parse', 'HEAD')) }
  expect(await recording.span()).toEqual([{ path: 'inner', before: added.after, after }])
  expect(summary(await recording.span({ inner: null }))).toEqual(['D inner'])
})

test('files that a sparse checkout leaves out are not deleted', async () => {
  const repo = makeRepository({ 'one/a': 'x', 'two/b': 'x' })
  const recording = await repo.record()
  expect(await recording.span(() => repo.git('sparse-checkout', 'set', '--sparse-index', 'one'))).toEqual([])
  const before = bytesBelow(repo.at('.git'))
  expect(summary(await recording.span({ 'one/a': 'y', 'two/new': 'x' }))).toEqual(['M one/a', 'A two/new'])
  await recording.span({ 'one/a': 'x', 'two/new': null })
  expect(bytesBelow(repo.at('.git'))).toEqual(before)
  expect(await recording.span(() => repo.git('sparse-checkout', 'set', 'two'))).toEqual([])
})

test('line endings are stored as git would store them', async () => {
  const repo = makeRepository({ unix: 'a\n', dos: 'a\r\n' })
  repo.git('config', 'core.autocrlf', 'true')
  repo.git('config', 'core.safecrlf', 'true')
  const recording = await repo.record()
  const steps = await recording.span({ dos: 'a\r\nb\r\n', mixed: 'a\r\nb\n', unix: 'a\r\n' })
  expect(await Promise.all(steps.map(({ after }) => textOf(recording, after)))).toEqual(['a\r\nb\r\n', 'a\nb\n'])
})

test('a file that matches an ignore rule counts as long as git tracks it', async () => {
  const repo = makeRepository({ '.gitignore': '*.log\n', 'tracked.tmp': 'x' })
  const recording = await repo.record()
  expect(summary(await recording.span({ 'a.log': 'x', 'b.tmp': 'x', c: 'x' }))).toEqual(['A b.tmp', 'A c'])
  expect(summary(await recording.span(() => repo.git('add', '--force', 'a.log')))).toEqual(['A a.log'])
  const steps = await recording.span({ '.gitignore': '*.log\n*.tmp\n', 'a.log': 'y', 'b.tmp': 'y', 'tracked.tmp': 'y' })
  expect(summary(steps)).toEqual(['M .gitignore', 'M a.log', 'D b.tmp', 'M tracked.tmp'])
  expect(summary(await recording.span({ '.git/info/exclude': 'c' }))).toEqual(['D c'])
  expect(summary(await recording.span(() => repo.git('rm', '--force', '--cached', 'a.log')))).toEqual(['D a.log'])
})

test('edits of the same size in quick succession are each seen', async () => {
  const repo = makeRepository({ a: '0' })
  const recording = await repo.record()
  for (const digit of '12345')
    expect(await textOf(recording, (await recording.span({ a: digit }))[0].after)).toBe(digit)
})

test('a name that is not UTF-8 is kept byte for byte', async () => {
  needs.linux()
  const repo = makeRepository()
  const recording = await repo.record()
  const steps = await recording.span(() =>
    fs.writeFileSync(Buffer.concat([Buffer.from(repo.at('a')), Buffer.of(0xe9)]), 'x'),
  )
  expect(recording.last.tree).toBe(repo.treeOfFiles())
  expect(String(await recording.store.objects.patch(JSON.parse(JSON.stringify(steps))))).toContain('"b/a\\351"')
})

test.each([2, 100])('what is written once %i changed files are captured goes to the next checkpoint', async (count) => {
  const repo = makeRepository({ a: 'start' })
  const recording = await repo.record()
  const { store, last } = recording
  repo.write({ a: 'early', ...Object.fromEntries(Array.from({ length: count - 1 }, (_, at) => [`new/${at}`, 'x'])) })
  recording.last = await store.take(LIMITS, () => repo.commit({ a: 'later', 'new/0': null, z: 'x' }))
  const steps = await store.stepsBetween(last, recording.last)
  expect([steps.length, await textOf(recording, steps[0].after), recording.last.head]).toEqual([
    count,
    'early',
    last.head,
  ])
  expect(summary(await recording.span())).toEqual(['M a', 'D new/0', 'A z'])
})

describe('limits', () => {
  const large = (letter) => letter.repeat(LIMITS.fileBytes + 1)
  const unkept = (steps) => steps.map(({ path, before, after }) => [path, before?.unkeptBytes, after?.unkeptBytes])

  test('a large file is never read, yet each change to it is seen', async () => {
    const repo = makeRepository({ big: large('a') })
    fs.utimesSync(repo.at('big'), 1, 1)
    repo.git('status')
    repo.write({ '.git/info/attributes': 'big filter=spy' })
    repo.git('config', 'filter.spy.clean', 'touch "$HOME/read"; cat')
    const recording = await repo.record()
    const size = LIMITS.fileBytes + 1
    expect(unkept(await recording.span({ big: large('b') }))).toEqual([['big', size, size]])
    expect(await recording.span()).toEqual([])
    expect(unkept(await recording.span({ big: large('c') }))).toEqual([['big', size, size]])
    expect(fs.existsSync(join(repo.home, 'read'))).toBe(false)
    expect(unkept(await recording.span({ big: 'small' }))).toEqual([['big', size, undefined]])
  })

  test('the smallest files get the room, and a file that was only touched needs none', async () => {
    const repo = makeRepository({ touched: 'x'.repeat(500) })
    const recording = await repo.record({ limits: { ...LIMITS, roomBytes: 100 } })
    fs.utimesSync(repo.at('touched'), 1, 1)
    expect(unkept(await recording.span({ a: 'a'.repeat(70), b: 'b'.repeat(60) }))).toEqual([
      ['a', undefined, 70],
      ['b', undefined, undefined],
    ])
    expect(await recording.span()).toEqual([])
  })

  test.skipIf(process.getuid?.() === 0)('a file that cannot be read is not kept, and the rest are', async () => {
    needs.posix()
    const repo = makeRepository()
    const recording = await repo.record()
    fs.writeFileSync(repo.at('closed'), 'abc', { mode: 0 })
    expect(unkept(await recording.span({ open: 'x' }))).toEqual([
      ['closed', undefined, 3],
      ['open', undefined, undefined],
    ])
  })

  test('a checkpoint that is given up on leaves the next one whole', async () => {
    needs.posix()
    const repo = makeRepository({ a: 'one' })
    const recording = await repo.record()
    repo.write({ '.git/info/attributes': 'b filter=slow', b: 'x' })
    repo.git('config', 'filter.slow.clean', 'touch "$HOME/began"; sleep 600')
    const deadline = new AbortController()
    const taking = recording.store.take(LIMITS, undefined, deadline.signal)
    await expect.poll(() => fs.existsSync(join(repo.home, 'began'))).toBe(true)
    deadline.abort(new Error('Too late.'))
    await expect(taking).rejects.toThrow('Too late.')
    expect(summary(await recording.span({ '.git/info/attributes': null }))).toEqual(['A b'])
  })
})

describe('keeping', () => {
  test.each([
    ['a lock', (index) => fs.writeFileSync(`${index}.lock`, '')],
    ['half an index', (index) => fs.truncateSync(index, 40)],
    ['no index', (index) => fs.rmSync(index)],
  ])('after a restart that left %s', async (_, damage) => {
    const repo = makeRepository({ a: 'one' })
    repo.write({ b: 'untracked' })
    const { store: old, last } = await repo.record()
    damage(old.vault.index)
    const store = new CheckpointStore(old.vault.folder, old.repository, () => repo.env)
    await store.keepOnly([], last)
    repo.write({ b: 'edited' })
    const steps = await store.stepsBetween(last, await store.take(LIMITS))
    expect([summary(steps), await textOf({ store }, steps[0].before)]).toEqual([['M b'], 'untracked'])
  })

  test("the user's gc takes nothing that we need", async () => {
    const repo = makeRepository({ base: 'x' })
    repo.commit({ 'dir/a': 'borrowed', 'dir/b': 'lent' })
    const recording = await repo.record()
    const steps = await recording.span({ 'dir/a': 'new' })
    await recording.store.keepOnly(versionsOf(steps), recording.last)
    repo.git('reset', 'HEAD~')
    repo.git('reflog', 'expire', '--expire=now', '--all')
    repo.git('gc', '--prune=now')
    expect(await recording.span()).toEqual([])
    const [later] = await recording.span({ 'dir/b': 'new' })
    repo.write({ '.': null })
    expect([await textOf(recording, steps[0].before), await textOf(recording, later.before)]).toEqual([
      'borrowed',
      'lent',
    ])
    expect(await recording.store.objects.describe(steps)).toMatchObject([{ added: 1, removed: 1 }])
  })

  test('what no step needs is deleted', async () => {
    const repo = makeRepository({ 'dir/a': 'start' })
    const recording = await repo.record()
    const { store } = recording
    const [first] = await recording.span({ 'dir/a': 'first' })
    const bytes = await store.keepOnly([], recording.last)
    await recording.span({ 'dir/a': 'second' })
    const [third] = await recording.span({ 'dir/a': 'third' })
    expect(await store.keepOnly([first.after], recording.last)).toBeGreaterThan(bytes)
    await expect(store.objects.read(third.before)).rejects.toThrow('was not kept')
    expect([await textOf(recording, first.after), await textOf(recording, third.after)]).toEqual(['first', 'third'])
    expect(await store.keepOnly([], recording.last)).toBe(bytes)
  })
})

test("all spans, applied in order, give the final tree, and looking leaves the repository's bytes unchanged", async () => {
  needs.posix()
  const path = fc.constantFrom('a', 'a/b', 'a/b/c', 'd', 'ü ñ', 'd/"q"\t', '-x', ':(top)*')
  const content = fc.oneof(
    fc.dictionary(fc.constantFrom('1', '6', '12'), fc.constantFrom('x', 'y')).map((changes) => numbered(12, changes)),
    fc.constantFrom('', 'no end', 'a\r\n', '\0\u0001'),
  )
  const verb = fc.constantFrom('write', 'write', 'write', 'delete', 'rename', 'chmod', 'link', 'stage', 'commit')
  const spans = fc.array(fc.array(fc.record({ verb, path, to: path, content }), { minLength: 1, maxLength: 5 }), {
    minLength: 3,
    maxLength: 5,
  })

  const act = (repo, { verb, path, to, content }) => {
    const kindOf = (name) => (fs.existsSync(repo.at(name)) || undefined) && fs.lstatSync(repo.at(name))
    const clear = (name) => {
      const names = name.split('/').map((_, depth, all) => all.slice(0, depth + 1).join('/'))
      const blocker = names.find((some) => some === name || !kindOf(some)?.isDirectory())
      fs.rmSync(repo.at(blocker), { recursive: true, force: true })
      fs.mkdirSync(join(repo.at(name), '..'), { recursive: true })
      return repo.at(name)
    }
    if (verb === 'write') fs.writeFileSync(kindOf(path)?.isFile() ? repo.at(path) : clear(path), content)
    if (verb === 'delete') clear(path)
    if (verb === 'link') fs.symlinkSync('nowhere', clear(path))
    if (verb === 'chmod' && kindOf(path)?.isFile()) fs.chmodSync(repo.at(path), kindOf(path).mode ^ 0o111)
    if (verb === 'rename' && kindOf(path) && path[0] !== to[0]) fs.renameSync(repo.at(path), clear(to))
    if (verb === 'stage') repo.git('add', '-A')
    if (verb === 'commit') repo.commit()
  }

  const holds = async (edits) => {
    const files = { a: numbered(12), 'd/"q"\t': numbered(12, { 1: 'x' }), '-x': 'no end' }
    const [repo, copy] = [makeRepository(files), makeRepository(files)]
    const recording = await repo.record()
    const { store, last: first } = recording
    const all = []
    const apply = async (steps, ...flags) =>
      copy.run(['apply', '--index', '--allow-empty', ...flags], { input: await store.objects.patch(steps) })
    for (const span of edits) {
      for (const edit of span) act(repo, edit)
      const before = bytesBelow(repo.root)
      const steps = await recording.span()
      all.push(...steps)
      await store.keepOnly(versionsOf(all), recording.last)
      await store.objects.describe(steps)
      await apply(steps)
      expect(bytesBelow(repo.root)).toEqual(before)
    }
    expect([copy.git('write-tree'), recording.last.tree]).toEqual(Array(2).fill(repo.treeOfFiles()))
    await apply(await store.objects.join(all), '--reverse')
    expect(copy.git('write-tree')).toBe(first.tree)
  }
  await fc.assert(fc.asyncProperty(spans, holds), { seed: 15, numRuns: +process.env.RUNS || 8, endOnFailure: true })
}, 600000)
