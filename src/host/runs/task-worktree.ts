// A task's worktree as the jobs use it, and the user's commands that run there.
import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { submoduleHoldsWork } from '../git/leftovers'
import { gitOnShared } from '../git/repository'
import { tipOf } from '../git/run-branch'
import { leftAfter, type Worktree } from '../git/task-merge'
import { gitInWorktree } from '../git/worktrees'
import type { JobContext } from './job-context'
import { runTool } from './tool'

export const tipOfRun = ({ setting, env, state }: JobContext) =>
  tipOf(gitOnShared(setting.repository, env), state.options.branch)

export function worktreeOf({ workers, env, state }: JobContext, id: string): Worktree {
  const folder = workers.worktreeOf(id)
  const holdsWork = (path: string) => submoduleHoldsWork(join(folder, path), env)
  return { folder, git: gitInWorktree(folder, env), leftByTools: new Map(state.tasks[id]?.leftByTools), holdsWork }
}

/** Runs the set-up or the check, if the run has one, and notes which files that made. */
export async function runInWorktree(context: JobContext, id: string, tool: 'setup' | 'check', signal: AbortSignal) {
  const { workers, setting, tabs } = context
  const command = context.state.options[tool]
  if (command === undefined) return undefined
  const env = { ...context.env, TASKDECK_TASK: id, TASKDECK_PROJECT: setting.repository.folder }
  const launch = { command, env, folder: await workers.folderOf(id), own: tabs.services.own, mark: randomUUID() }
  const run = context.lead.demo?.run?.runTool ?? runTool
  try {
    return await run(launch, signal, (tail) => context.show(id, tail))
  } finally {
    context.show(id)
    // A worker that is talked to during a check cuts it short, and may be writing already.
    if (context.state.tasks[id]?.stage.kind !== 'working')
      context.note(id, { leftByTools: await leftAfter(tool, worktreeOf(context, id)) })
  }
}
