import { spawnSync } from 'node:child_process'
import { chmodSync, existsSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { makeCommits, planCommits } from '../../src/host/git/commit'
import { applyRevert, planRevert } from '../../src/host/git/revert'
import { needs } from '../support/needs.js'
import { bytesBelow, LIMITS, makeRepository, numbered, summary } from '../support/repositories'

test("joining leaves out another's change in between, and keeps apart what cannot be joined", async () => {
  needs.posix()
  const repo = makeRepository({ far: numbered(30), near: 'one\n', back: 'one', run: 'one\n' })
  const { store, span } = await repo.record()
  const first = await span({ far: numbered(30, { 2: 'a' }), near: 'two\n', back: 'two', run: 'two\n', temp: 'x' })
  chmodSync(repo.at('run'), 0o755)
  await span({ far: numbered(30, { 2: 'a', 15: 'user' }), near: 'user\n' })
  const second = await span({
    far: numbered(30, { 2: 'a', 15: 'user', 29: 'b' }),
    near: 'three\n',
    back: 'one',
    run: 'three\n',
    temp: null,
  })

  const joined = await store.objects.join([...first, ...second])
  expect(summary(joined)).toEqual(['M far', 'M near', 'M near', 'M run'])
  await store.keepOnly([], undefined)
  expect(String(await store.objects.read(joined[0].after))).toBe(numbered(30, { 2: 'a', 29: 'b' }))
  expect(joined[3].after).toEqual({ mode: '100644', oid: second.find(({ path }) => path === 'run').after.oid })
})

test('each kind of file is described as what it is', async () => {
  needs.posix()
  const repo = makeRepository({ old: numbered(20), text: numbered(3), run: 'x\n', tool: Buffer.of(0), gone: 'a\nb\n' })
  repo.write({ '.gitattributes': 'made.ts linguist-generated\nown.lock -linguist-generated\n' })
  const { store, span } = await repo.record()
  const steps = await span(() => {
    repo.write({ old: null, new: numbered(20, { 5: 'x' }), text: numbered(4, { 1: 'x' }), gone: null, empty: '' })
    repo.write({ 'a.png': Buffer.of(0, 1, 2), big: 'x'.repeat(LIMITS.fileBytes + 1), 'bundle.js': 'x'.repeat(900) })
    repo.write({ 'made.ts': 'made\n', 'own.lock': 'own\n', 'yarn.lock': 'lock\n' })
    for (const path of ['run', 'tool']) chmodSync(repo.at(path), 0o755)
    symlinkSync('text', repo.at('link'))
    repo.git('clone', '.', 'inner')
  })
  const line = ({ path, from, kind, added, removed, bytesBefore = '·', bytesAfter = '·', isGenerated }) =>
    `${from ? `${from} → ` : ''}${path} ${kind} +${added} -${removed} ${bytesBefore} ${bytesAfter}${isGenerated ? ' generated' : ''}`
  expect((await store.objects.describe(steps)).map(line)).toEqual([
    'a.png image +0 -0 · 3',
    'big too-large +0 -0 · 100001',
    'bundle.js text +1 -0 · 900 generated',
    'empty text +0 -0 · 0',
    'gone text +0 -2 4 ·',
    'inner submodule +0 -0 · ·',
    'link link +0 -0 · 4',
    'made.ts text +1 -0 · 5 generated',
    'old → new text +1 -1 151 146',
    'own.lock text +1 -0 · 4',
    'run text +0 -0 2 2',
    'text text +2 -1 21 23',
    'tool binary +0 -0 1 1',
    'yarn.lock text +1 -0 · 5 generated',
  ])
})

test('a path that comes twice is no half of a rename', async () => {
  const { store, span } = await makeRepository({ a: numbered(9) }).record()
  const steps = [...(await span({ a: numbered(10) })), ...(await span({ a: null, b: numbered(10) }))]
  expect(summary(await store.objects.describe(steps))).toEqual(['M a', 'D a', 'A b'])
})

test("hunks have three lines of context, whatever the user's configuration says", async () => {
  const repo = makeRepository({ a: numbered(20, { 3: '' }) })
  repo.git('config', '--global', 'diff.suppressBlankEmpty', 'true')
  repo.git('config', 'diff.context', '9')
  repo.write({ '../.config/git/attributes': '* -diff' })
  const { store, span } = await repo.record()
  const [edit, added] = await span({ a: numbered(20, { 1: '@@ -1 +1 @@\r', 3: '' }).trimEnd(), b: 'new\n' })
  expect(await store.objects.hunks(edit)).toEqual([
    { oldStart: 1, newStart: 1, lines: ['-line 1', '+@@ -1 +1 @@\r', ' line 2', ' ', ' line 4'] },
    {
      oldStart: 17,
      newStart: 17,
      lines: [' line 17', ' line 18', ' line 19', '-line 20', '+line 20', '\\ No newline at end of file'],
    },
  ])
  expect(await store.objects.hunks(added)).toEqual([{ oldStart: 0, newStart: 1, lines: ['+new'] }])
})

test('a patch with several steps for one path applies both ways', async () => {
  const repo = makeRepository({ a: 'one\n' })
  const { store, span } = await repo.record()
  const input = await store.objects.patch([...(await span({ a: 'two\n' })), ...(await span({ a: 'three\n' }))])
  repo.run(['apply', '--reverse'], { input })
  expect(repo.read('a')).toBe('one\n')
  repo.run(['apply'], { input })
  expect(repo.read('a')).toBe('three\n')
})

describe.skipIf(spawnSync('git', ['lfs', 'version']).status !== 0)('with git-lfs installed', () => {
  test('an LFS file is shown as one, kept outside the repository, put back and committed', async () => {
    const repo = makeRepository()
    repo.git('lfs', 'install', '--skip-repo')
    repo.commit({ '.gitattributes': '*.bin filter=lfs -text\n', 'a.bin': 'first' })
    repo.write({ '.git/hooks': null })
    const before = bytesBelow(repo.at('.git'))
    const recording = await repo.record()
    const { store, span } = recording
    const steps = await span({ 'a.bin': 'the second' })
    expect(await store.objects.describe(steps)).toMatchObject([{ kind: 'lfs', bytesBefore: 5, bytesAfter: 10 }])

    await applyRevert(store, recording.last, (await planRevert(store, recording.last, steps)).steps)
    expect(repo.read('a.bin')).toBe('first')
    await span({ 'a.bin': 'in passing' })
    await span({ 'a.bin': 'first' })
    const bytes = await store.keepOnly([steps[0].before, steps[0].after], recording.last)
    expect(bytesBelow(repo.at('.git'))).toEqual(before)

    const { head, groups } = await planCommits(store, [steps])
    await makeCommits(store, head, [{ steps: groups[0].steps, message: 'Task' }], repo.env)
    expect(await store.keepOnly([], recording.last)).toBeLessThan(bytes)
    rmSync(join(repo.home, 'data'), { recursive: true })
    repo.git('checkout', 'a.bin')
    expect(repo.read('a.bin')).toBe('the second')
  })

  test('a repository that has never used LFS gets no hooks and no content from a look', async () => {
    const repo = makeRepository({ a: 'x' })
    repo.git('lfs', 'install', '--skip-repo')
    rmSync(repo.at('.git/lfs'), { recursive: true, force: true })
    // Whenever git-lfs runs, even for `git status`, it notes this.
    repo.git('config', 'lfs.repositoryformatversion', '0')
    const before = bytesBelow(repo.at('.git'))
    const { store, span } = await repo.record()
    const steps = await span({ '.gitattributes': '*.bin filter=lfs -text\n', 'a.bin': 'first' })
    expect((await store.objects.describe(steps))[1].kind).toBe('lfs')
    expect(bytesBelow(repo.at('.git'))).toEqual(before)
    expect(existsSync(repo.at('.git/lfs'))).toBe(false)
  })
})
