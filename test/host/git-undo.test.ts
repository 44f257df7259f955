import { chmodSync, existsSync, mkdirSync, readdirSync, readlinkSync, renameSync, statSync, symlinkSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { reversed } from '../../src/core/changes/files'
import { applyRevert, planRevert } from '../../src/host/git/revert'
import { needs } from '../support/needs.js'
import { bytesBelow, LIMITS, makeRepository, numbered, summary } from '../support/repositories'

async function planned(recording, steps) {
  await recording.span()
  return planRevert(recording.store, recording.last, steps)
}

async function undo(recording, steps) {
  const plan = await planned(recording, steps)
  expect(plan.obstacles).toEqual([])
  await applyRevert(recording.store, recording.last, plan.steps)
  return plan.steps
}

test('an undo keeps later work in the same file, leaves the repository alone, and can be undone', async () => {
  const repo = makeRepository({ a: numbered(20), other: 'one' })
  const recording = await repo.record()
  const task = await recording.span({ a: numbered(20, { 2: 'task' }) })
  await recording.span({ a: numbered(20, { 2: 'task', 18: 'later' }), other: 'two' })
  repo.git('add', 'other')
  const before = bytesBelow(repo.at('.git'))

  const steps = await undo(recording, task)
  expect([repo.read('a'), repo.read('other')]).toEqual([numbered(20, { 18: 'later' }), 'two'])
  expect(await recording.span()).toEqual(steps)
  await undo(recording, steps)
  expect(repo.read('a')).toBe(numbered(20, { 2: 'task', 18: 'later' }))
  expect(bytesBelow(repo.at('.git'))).toEqual(before)
})

test('every kind of change is put back, and emptied folders go', async () => {
  needs.posix()
  const repo = makeRepository({
    'old/ü': 'moved',
    run: 'x',
    swap: 'file',
    'dir/in': 'x',
    bin: Buffer.of(0, 1),
    key: 'a',
  })
  symlinkSync('run', repo.at('link'))
  chmodSync(repo.at('key'), 0o600)
  const recording = await repo.record()
  const before = bytesBelow(repo.root)
  const task = await recording.span(() => {
    renameSync(repo.at('old'), repo.at('new'))
    chmodSync(repo.at('run'), 0o755)
    repo.write({ swap: null, 'swap/deep/file': 'x', dir: null, link: null, bin: Buffer.of(0, 2), key: 'b' })
    repo.write({ dir: 'now a file', link: 'no link' })
  })
  await undo(recording, task)
  expect(bytesBelow(repo.root)).toEqual(before)
  expect(readlinkSync(repo.at('link'))).toBe('run')
  expect(statSync(repo.at('key')).mode & 0o777).toBe(0o600)
})

test("the agent's own folder stays, though the undo empties it", async () => {
  const repo = makeRepository({ a: 'x' })
  mkdirSync(repo.at('app'))
  const recording = await repo.record({ folder: repo.at('app') })
  await undo(recording, await recording.span({ 'app/src/new': 'x' }))
  expect(readdirSync(repo.at('app'))).toEqual([])
})

test('files come back through filters and with their line endings', async () => {
  const repo = makeRepository()
  repo.git('config', 'filter.rot.clean', 'tr a-z n-za-m')
  repo.git('config', 'filter.rot.smudge', 'tr a-z n-za-m')
  repo.commit({ '.gitattributes': 'secret filter=rot\n*.bat eol=crlf\n', secret: 'plain', 'a.bat': 'one\r\n' })
  const recording = await repo.record()
  await undo(recording, await recording.span({ secret: 'other', 'a.bat': 'two\r\n' }))
  expect([repo.read('secret'), repo.read('a.bat')]).toEqual(['plain', 'one\r\n'])
  await recording.span()
  await undo(recording, await recording.span({ '.gitattributes': '', secret: 'other' }))
  expect(repo.read('secret')).toBe('plain')
})

test('undoing a change of the ignore rules leaves the files that it hid or showed', async () => {
  needs.posix()
  const repo = makeRepository({ '.gitignore': '.env\n', '.env': 'KEY=1' })
  repo.write({ 'dist/out': 'built' })
  const recording = await repo.record()
  const task = await recording.span({ '.gitignore': 'dist\n', ':new': 'x' })
  expect(summary(task)).toEqual(['A .env', 'M .gitignore', 'A :new', 'D dist/out'])
  expect(summary(await undo(recording, task))).toEqual(['M .gitignore', 'D :new'])
  expect([repo.read('.env'), repo.read('dist/out')]).toEqual(['KEY=1', 'built'])
})

test('a plan names each obstacle, and changes nothing', async () => {
  needs.posix()
  const files = { clash: numbered(3), staged: 'a', hidden: 'a', 'via/file': 'a', folder: 'a', big: 'a', free: 'a' }
  const repo = makeRepository(files)
  const recording = await repo.record()
  const task = await recording.span(() => {
    repo.write({ clash: numbered(3, { 2: 'task' }), staged: 'b', hidden: null, via: null, folder: null, free: 'b' })
    repo.write({ big: 'x'.repeat(LIMITS.fileBytes + 1) })
    repo.git('clone', '.', 'inner')
  })
  repo.git('add', 'staged')
  repo.git('rm', '--cached', 'hidden')
  repo.git('commit', '-m', 'Hide', '--', 'hidden')
  repo.write({ clash: numbered(3, { 2: 'later' }), '.gitignore': 'hidden\n*.log', hidden: 'mine', 'folder/a.log': 'x' })
  symlinkSync(repo.home, repo.at('via'))
  const before = bytesBelow(repo.at('.git'))

  const plan = await planned(recording, task)
  expect(Object.fromEntries(plan.obstacles.map(({ path, why }) => [path, why]))).toEqual({
    big: 'too-large',
    clash: 'conflict',
    folder: 'in-the-way',
    hidden: 'in-the-way',
    inner: 'submodule',
    staged: 'staged',
    'via/file': 'in-the-way',
  })
  expect(summary(plan.steps)).toEqual(['M free'])
  expect(bytesBelow(repo.at('.git'))).toEqual(before)
})

test('a change that the task itself took back is no obstacle', async () => {
  const repo = makeRepository({ a: 'one\n' })
  const recording = await repo.record()
  const there = await recording.span({ a: 'two\n', big: 'x'.repeat(LIMITS.fileBytes + 1) })
  const back = await recording.span({ a: 'one\n', big: null })
  await recording.span({ a: 'later\n' })
  expect(await planned(recording, [...there, ...back])).toEqual({ steps: [], obstacles: [] })
})

describe('all or nothing', () => {
  async function ready() {
    const repo = makeRepository({ a: 'old', 'gone/b': 'old' })
    const recording = await repo.record()
    const { steps } = await planned(recording, await recording.span({ a: 'new', gone: null, added: 'new' }))
    const refused = async (plan, message) => {
      const before = bytesBelow(repo.root)
      await expect(applyRevert(recording.store, recording.last, plan)).rejects.toThrow(message)
      expect(bytesBelow(repo.root)).toEqual(before)
    }
    return { repo, steps, refused }
  }

  test.each([{ a: 'NEW' }, { added: null }, { 'gone/b': 'mine' }])('after the edit %j', async (edit) => {
    const { repo, steps, refused } = await ready()
    repo.write(edit)
    await refused(steps, `${Object.keys(edit)[0]} has changed in the meantime`)
  })

  test('when a filter fails', async () => {
    const { repo, steps, refused } = await ready()
    repo.write({ '.git/info/attributes': 'b filter=broken' })
    repo.git('config', 'filter.broken.smudge', 'false')
    repo.git('config', 'filter.broken.required', 'true')
    await refused(steps, 'smudge filter broken failed')
  })

  test('when the last file cannot be written', async () => {
    const { repo, steps, refused } = await ready()
    // Git passes over this name, so there is no file to move into place.
    await refused([...steps, { ...reversed(steps[1]), path: 'z/.GIT' }], 'z/.GIT')
    expect(existsSync(repo.at('z'))).toBe(false)
  })
})
