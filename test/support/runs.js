// Runs of a list, with the real Claude Code as lead and as workers.
import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { call, say } from './scripted-model.js'
import { create, update } from './task-calls.js'

export const PLAN_IT = 'Plan the garden'

/** Titles, each with the ids of its blockers. */
export const DIAMOND = { Dig: [], Plant: [1], Fence: [1], Water: [2, 3] }

export const taskDone = (summary) => call('mcp__taskdeck__task_done', { summary })

/** Writes a file in the worker's own folder. */
export const writeHere = (file_path, content) => call('Write', { file_path, content })

/** Makes the project a repository in which git knows who commits, and has the lead make this list at `PLAN_IT`. */
export function prepareRun(sandbox, plan = DIAMOND) {
  sandbox.write('.gitconfig', '[user]\nname = Ada\nemail = ada@example.com\n')
  sandbox.write('project/README.md', 'A garden\n')
  sandbox.commitProject()
  const edges = Object.values(plan).flatMap((ids, at) =>
    ids.length > 0 ? update(at + 1, { addBlockedBy: ids.map(String) }) : [],
  )
  // Each create is a reply of its own, since calls in one reply may get their ids in any order.
  const creates = Object.keys(plan).map((title) => create(title))
  sandbox.model.on(PLAN_IT, ...creates, ...(edges.length > 0 ? [edges] : []), say('Planned.'))
  Object.keys(plan).forEach((title, at) =>
    scriptWorker(sandbox, at + 1, writeHere(`${title}.txt`, `${title}\n`), taskDone(`Did ${title}`)),
  )
}

/**
 * Gives a worker these replies in place of its usual ones, which write `TITLE.txt` and report. The model goes by the
 * last phrase that it knows in a message, and a worker's first quotes `PLAN_IT`, so all share one that comes after that.
 */
export function scriptWorker({ model }, id, ...replies) {
  const workers = (model.workers ??= new Map()).set(`${id}`, replies)
  const replyAt = (index) => (conversation) => {
    const reply = workers.get(/Task #(\d+):/.exec(conversation)[1])[index] ?? say('Finished.')
    return [reply].flat().flatMap((block) => (typeof block === 'function' ? block(conversation) : block))
  }
  model.on('## The whole plan', ...Array.from({ length: 20 }, (_, index) => replyAt(index)))
}

/** What a worker is told, for `model.on`. */
export const TOLD = {
  reminder: 'You have stopped without reporting',
  conflict: 'these files conflict with your work',
  check: 'The check failed in your worktree',
  carryOn: 'Go on with your task from where it stands',
}

/** A lead, through a test's host, that has made its list. `options` may be a function, to run once there is a repository. */
export async function leadWithPlan(host, sandbox, plan, options) {
  prepareRun(sandbox, plan)
  const lead = await host.start(PLAN_IT, {
    mode: 'acceptEdits',
    ...(typeof options === 'function' ? options() : options),
  })
  await lead.reaches('idle')
  return withRun(host, lead)
}

export function withRun(host, lead) {
  const run = () => lead.info().run
  return Object.assign(lead, {
    run,
    startRun: (options, more) =>
      lead.ask('start-run', { options: { parallel: 3, branch: 'garden', mode: 'acceptEdits', ...options }, ...more }),
    /** Each task's state in the run, in order. */
    states: () => Object.values(run().tasks).map(({ state }) => state),
    worker: (id) => host.agent(run().tasks[id].workerId),
    runReaches: (state) => expect.poll(() => run()?.state, { timeout: 60_000 }).toBe(state),
  })
}

/** The subjects of a branch's commits that `main` lacks, oldest first. */
export const commitsOn = (sandbox, branch) =>
  sandbox.git('log', '--reverse', '--format=%s', `main..${branch}`).split('\n').filter(Boolean)

/** Those that git knows of beside the project, and any folder that is left where runs keep theirs. */
export function worktreesLeft(sandbox) {
  const folder = join(sandbox.env.TASKDECK_HOME, 'worktrees')
  const listed = sandbox.git('worktree', 'list', '--porcelain').match(/^worktree .*/gm)
  return [...listed.slice(1), ...(existsSync(folder) ? readdirSync(folder) : [])]
}
