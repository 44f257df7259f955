// What a task's commit holds, and what is kept beside it, in repositories as people have them.
import { execSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { test } from '../support/host.js'
import { needs } from '../support/needs.js'
import { commitsOn, leadWithPlan, scriptWorker, taskDone, TOLD, worktreesLeft, writeHere } from '../support/runs.js'
import { CLAUDE } from '../support/sandbox.js'
import { call, gate, say } from '../support/scripted-model.js'

const shellIn = ({ env }, cwd, command) => execSync(command, { cwd, env, stdio: 'pipe' })
const filesOn = (sandbox) => sandbox.git('ls-tree', '-r', '--name-only', 'garden').trim().split('\n')
const comesToRest = (lead, ...states) =>
  expect.poll(() => !lead.run().isAtWork && lead.states(), { timeout: 60_000 }).toEqual(states)

/** Has a command do the work of task `id`, once the task `after` is merged. */
async function worksBy(sandbox, lead, id, command, after) {
  const held = gate()
  scriptWorker(sandbox, id, [held, taskDone('Done')])
  await held.reached
  if (after) await expect.poll(() => lead.run().tasks[after].state).toBe('merged')
  shellIn(sandbox, lead.run().tasks[id].folder, command)
  held.open()
}

test('work that no commit can hold is never cleared away', async ({ host, sandbox }) => {
  needs.posix()
  const lead = await leadWithPlan(host, sandbox, { Scaffold: [], Library: [], Ignored: [] })
  shellIn(sandbox, sandbox.home, 'git init lib && cd lib && echo old > a.txt && git add . && git commit -m lib')
  const submodule = 'git -c protocol.file.allow=always submodule'
  const addLibrary = `${submodule} add ../lib lib; echo build/ > .gitignore; git add .; git commit -m lib`
  shellIn(sandbox, sandbox.project, addLibrary)
  scriptWorker(sandbox, 3, writeHere('build/plugin.js', 'x'), taskDone('Done'))
  await Promise.all([
    worksBy(sandbox, lead, 1, 'git init web && cd web && touch page.js && git add . && git commit -m web'),
    worksBy(sandbox, lead, 2, 'echo fixed > lib/a.txt'),
    lead.startRun({ setup: `${submodule} update --init` }),
  ])
  await comesToRest(lead, 'needs-you', 'needs-you', 'merged')
  const { tasks } = lead.run()
  expect([tasks[1].why, tasks[2].why]).toEqual(
    ['web/', 'lib'].map((path) => expect.stringContaining(`another git repository: ${path}.`)),
  )
  expect(JSON.stringify(host.state.notices)).toContain('git ignores or came later: build/plugin.js.')
  expect(readFileSync(join(tasks[3].folder, 'build', 'plugin.js'), 'utf8')).toBe('x')

  shellIn(sandbox, tasks[1].folder, 'rm -rf web/.git')
  await lead.ask('steer-task', { taskId: '1', act: 'retry' })
  await comesToRest(lead, 'merged', 'needs-you', 'merged')
  expect(filesOn(sandbox)).toContain('web/page.js')
})

test("the set-up's files stay out of a worker's own commit, and give way to another task's", async ({
  host,
  sandbox,
}) => {
  needs.posix()
  const lead = await leadWithPlan(host, sandbox, { Depend: [], Plant: [] })
  sandbox.write('project/.claude/settings.local.json', { permissions: { allow: [] } })
  await Promise.all([
    worksBy(sandbox, lead, 1, 'echo trowel >> lock; git add --all; git commit -m Mine'),
    worksBy(sandbox, lead, 2, 'touch plant', 1),
    lead.startRun({ setup: 'echo spade > lock; echo SECRET > .env; echo port >> README.md' }),
  ])
  await lead.runReaches('finished')
  expect(filesOn(sandbox)).toEqual(['README.md', 'lock', 'plant'])
  expect(sandbox.git('show', 'garden:README.md', 'garden:lock')).toBe('A garden\nspade\ntrowel\n')
  expect(worktreesLeft(sandbox)).toEqual([])
})

test('a folder that is moved is work, and a file that the set-up deletes is not', async ({ host, sandbox }) => {
  const lead = await leadWithPlan(host, sandbox, { Move: [] })
  shellIn(sandbox, sandbox.project, 'mkdir bed; touch bed/rose lock; git add .; git commit -m Bed')
  await Promise.all([
    worksBy(sandbox, lead, 1, 'mv bed border'),
    lead.startRun({ setup: 'rm lock; touch made; echo port >> README.md' }),
  ])
  await lead.runReaches('finished')
  expect(filesOn(sandbox)).toEqual(['README.md', 'border/rose', 'lock'])
})

test('the commit has the files that passed, and none that a stopped check left', async ({ host, sandbox }) => {
  needs.posix()
  const lead = await leadWithPlan(host, sandbox, { Dig: [] })
  const hangOnce = 'test -e ~/began || { touch coverage.out ~/began; sleep 100; }'
  await lead.startRun({ check: `${hangOnce}; echo formatted > Dig.txt` })
  await expect.poll(() => existsSync(join(sandbox.home, 'began'))).toBe(true)
  await lead.ask('steer-run', { act: 'stop' })
  await lead.ask('steer-run', { act: 'resume' })
  await lead.runReaches('finished')
  expect([filesOn(sandbox), sandbox.git('show', 'garden:Dig.txt')]).toEqual([['Dig.txt', 'README.md'], 'formatted\n'])
  expect(worktreesLeft(sandbox)).toEqual([])
})

test('markers in a renamed file are found, whatever git is set to recurse into', async ({ host, sandbox, model }) => {
  needs.posix()
  const lead = await leadWithPlan(host, sandbox, { One: [], Two: [] })
  sandbox.git('config', '--global', 'submodule.recurse', 'true')
  shellIn(sandbox, sandbox.project, 'seq 30 > a.txt; touch .gitmodules; git add .; git commit -m Numbers')
  model.on(TOLD.conflict, taskDone('Surely'))
  await Promise.all([
    worksBy(sandbox, lead, 1, 'rm a.txt; (echo one; seq 2 30) > b.txt'),
    worksBy(sandbox, lead, 2, '(echo two; seq 2 30) > a.txt', 1),
    lead.startRun(),
  ])
  await comesToRest(lead, 'merged', 'needs-you')
  expect(lead.run().tasks[2].why).toContain('still in conflict')
})

test('a commit holds files outside a sparse checkout, and names that are not UTF-8', async ({ host, sandbox }) => {
  needs.linux()
  const lead = await leadWithPlan(host, sandbox, { Dig: [] })
  const sparse = 'mkdir a b; touch a/a b/b; git add .; git commit -m Beds; git sparse-checkout set a'
  shellIn(sandbox, sandbox.project, sparse)
  const work = `mkdir b c; echo changed > b/b; touch c/c "$(printf 'caf\\351')"`
  await Promise.all([worksBy(sandbox, lead, 1, work), lead.startRun()])
  await lead.runReaches('finished')
  expect(sandbox.git('diff', '--name-only', 'main', 'garden')).toBe('b/b\nc/c\n"caf\\351"\n')
})

test("what a worker commits to the run's branch is taken off it until it passes", async ({ host, sandbox, model }) => {
  needs.posix()
  const lead = await leadWithPlan(host, sandbox, { Dig: [] })
  model.on(TOLD.check, say('I cannot.'))
  await Promise.all([
    worksBy(sandbox, lead, 1, 'git checkout garden; touch weed; git add .; git commit -m Weed'),
    lead.startRun({ check: 'test ! -e weed' }),
  ])
  await comesToRest(lead, 'needs-you')
  expect(commitsOn(sandbox, 'garden')).toEqual([])
  expect(existsSync(join(lead.run().tasks[1].folder, 'weed'))).toBe(true)
})

test('a worker that goes on after its report, and is interrupted, is not merged', async ({ host, sandbox }) => {
  const lead = await leadWithPlan(host, sandbox, { Dig: [] })
  const midway = gate()
  scriptWorker(sandbox, 1, taskDone('Done'), writeHere('half.txt', 'Half'), [midway, say('More')])
  await lead.startRun()
  await midway.reached
  await lead.worker(1).ask('interrupt')
  await comesToRest(lead, 'needs-you')
  expect(lead.run().tasks[1].why).toBe('Its worker was interrupted.')
})

test("a run outlasts its lead's checkout", async ({ host, sandbox }) => {
  needs.posix()
  const side = join(sandbox.home, 'side')
  const lead = await leadWithPlan(host, sandbox, { Dig: [], Plant: [1] }, () => {
    sandbox.git('worktree', 'add', '-b', 'side', side)
    return { folder: side }
  })
  await Promise.all([worksBy(sandbox, lead, 1, `git worktree remove '${side}'`), lead.startRun()])
  await lead.runReaches('finished')
  await lead.ask('finish', { outcome: 'keep' })
  expect([commitsOn(sandbox, 'garden'), worktreesLeft(sandbox)]).toEqual([['Dig', 'Plant'], []])
})

test.for(['current', '2.1.63'])(
  "a worker is bound by the user's own rules, on %s",
  async (version, { host, sandbox }) => {
    sandbox.env.TASKDECK_CLAUDE = CLAUDE[version]
    const lead = await leadWithPlan(host, sandbox, { Dig: [] }, () => {
      sandbox.write('project/.claude/settings.local.json', { permissions: { deny: ['Bash(touch:*)'] } })
      return { trust: true }
    })
    scriptWorker(sandbox, 1, call('Bash', { command: 'touch denied' }), writeHere('Dig.txt', 'x'), taskDone('Done'))
    await lead.startRun()
    await lead.runReaches('finished')
    expect(filesOn(sandbox)).toEqual(['Dig.txt', 'README.md'])
  },
)
