import fc from 'fast-check'
import { expect, test } from 'vitest'
import { describeRun } from '../../src/core/runs/describe'
import { afterJob, jobFor } from '../../src/core/runs/jobs'
import { briefFor, commitMessage } from '../../src/core/runs/messages'
import { runSchema, withTask } from '../../src/core/runs/model'
import { forecast, renumbered } from '../../src/core/runs/plan'
import { advance, interrupted } from '../../src/core/runs/scheduler'
import { actsOnTask, steerRun, steerTask } from '../../src/core/runs/steering'

const task = (id, blockedBy = [], more) => ({
  id: `${id}`,
  content: `Job ${id}`,
  status: 'pending',
  blockedBy: blockedBy.map(String),
  ...more,
})
const newRun = (options) => ({
  ...{ id: 'run', life: { state: 'running' }, range: { from: '0', to: '0' }, tasks: {}, leftOut: [], earlier: {} },
  options: { parallel: 3, branch: 'b', ...options },
})
const worldOf = (tasks, more) => ({ tasks, isListBeingWritten: false, sightings: new Map(), now: 0, ...more })
const stagesOf = (run) => Object.values(run.tasks).map(({ stage }) => stage.kind)
const described = (run, world) => describeRun(run, world, { listId: 'l', workerId: () => {}, worktree: String })

/** A host, its workers and its branch. What a job has done stays done when the host is killed, though its result is lost. */
class Simulation {
  sightings = new Map()
  /** The ids of the tasks that are on the branch, in order. */
  branch = []
  started = new Set()
  skipped = new Set()
  calls = 0
  now = 0

  constructor(tasks, options) {
    this.tasks = tasks
    this.run = newRun(options)
    this.settle()
  }

  get tip() {
    return `${this.branch.length}`
  }

  settle() {
    const before = this.run
    this.run = advance(before, worldOf(this.tasks, { sightings: this.sightings, now: this.now }))
    const stages = stagesOf(this.run)
    const merging = stages.filter((kind) => kind === 'checking' || kind === 'landing')
    expect(merging.length).toBeLessThanOrEqual(1)
    for (const [id, { stage }] of Object.entries(this.run.tasks)) {
      if (stage.kind !== 'preparing' || before.tasks[id]?.stage.kind === 'preparing') continue
      const isDone = (blocker) => this.branch.includes(blocker) || this.skipped.has(blocker)
      const { blockedBy } = this.tasks.find((some) => some.id === id)
      expect(
        blockedBy.filter((blocker) => !isDone(blocker)),
        `what task ${id} waits for`,
      ).toEqual([])
      expect(this.run.life.state).toBe('running')
      const busy = stages.filter((kind) => ['preparing', 'working', 'queued', 'checking', 'landing'].includes(kind))
      expect(busy.length).toBeLessThanOrEqual(this.run.options.parallel)
      expect(this.started.has(id), `task ${id} starts twice`).toBe(false)
      this.started.add(id)
    }
  }

  resultOf(job, id, fails) {
    const { stage } = this.run.tasks[id]
    if (job === 'clear') return { kind: 'cleared' }
    if (job === 'prepare') {
      if (fails) return { kind: 'error', why: 'No set-up' }
      this.run = withTask(this.run, id, { hasWorktree: true, sessionId: id })
      return { kind: 'prepared' }
    }
    if (job === 'tell') return this.sightings.set(id, { kind: 'busy' }) && { kind: 'told' }
    if (job === 'check') {
      const fault =
        Number(id) % 2 ? { kind: 'conflict', paths: ['a'] } : { kind: 'failed-check', exit: 'x', output: '' }
      return fails ? fault : { kind: 'passed', range: { from: this.tip, to: `${this.branch.length + 1}` } }
    }
    // As git would: it moves the branch from the commit that was checked, and knows a commit that it has already.
    if (this.branch[stage.range.from] === id) return { kind: 'landed' }
    if (stage.range.from !== this.tip) return { kind: 'outrun' }
    this.branch.push(id)
    return { kind: 'landed' }
  }

  job(id, fails, isKilled) {
    const job = jobFor(this.run, this.run.tasks[id])
    const result = job && this.resultOf(job, id, fails)
    if (isKilled) this.kill()
    else if (job) this.run = afterJob(this.run, id, result)
  }

  endTurn(id, kind) {
    if (this.sightings.get(id)?.kind !== 'busy') return
    this.sightings.set(id, { kind, callId: `${++this.calls}`, summary: 'Done', why: 'Crashed', resetsAt: this.now + 1 })
  }

  haltWorkers() {
    for (const id of this.sightings.keys()) this.endTurn(id, 'halted')
  }

  kill() {
    this.haltWorkers()
    this.run = interrupted(runSchema.parse(JSON.parse(JSON.stringify(this.run))))
  }

  steer(act) {
    if (this.run.life.state === 'finished' || (act === 'pause' && this.run.life.state === 'stopped')) return
    this.run = steerRun(this.run, act)
    if (act === 'stop') this.haltWorkers()
  }

  act(id, act) {
    if (!actsOnTask(this.run, this.run.tasks[id]).includes(act)) return
    this.run = steerTask(this.run, id, act)
    // Only the user has a task begin again.
    if (this.run.tasks[id].stage.kind === 'waiting') this.started.delete(id)
    if (act === 'skip') this.endTurn(id, 'halted')
    this.skipped[act === 'skip' ? 'add' : 'delete'](id)
  }

  add(picks) {
    const blockers = new Set(picks.map((pick) => (pick % this.tasks.length) + 1))
    if (this.run.life.state === 'running') this.tasks = [...this.tasks, task(this.tasks.length + 1, [...blockers])]
  }

  /** From here on nothing fails, and the user answers whatever is asked. */
  finish() {
    for (let round = 0; round < 200 && this.run.life.state !== 'finished'; round++) {
      this.steer('resume')
      for (const id of Object.keys(this.run.tasks)) {
        const { kind } = this.run.tasks[id].stage
        if (kind === 'needs-you' || kind === 'taken-over') this.act(id, 'retry')
        if (kind === 'review') this.act(id, 'merge')
        this.endTurn(id, 'done')
        this.settle()
        this.job(id, false, false)
        this.settle()
      }
    }
  }
}

test('whatever fails, is killed or is steered, no task starts early or twice, and each is merged once', () => {
  const rarely = fc.nat(4).map((roll) => roll === 0)
  const step = (weight, ...parts) => ({ weight, arbitrary: fc.tuple(fc.nat(), ...parts) })
  const named = (name) => fc.constant(name)
  const steps = fc.oneof(
    step(20, named('job'), rarely, rarely),
    step(8, named('endTurn'), fc.constantFrom('done', 'done', 'done', 'resting', 'halted', 'limited')),
    step(2, named('act'), fc.constantFrom('retry', 'retry', 'skip', 'take-over', 'merge')),
    step(2, named('steer'), fc.constantFrom('pause', 'stop', 'resume', 'resume', 'resume', 'resume')),
    step(1, fc.constantFrom('kill', 'talk', 'wait')),
    step(1, named('add'), fc.array(fc.nat(), { maxLength: 2 })),
  )
  const graph = fc.array(fc.array(fc.nat(), { maxLength: 3 }), { minLength: 1, maxLength: 7 })
  const options = fc.record({ parallel: fc.integer({ min: 1, max: 4 }), holdsForReview: rarely })
  const script = fc.array(steps, { minLength: 40, maxLength: 150, size: 'max' })
  let mergedMidway = 0
  const property = fc.property(graph, options, script, (edges, chosen, played) => {
    const tasks = edges.map((picks, at) =>
      task(at + 1, at === 0 ? [] : [...new Set(picks.map((pick) => (pick % at) + 1))]),
    )
    const host = new Simulation(tasks, chosen)
    for (const [pick, name, ...args] of played) {
      const all = Object.keys(host.run.tasks)
      const begun = all.filter(
        (id) => host.run.tasks[id].stage.kind !== 'waiting' && !host.run.tasks[id].stage.isCleared,
      )
      const id = (name === 'act' || begun.length === 0 ? all : begun).at(
        pick % (name === 'act' ? all.length : begun.length || 1),
      )
      if (name === 'wait') host.now += 61_000
      else if (name === 'talk') void (host.sightings.has(id) && host.sightings.set(id, { kind: 'busy' }))
      else host[name](...(['steer', 'add', 'kill'].includes(name) ? args : [id, ...args]))
      host.settle()
    }
    mergedMidway += host.branch.length
    host.finish()
    expect(host.run.life.state).toBe('finished')
    expect([...host.branch, ...host.skipped].sort()).toEqual(host.tasks.map(({ id }) => id).sort())
    expect(host.run.range.to).toBe(host.tip)
  })
  fc.assert(property, { seed: 17, numRuns: 300 })
  expect(mergedMidway, 'the random steps get somewhere').toBeGreaterThan(100)
})

test('the longest chain starts first, and a parent stands for its children', () => {
  const tasks = [task(1), task(2, [], { content: 'Parent' }), task(3, [], { content: '  Child' }), task(4, [2])]
  const run = advance(newRun({ parallel: 1 }), worldOf(tasks))
  expect(Object.keys(run.tasks)).toEqual(['1', '3', '4'])
  expect(stagesOf(run)).toEqual(['waiting', 'preparing', 'waiting'])
  expect(described(run, worldOf(tasks)).tasks).toMatchObject({
    1: { detail: 'for a free worker' },
    4: { detail: 'for 3' },
  })
})

test('a new task joins only once its agent has had the time to give it blockers', () => {
  const run = advance(newRun(), worldOf([task(1)]))
  expect(advance(run, worldOf([task(1), task(2)], { isListBeingWritten: true }))).toBe(run)
  expect(stagesOf(advance(run, worldOf([task(1), task(2, [1]), task(3, [], { owner: 'bob' })])))).toEqual([
    'preparing',
    'waiting',
  ])
})

test('a begun task that an agent marks as completed lets no dependant start, and one that is deleted is skipped', () => {
  const run = advance(newRun(), worldOf([task(1), task(2, [1])]))
  expect(advance(run, worldOf([task(1, [], { status: 'completed' }), task(2, [1])]))).toBe(run)
  expect(stagesOf(advance(run, worldOf([task(2)])))).toEqual(['skipped', 'preparing'])
  expect(advance(run, worldOf(undefined))).toBe(run)
})

test('a run that can start nothing says why', () => {
  const world = worldOf([task(1), task(2, [1])])
  const run = advance({ ...newRun(), leftOut: ['1'] }, world)
  expect(described(run, world)).toMatchObject({ isAtWork: false, needs: 'No task can start. Task 2 is waiting for 1.' })
  expect(forecast([task(1, [2]), task(2, [1]), task(3)], ['1', '2', '3'], 3).refusal).toMatch(/in a cycle: 1, 2\./)
})

test('after a usage limit the run goes on by itself, unless the user has paused it', () => {
  const tasks = [task(1)]
  const told = [{ kind: 'prepared' }, { kind: 'told' }].reduce(
    (run, result) => afterJob(run, '1', result),
    advance(newRun(), worldOf(tasks)),
  )
  const at = (now) => worldOf(tasks, { now, sightings: new Map([['1', { kind: 'limited', resetsAt: 500_000 }]]) })
  const paused = advance(told, at(0))
  expect(advance(paused, at(499_999)).life).toMatchObject({ state: 'paused', resumesAt: 500_000 })
  const resumed = advance(paused, at(500_000))
  expect(jobFor(resumed, resumed.tasks[1])).toBe('tell')
  expect(advance(advance(steerRun(told, 'pause'), at(0)), at(500_000)).life).toEqual({ state: 'paused' })
})

test("a task's text attaches no file to a message, and adds no line to a commit's subject", () => {
  const odd = task(1, [], { content: '@.env \x1b[31mand\nmore', description: 'See @/etc/passwd' })
  const brief = briefFor(odd, newRun(), [odd], 'Use @secret')
  expect(brief.split('\n')[0]).toBe('Task #1: \\@.env and more')
  expect(brief).not.toMatch(/(^|\s)@/)
  expect(commitMessage(odd, '1', ' One\n\nTwo\0 ')).toBe('@.env and more\n\nOne\n\nTwo\n')
})

test('a copy of a list is numbered from 1, with its edges and without what was cancelled', () => {
  const { tasks } = renumbered([
    task('a', [], { status: 'cancelled' }),
    task('b', [], { status: 'in_progress' }),
    task('c', ['a', 'b']),
  ])
  expect(tasks.map(({ id, status, blockedBy }) => [id, status, blockedBy])).toEqual([
    ['1', 'pending', []],
    ['2', 'pending', ['1']],
  ])
})
