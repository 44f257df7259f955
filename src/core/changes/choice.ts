// Which of a scope's steps go into a commit, an undo or a patch, and why that may be refused.
import { groupBy } from '../group-by'
import type { Attribution, OwnedStep } from './attribution'
import { listed } from './messages'
import type { Preview } from './review'
import { OUTSIDE } from './scopes'
import { doubtAbout, nameOf, type Tasks } from './selection'

export interface Obstacle {
  path: string
  why: 'conflict' | 'staged' | 'too-large' | 'submodule' | 'in-the-way'
}

export interface Choice {
  chosen: OwnedStep[]
  optional: Preview['optional']
  /** Says what is left out, if anything is. */
  notes: string[]
}

export function choose(steps: OwnedStep[], scope: string, tasks: Tasks, added: string[] = []): Choice {
  const doubts = new Map(steps.map((owned) => [owned, doubtAbout(owned, scope, tasks)]))
  const inDoubt = new Map(
    steps.flatMap((owned) => (doubts.get(owned) ? [[owned.step.path, doubts.get(owned) ?? '']] : [])),
  )
  const optional = [...inDoubt].map(([path, doubt]) => ({ path, doubt }))
  const wanted = new Set(added)
  const left = groupBy(
    optional.filter(({ path }) => !wanted.has(path)),
    ({ doubt }) => doubt,
  )
  return {
    chosen: steps.filter((owned) => !doubts.get(owned) || wanted.has(owned.step.path)),
    optional,
    notes: [...left].map(([doubt, files]) => `Left out: ${listed(files.map(({ path }) => path))}. ${doubt}`),
  }
}

const CAUSES: Record<Exclude<Obstacle['why'], 'conflict'>, (paths: string) => string> = {
  staged: (paths) => `You have staged another version of ${paths}. Commit or unstage that first.`,
  'too-large': (paths) => `Too large to have been kept: ${paths}.`,
  submodule: (paths) => `A submodule cannot be changed from here: ${paths}.`,
  'in-the-way': (paths) => `Something that no checkpoint holds is in the way of ${paths}.`,
}

export function refusalFor(obstacles: Obstacle[], conflictIn: (paths: string[]) => string): string | undefined {
  const causes = [...groupBy(obstacles, ({ why }) => why)].map(([why, some]) => {
    const paths = [...new Set(some.map(({ path }) => path))]
    return why === 'conflict' ? conflictIn(paths) : CAUSES[why](listed(paths))
  })
  return causes.join(' ') || undefined
}

/** Who else changed these paths, on that side of the chosen steps, in words. Empty if no task of the agent did. */
export function othersOn(
  paths: string[],
  side: 'earlier' | 'later',
  chosen: OwnedStep[],
  { steps }: Attribution,
  tasks: Tasks,
  counts: (owned: OwnedStep) => boolean = () => true,
): string {
  const own = new Set(chosen.map(({ step }) => step))
  const owners = paths.flatMap((path) => {
    const onPath = steps.filter(({ step }) => step.path === path)
    const isOwn = ({ step }: OwnedStep) => own.has(step)
    const beyond =
      side === 'later' ? onPath.slice(onPath.findIndex(isOwn) + 1) : onPath.slice(0, onPath.findLastIndex(isOwn))
    const others = beyond.filter((owned) => !isOwn(owned) && !owned.step.undoId && counts(owned))
    return others.flatMap(({ owners }) => (owners.length > 0 ? owners : OUTSIDE))
  })
  return [...new Set(owners)].map((scope) => nameOf(scope, tasks)).join(' and ')
}
