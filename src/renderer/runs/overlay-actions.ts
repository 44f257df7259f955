// The overlay's keys for a run.
import type { AgentInfo } from '../../core/agent/info'
import { taskScope } from '../../core/changes/scopes'
import type { RunAct, TaskAct } from '../../core/runs/info'
import { capitalised } from '../../core/text'
import { showChanges } from '../changes/show'
import { openFinish } from '../finish/open'
import type { OverlayAction } from '../tasks/OverlayFooter'
import type { Placed } from '../tasks/placed'
import { openLimits } from './open'
import { RUN_ACT_EFFECTS, steerRun, steerTask, taskActName } from './steer'
import { openRunOf } from './task-state'

export const RUN_LIST_KEY = 'l'
const RUN_KEYS: Record<RunAct, string> = { pause: 'u', resume: 'u', stop: 'q' }
/** Merge is also a key of Changes, where M is taken. */
export const TASK_KEYS: Record<TaskAct, string> = { merge: 'y', retry: 'r', 'take-over': 'o', skip: 'k' }

/** A button of the run's bar. */
export interface BarAction {
  key: string
  label: string
  effect: string
  isPrimary?: boolean
  run: () => void
}

export function actionsOnRun(info: AgentInfo, report: (refusal: unknown) => void): BarAction[] {
  const run = openRunOf(info)
  if (!run) return []
  const acts = run.acts.map((act) => ({
    key: RUN_KEYS[act],
    label: capitalised(act),
    effect: RUN_ACT_EFFECTS[act],
    run: () => steerRun(info.id, act, report),
  }))
  const limits = {
    key: 'w',
    label: 'Limits…',
    effect: 'Change how many workers run at once, and the spending limit.',
    run: () => openLimits(info.id),
  }
  const finish = {
    key: 'f',
    label: 'Finish…',
    effect: 'See the whole diff, then merge, keep or discard the branch.',
    isPrimary: run.state === 'finished',
    run: () => openFinish(info.id),
  }
  return run.state === 'finished' ? [...acts, finish] : [...acts, limits, finish]
}

export function actionsOnTask(info: AgentInfo, placed: Placed, report: (refusal: unknown) => void): OverlayAction[] {
  const { inRun, list, standing } = placed
  if (!inRun) return []
  const { id } = standing.task
  const isOffer = inRun.state === 'needs-you'
  const scope = taskScope(list.id, id)
  const diff = {
    key: 'd',
    hint: inRun.isHeld ? 'review its diff' : 'diff',
    isOffer: inRun.isHeld,
    run: () => showChanges(info.id, scope),
  }
  const acts = (Object.keys(TASK_KEYS) as TaskAct[])
    .filter((act) => inRun.acts.includes(act))
    .map((act) => ({
      key: TASK_KEYS[act],
      hint: taskActName(act, inRun),
      isOffer,
      run: () => steerTask(info.id, id, act, report),
    }))
  return info.review?.scopes[scope] ? [diff, ...acts] : acts
}

/** The task that waits for review, if this scope of Changes is its diff. */
export function heldTaskIn({ run }: AgentInfo, scope: string | undefined): string | undefined {
  return Object.entries(run?.tasks ?? {}).find(
    ([id, { isHeld, acts }]) => isHeld && acts.includes('merge') && taskScope(run?.listId ?? '', id) === scope,
  )?.[0]
}
