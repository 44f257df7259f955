// The work behind each stage of a task. A job may be cut short at any point, by a kill too, and is then done again.
import { randomUUID } from 'node:crypto'
import { rmdir } from 'node:fs/promises'
import { setTimeout as delay } from 'node:timers/promises'
import { listed as inWords } from '../../core/changes/messages'
import { isolated } from '../../core/invisibles'
import type { Job } from '../../core/runs/jobs'
import { briefFor, followUp } from '../../core/runs/messages'
import type { RunTask } from '../../core/runs/model'
import { taskOn } from '../../core/runs/scheduler'
import { titleOf } from '../../core/tasks/model'
import { messageOf } from '../../core/text'
import { moveBranch } from '../git/run-branch'
import { uncommittedWork } from '../git/task-merge'
import { addWorktree, removeWorktree } from '../git/worktrees'
import { exists } from '../system/files'
import { freeName } from '../tabs/names'
import { shortName } from '../tabs/new-tabs'
import { check } from './check-job'
import type { JobContext, Work } from './job-context'
import { runInWorktree, tipOfRun, worktreeOf } from './task-worktree'

/** For the tasks that a merge lets start. Deleting a worktree would fill the file threads, which they need too. */
const HEAD_START_MS = 1_000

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
    context.note(id, { hasWorktree: true, leftByTools: undefined, conflicts: undefined })
  }
  await workers.giveLocalSettings(id)
  // Once a worker has been there, its files would be taken for those of the set-up.
  const failure = isKept && task.sessionId ? undefined : await runInWorktree(context, id, 'setup', signal)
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

/** Why a merged task's worktree must stay, if it must. */
async function whyKept(context: JobContext, id: string, task: RunTask): Promise<string | undefined> {
  const { workers } = context
  if (workers.isInUse(id)) return 'they are still in use'
  const worktree = worktreeOf(context, id)
  if (!task.hasWorktree || !(await exists(worktree.folder))) return undefined
  const paths = await uncommittedWork(worktree, workers.writtenBy(id))
  return paths.length > 0 ? `its commit lacks what git ignores or came later: ${inWords(paths)}` : undefined
}

/** A skipped task keeps whatever its worker did. So does a merged one that has more than its commit. */
async function clearAway(context: JobContext, id: string, task: RunTask): Promise<void> {
  const { workers, list, setting, tabs, env } = context
  if (task.stage.kind === 'skipped') {
    await Promise.all([workers.stop(id), list.giveBack(id, task.owner, 'in_progress')])
    if (task.sessionId || !task.owner) return
  } else {
    const why = await whyKept(context, id, task)
    const worker = isolated(workers.all.get(id)?.name ?? task.owner ?? '')
    if (why) return tabs.services.troubles.add(`Task ${id} is merged. ${worker} and its worktree stay, since ${why}.`)
  }
  // After a kill, a worktree that is half deleted must not be taken for one that has been changed.
  context.note(id, { hasWorktree: undefined, leftByTools: undefined })
  await context.saved().catch(() => {})
  await workers.close(id)
  await removeWorktree(setting.repository, workers.worktreeOf(id), env)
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
