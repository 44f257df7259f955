import { mainList } from '../../core/tasks/progress'
import { messageOf } from '../../core/text'
import type { AgentProps } from '../agent/agent-props'
import type { OverlayView } from '../state/ui'
import type { Placed } from '../tasks/placed'
import { KeyButton } from './KeyButton'
import { offersRun, openSheet } from './open'
import { actionsOnRun, actionsOnTask, heldTaskIn, RUN_LIST_KEY, TASK_KEYS, type BarAction } from './overlay-actions'
import { HeldBar, RunBar } from './RunBar'
import { steerTask } from './steer'
import { openRunOf } from './task-state'

/** What the overlay has for running a list: a bar, a button that opens the sheet, and their keys. `remark` is given a refusal. */
export function runControls(
  { info, lists }: AgentProps,
  view: OverlayView,
  selected: Placed | undefined,
  remark: (text: string) => void,
) {
  const report = (refusal: unknown) => remark(messageOf(refusal))
  if (view.mode === 'changes') {
    const taskId = heldTaskIn(info, view.scope)
    if (taskId === undefined) return { keys: [], onTask: [] }
    const merge: BarAction = {
      key: TASK_KEYS.merge,
      label: 'Merge',
      effect: "Merge it into the run's branch.",
      isPrimary: true,
      run: () => steerTask(info.id, taskId, 'merge', report),
    }
    return { keys: [merge], onTask: [], bar: <HeldBar taskId={taskId} merge={merge} /> }
  }

  const run = openRunOf(info)
  const onRun = actionsOnRun(info, report)
  const list = [selected?.list, mainList(lists)].find((some) => offersRun(info, some))
  const start = list && {
    key: RUN_LIST_KEY,
    label: 'Run this list',
    effect: 'Give each task an agent and a worktree, and merge them as they pass.',
    run: () => openSheet(info.id, list.id),
  }
  return {
    keys: start ? [start, ...onRun] : onRun,
    onTask: selected ? actionsOnTask(info, selected, report) : [],
    bar: run && <RunBar run={run} actions={onRun} />,
    startButton: start && <KeyButton action={start} />,
  }
}
