import { describeRun } from '../../core/runs/describe'
import type { RunInfo } from '../../core/runs/info'
import { leadLists, standInId } from '../../core/runs/lead-lists'
import { isOver, isUnderWay, type RunState } from '../../core/runs/model'
import type { World } from '../../core/runs/scheduler'
import { TASKS_SOURCE, type Attendance, type Task, type TaskList } from '../../core/tasks/model'
import type { RunSetting } from '../storage/run-store'
import type { OutputTail } from '../system/output-tail'
import type { Workers } from './workers'

/** Gives the last answer again while the inputs are the same, so that the feed sees no change. */
function lastAnswer<Answer>() {
  let last: { inputs: unknown[]; answer: Answer } | undefined
  return (inputs: unknown[], work: () => Answer): Answer => {
    const known = last?.inputs
    if (!last || known?.length !== inputs.length || inputs.some((input, at) => input !== known[at]))
      last = { inputs, answer: work() }
    return last.answer
  }
}

/** What a lead's tab shows of its run. */
export class LeadView {
  /** What the set-ups and the check that run now have printed, by task. */
  readonly outputs = new Map<string, OutputTail>()
  readonly #info = lastAnswer<RunInfo>()
  readonly #lists = lastAnswer<TaskList[]>()
  readonly #attendance = lastAnswer<Attendance>()

  constructor(
    private readonly setting: RunSetting,
    private readonly workers: Workers,
  ) {}

  info(run: RunState, world: World, own: TaskList[]): RunInfo {
    const { workers } = this
    const listId = this.#listIdAmong(run, own) ?? standInId(this.setting.listKey)
    const info = this.#info([run, world, listId], () => {
      const tabs = workers.all
      return describeRun(run, world, {
        listId,
        workerId: (id) => tabs.get(id)?.id,
        worktree: (id) => workers.worktreeOf(id),
      })
    })
    if (this.outputs.size === 0) return info
    const tasks = { ...info.tasks }
    for (const [id, { text }] of this.outputs) if (tasks[id]) tasks[id] = { ...tasks[id], output: text }
    return { ...info, tasks }
  }

  /** A task's clock runs while it is set up, worked on or checked. */
  attendance(run: RunState, world: World): Attendance {
    return this.#attendance([run, world], () =>
      Object.entries(run.tasks).flatMap(([id, task]): Attendance => {
        const { owner, stage } = task
        const isOurTurn = isUnderWay(run) && ['preparing', 'queued', 'checking', 'landing'].includes(stage.kind)
        const isBusy = ['busy', 'asking'].includes(world.sightings.get(id)?.kind ?? '')
        const isDue = run.life.state === 'running' && stage.kind === 'working'
        return owner && !isOver(task) ? [[owner, isOurTurn || isBusy || isDue]] : []
      }),
    )
  }

  lists(run: RunState, world: World, own: TaskList[]): TaskList[] {
    const { listKey: key, copiedFrom } = this.setting
    const workers = [...this.workers.all].map(([taskId, { id, name, lists }]) => ({ taskId, id, name, lists }))
    const listId = this.#listIdAmong(run, own)
    const inputs = [own, ...(listId ? [] : [run, world]), ...workers.flatMap(({ name, lists }) => [name, lists])]
    return this.#lists(inputs, () =>
      leadLists({
        ...{ lists: own, key, listId, copiedFrom, workers },
        tasks: world.tasks,
        state: run.life.state,
        attendance: this.attendance(run, world),
      }),
    )
  }

  /**
   * A list that follows a finished one has the same key, so a run that is over stays with the list that has its tasks.
   * One that is not over needs a list that still follows the folder.
   */
  #listIdAmong(run: RunState, own: TaskList[]): string | undefined {
    const candidates = own.filter(({ key, source }) => key === this.setting.listKey && source === TASKS_SOURCE)
    const current = candidates.find((list) => list.current)
    if (run.life.state !== 'finished' && run.life.state !== 'ended') return current?.id
    const hasSeenTheEnd = (list: TaskList) => {
      const itsTasks = list.tasks.filter(({ id }) => Object.hasOwn(run.tasks, id))
      const isBehind = ({ id, status }: Task) => run.tasks[id]?.stage.kind === 'merged' && status !== 'completed'
      return itsTasks.length > 0 && (list.current || !itsTasks.some(isBehind))
    }
    return (candidates.findLast(hasSeenTheEnd) ?? current)?.id
  }
}
