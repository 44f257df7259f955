// A run, as `taskdeck agent list --json` prints it. Fields may be added, but none renamed.
import { titleOf, type Task } from '../tasks/model'
import type { RunInfo } from './info'
import { taskOn } from './scheduler'

export function reportRun({ state, why, options, costUsd, tasks }: RunInfo, listed: Task[] | undefined) {
  const own = Object.entries(tasks).filter(([, { isEarlier }]) => !isEarlier)
  return {
    ...{ state, why, costUsd },
    branch: options.branch,
    tasks: own.map(([id, { state, detail, why, workerId, folder, costUsd, range }]) => {
      const task = taskOn(listed, id)
      const commit = state === 'merged' ? range?.to : undefined
      return {
        id,
        title: task ? titleOf(task) : '',
        state,
        detail,
        why,
        worker: workerId,
        worktree: folder,
        costUsd,
        commit,
      }
    }),
  }
}
