import { execFileSync } from 'node:child_process'
import { chmodSync, existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { headOf, isInHead, makeCommits, planCommits } from '../../src/host/git/commit'
import { operationUnderWay } from '../../src/host/git/operation'
import { needs } from '../support/needs.js'
import { LIMITS, makeRepository, numbered, summary } from '../support/repositories'

async function commit(repo, { store }, groups, messages = groups.map((_, at) => `Task ${at + 1}`)) {
  const plan = await planCommits(store, groups)
  expect(plan.groups.flatMap(({ obstacles }) => obstacles)).toEqual([])
  const commits = plan.groups.map(({ steps }, at) => ({ steps, message: messages[at] }))
  return makeCommits(store, plan.head, commits, repo.env)
}

const obstaclesTo = async ({ store }, groups) =>
  (await planCommits(store, groups)).groups.map(({ obstacles }) => obstacles.map(({ path, why }) => `${path} ${why}`))

test("each commit holds its task's changes alone, and the user's own stay as they were", async () => {
  needs.posix()
  const repo = makeRepository({ a: numbered(30), mine: 'one', gone: 'x', run: 'x' })
  const recording = await repo.record()
  const first = await recording.span(() => {
    repo.write({ a: numbered(30, { 2: 'first' }), 'ü/new': Buffer.of(0, 1), gone: null })
    chmodSync(repo.at('run'), 0o755)
  })
  await recording.span({ a: numbered(30, { 2: 'first', 15: 'user' }), mine: 'two' })
  repo.git('add', 'mine')
  await recording.span({ mine: 'three' })
  const second = await recording.span({ a: numbered(30, { 2: 'first', 15: 'user', 28: 'second' }) })

  const made = await commit(repo, recording, [second, first], ['# Second', '--first\n\nBody'])
  expect(repo.git('log', '-2', '--reverse', '--format=%H %an %s')).toBe(
    `${made[0]} Ada # Second\n${made[1]} Ada --first`,
  )
  expect(repo.run(['show', 'HEAD~:a'])).toBe(numbered(30, { 28: 'second' }))
  expect(repo.run(['show', 'HEAD:a'])).toBe(numbered(30, { 2: 'first', 28: 'second' }))
  expect(repo.git('status', '--short')).toBe(' M a\nMM mine')
  expect(repo.git('show', ':mine')).toBe('two')
  expect(await recording.span()).toEqual([])
  expect([await headOf(recording.store), await isInHead(recording.store, made[0])]).toEqual([made[1], true])

  rmSync(join(repo.home, 'data'), { recursive: true })
  expect(repo.git('fsck', '--strict', '--no-dangling')).toBe('')
  repo.git('reset', 'HEAD~2')
  expect(await isInHead(recording.store, made[0])).toBe(false)
  expect(await isInHead(recording.store, '1'.repeat(40))).toBe(false)
})

test.each([['sha1'], ['sha256']])('the first commit of a %s repository', async (hash) => {
  const repo = makeRepository(undefined, [`--object-format=${hash}`])
  repo.write({ staged: 'x' })
  repo.git('add', 'staged')
  const recording = await repo.record()
  await commit(repo, recording, [await recording.span({ a: 'one' }), await recording.span({ a: 'two' })])
  expect(repo.git('log', '--format=%s', '--name-only')).toBe('Task 2\n\na\nTask 1\n\na')
  expect(repo.git('status', '--short')).toBe('A  staged')
})

test.each([
  ['a split index', ['update-index', '--split-index']],
  ['a sparse checkout', ['sparse-checkout', 'set', '--sparse-index', 'in']],
])('with %s', async (_, setUp) => {
  const repo = makeRepository({ 'in/a': 'one', 'out/b': 'one' })
  repo.git(...setUp)
  const recording = await repo.record()
  await commit(repo, recording, [await recording.span({ 'in/a': 'two' })])
  expect(repo.git('show', '--format=', '--name-status')).toBe('M\tin/a')
  expect(repo.git('status', '--short')).toBe('')
})

test('a plan names each obstacle', async () => {
  const repo = makeRepository({ a: 'one\n', staged: 'one', spot: 'file' })
  const recording = await repo.record()
  const first = await recording.span({ a: 'two\n', spot: null })
  const big = 'x'.repeat(LIMITS.fileBytes + 1)
  const second = await recording.span({ a: 'three\n', 'spot/in': 'x', staged: 'two', big, marked: 'x' })
  repo.write({ staged: 'mine' })
  repo.git('add', 'staged')
  repo.git('add', '--intent-to-add', 'marked')
  expect(await obstaclesTo(recording, [second])).toEqual([
    ['a conflict', 'big too-large', 'spot/in conflict', 'staged staged'],
  ])
  expect(await obstaclesTo(recording, [first, second])).toEqual([[], ['big too-large', 'staged staged']])
})

test('what the agent staged is no obstacle, and what it committed gets no steps', async () => {
  const repo = makeRepository({ other: 'x' })
  const recording = await repo.record()
  const groups = [await recording.span({ a: 'one\n' }), await recording.span({ a: 'two\n' })]
  repo.git('add', 'a')
  expect(await obstaclesTo(recording, groups)).toEqual([[], []])
  repo.commit()
  groups.push(await recording.span({ a: 'three\n' }))
  const plan = await planCommits(recording.store, groups)
  expect(plan.groups.map(({ steps, obstacles }) => [...summary(steps), ...obstacles])).toEqual([[], [], ['M a']])
})

test.each([[{ a: 'x' }], [undefined]])('a hook that fails the third commit takes all back, from %j', async (files) => {
  const repo = makeRepository(files)
  repo.write({ staged: 'x' })
  repo.git('add', 'staged')
  const recording = await repo.record()
  const groups = [await recording.span({ b: 'x' }), await recording.span({ c: 'x' }), await recording.span({ d: 'x' })]
  repo.script('.git/hooks/pre-commit', 'if git diff --cached --name-only | grep -x d; then echo "No d!"; exit 1; fi')
  const state = async () => [await headOf(recording.store), readFileSync(repo.at('.git/index'))]
  const before = await state()
  await expect(commit(repo, recording, groups)).rejects.toThrow('d\nNo d!')
  expect(await state()).toEqual(before)
  expect(await recording.span()).toEqual([])
})

test('hooks and signing apply, and a hook has no terminal to wait on', async () => {
  needs.posix()
  const repo = makeRepository({ a: 'one', version: '1' })
  const key = join(repo.home, 'key')
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key])
  for (const setting of [`user.signingKey ${key}`, 'gpg.format ssh', 'commit.gpgSign true']) {
    repo.git('config', ...setting.split(' '))
  }
  repo.script('.git/hooks/pre-commit', '(read answer </dev/tty); read answer; echo 2 >version; git add version')
  repo.script('.git/hooks/commit-msg', 'printf "\\nChecked-by: hook\\n" >>"$1"')
  const recording = await repo.record()
  await commit(repo, recording, [await recording.span({ a: 'two' })])
  expect(repo.git('cat-file', 'commit', 'HEAD')).toMatch(/BEGIN SSH SIGNATURE[^]*Task 1\n\nChecked-by: hook$/)
  expect([repo.git('show', 'HEAD:version'), repo.git('status', '--short')]).toEqual(['2', ''])
})

test('a plan is refused once the repository has moved on', async () => {
  const repo = makeRepository({ a: 'one' })
  const { store, span } = await repo.record()
  const { head, groups } = await planCommits(store, [await span({ a: 'two' })])
  const make = () => makeCommits(store, head, [{ steps: groups[0].steps, message: 'Task' }], repo.env)

  repo.write({ '.git/index.lock': '' })
  await expect(make()).rejects.toThrow('Another git is using the index')
  expect(existsSync(repo.at('.git/index.lock'))).toBe(true)
  repo.write({ '.git/index.lock': null, a: 'mine' })
  repo.git('add', 'a')
  await expect(make()).rejects.toThrow('Another version of a is staged.')
  repo.commit()
  await expect(make()).rejects.toThrow('HEAD has moved')
  expect(repo.git('log', '--format=%s')).toBe('Work\nStart')
})

test('an operation that is under way is named, and nothing is committed during it', async () => {
  const repo = makeRepository({ a: 'base' })
  repo.git('checkout', '-b', 'side')
  repo.commit({ a: 'side' })
  repo.git('checkout', 'main')
  repo.commit({ a: 'main' })
  const recording = await repo.record()
  const task = await recording.span({ b: 'x' })
  for (const verb of ['merge', 'rebase', 'cherry-pick', 'revert']) {
    expect(await operationUnderWay(recording.store)).toBeUndefined()
    expect(() => repo.git(verb, 'side')).toThrow()
    expect(await operationUnderWay(recording.store)).toBe(`a ${verb}`)
    await expect(commit(repo, recording, [task])).rejects.toThrow(`during a ${verb}`)
    repo.git(verb, '--abort')
  }
})
