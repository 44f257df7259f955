// The work behind each stage of a task. A job may be cut short at any point, by a kill too, and is then done again.
import { randomUUID } from 'node:crypto'
import { rmdir } from 'node:fs/promises'
import { setTimeout as delay } from 'node:timers/promises'
import { isolated } from '../../core/invisibles'
import type { Job, JobResult } from '../../core/runs/jobs'
import { briefFor, commitMessage, followUp } from '../../core/runs/messages'
import type { RunTask } from '../../core/runs/model'
import { taskOn } from '../../core/runs/scheduler'
import { titleOf } from '../../core/tasks/model'
import { messageOf } from '../../core/text'
import { gitOn } from '../git/repository'
import { commitTree, moveBranch, tipOf } from '../git/run-branch'
import { commitWork, laterChanges, mergeInto, standOn, treeOf, unresolvedIn, type Worktree } from '../git/task-merge'
import { addWorktree, gitInWorktree, removeWorktree } from '../git/worktrees'
import { exists } from '../system/files'
import { freeName } from '../tabs/names'
import { shortName } from '../tabs/new-tabs'
import type { JobContext } from './job-context'
import { runTool } from './tool'

/** For the tasks that a merge lets start. Deleting a worktree would fill the file threads, which they need too. */
const HEAD_START_MS = 1_000

type Work = (context: JobContext, id: string, task: RunTask, signal: AbortSignal) => Promise<JobResult>

const tipOfRun = ({ setting, env, state }: JobContext) => tipOf(gitOn(setting.repository, env), state.options.branch)

function worktreeOf({ workers, env }: JobContext, id: string, { toolsEndedAt }: RunTask): Worktree {
  const folder = workers.worktreeOf(id)
  return { folder, git: gitInWorktree(folder, env), toolsEndedAt }
}

async function runInWorktree(context: JobContext, id: string, command: string, signal: AbortSignal) {
  const { workers, setting, tabs } = context
  const env = { ...context.env, TASKDECK_TASK: id, TASKDECK_PROJECT: setting.repository.folder }
  const launch = { command, env, folder: await workers.folderOf(id), own: tabs.services.own, mark: randomUUID() }
  const run = context.lead.demo?.run?.runTool ?? runTool
  const failure = await run(launch, signal, (tail) => context.show(id, tail)).finally(() => context.show(id))
  context.note(id, { toolsEndedAt: Date.now() })
  return failure
}

const prepare: Work = async (context, id, task, signal) => {
  const { list, workers, setting, tabs, env } = context
  const listed = taskOn(list.tasks, id)
  const owner = task.owner ?? freeName(tabs.all, shortName(`${id} ${listed ? titleOf(listed) : ''}`))
  context.note(id, { owner })
  await context.saved()
  await list.claim(id, owner, task.seen)

  const isKept = task.hasWorktree && (await exists(workers.worktreeOf(id)))
  if (!isKept) {
    await addWorktree(setting.repository, workers.worktreeOf(id), await tipOfRun(context), env)
    context.note(id, { hasWorktree: true, toolsEndedAt: undefined, conflicts: undefined })
  }
  // Once a worker has been there, its files would be taken for those of the set-up.
  const setup = isKept && task.sessionId ? undefined : context.state.options.setup
  const failure = setup === undefined ? undefined : await runInWorktree(context, id, setup, signal)
  if (failure) return { kind: 'error', why: `The set-up command ${failure.exit}.`, output: failure.output }
  context.note(id, { sessionId: task.sessionId ?? randomUUID() })
  return { kind: 'prepared' }
}

const tell: Work = async (context, id, task, signal) => {
  const { workers, list, setting } = context
  const tab = await workers.ready(id, task, context.env)
  // Its log may show that it reported before the host was killed.
  context.update()
  signal.throwIfAborted()
  const { state } = context
  const listed = taskOn(list.tasks, id)
  if (!listed || task.stage.kind !== 'working') throw new Error('It is no longer on the list.')
  const { message } = task.stage
  const needsBrief = tab.log.firstPrompt === undefined
  const parts = [
    needsBrief && briefFor(listed, state, list.tasks ?? [], setting.request),
    (!needsBrief || message.kind !== 'brief') && followUp(message, state),
  ]
  await workers.send(tab, parts.filter(Boolean).join('\n\n'))
  return { kind: 'told' }
}

/** Gives the files that are in conflict, and otherwise leaves all the work committed on top of `tip`. */
async function gather(context: JobContext, id: string, task: RunTask, tip: string): Promise<string[]> {
  const worktree = worktreeOf(context, id, task)
  if (!(await exists(worktree.folder))) throw new Error('Its worktree is gone. Skip it, and retry to begin it afresh.')
  const unresolved = await unresolvedIn(worktree, task.conflicts)
  if (unresolved.length > 0) {
    context.note(id, { conflicts: [...new Set([...(task.conflicts ?? []), ...unresolved])] })
    return unresolved
  }
  const began = Date.now()
  await commitWork(worktree)
  context.note(id, { conflicts: undefined, toolsEndedAt: began })
  // Were the old conflicts still on record after a kill, one that came back with no markers would pass for resolved.
  if (task.conflicts) await context.saved()
  const conflicts = await mergeInto(worktree, tip)
  if (conflicts.length > 0) context.note(id, { conflicts })
  return conflicts
}

const check: Work = async (context, id, task, signal) => {
  const worktree = worktreeOf(context, id, task)
  const tip = await tipOfRun(context)
  const paths = await gather(context, id, task, tip)
  if (paths.length > 0) return { kind: 'conflict', paths }

  const tree = await treeOf(worktree)
  const { range } = task
  const hasPassed = range?.from === tip && (await treeOf(worktree, range.to)) === tree
  const command = hasPassed ? undefined : context.state.options.check
  const failure = command === undefined ? undefined : await runInWorktree(context, id, command, signal)
  if (failure) return { kind: 'failed-check', ...failure }

  const message = commitMessage(taskOn(context.list.tasks, id), id, task.summary)
  const commit = await commitTree(worktree.git, tree, [tip], message, signal)
  await standOn(worktree, commit)
  return { kind: 'passed', range: { from: tip, to: commit } }
}

const land: Work = async ({ setting, state, list, env, tabs }, id, { stage }) => {
  const hasMoved =
    stage.kind === 'landing' && (await moveBranch(setting.repository, state.options.branch, stage.range, env))
  if (!hasMoved) return { kind: 'outrun' }
  // It is merged whatever happens now, and must not be merged again.
  await list.complete(id).catch((error: unknown) => {
    tabs.services.troubles.add(`Task ${id} is merged, but cannot be marked as completed: ${messageOf(error)}`)
  })
  return { kind: 'landed' }
}

/** A skipped task keeps whatever its worker did. So does a merged one that somebody has gone on with. */
async function clearAway(context: JobContext, id: string, task: RunTask): Promise<void> {
  const { workers, list, setting, tabs, env } = context
  const worktree = worktreeOf(context, id, task)
  if (task.stage.kind === 'skipped') {
    await Promise.all([workers.stop(id), list.giveBack(id, task.owner, 'in_progress')])
    if (task.sessionId || !task.owner) return
  } else if (((await exists(worktree.folder)) && (await laterChanges(worktree)).length > 0) || workers.isInUse(id)) {
    const worker = isolated(workers.all.get(id)?.name ?? task.owner ?? '')
    return tabs.services.troubles.add(
      `Task ${id} is merged. ${worker} and its worktree stay, since they are still in use.`,
    )
  }
  await workers.close(id)
  await removeWorktree(setting.repository, worktree.folder, env)
  context.note(id, { hasWorktree: undefined })
}

const isAnyPreparing = ({ state }: JobContext) =>
  Object.values(state.tasks).some(({ stage }) => stage.kind === 'preparing')

const clear: Work = async (context, id, task, signal) => {
  if (task.stage.kind === 'merged' && isAnyPreparing(context)) await delay(HEAD_START_MS, undefined, { signal })
  await clearAway(context, id, task).catch((error: unknown) => {
    context.tabs.services.troubles.add(`The worktree of task ${id} cannot be cleared away: ${messageOf(error)}`)
  })
  // This fails while any other task has its worktree there.
  if (!isAnyPreparing(context)) await rmdir(context.setting.worktreesFolder).catch(() => {})
  return { kind: 'cleared' }
}

export const JOBS: Record<Job, Work> = { prepare, tell, check, land, clear }
