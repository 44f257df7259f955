// What planning a commit and planning an undo have in common. Nothing here changes anything.
import { createHash } from 'node:crypto'
import { isSameVersion, type Step, type Version } from '../../core/changes/files'
import type { CheckpointStore } from './checkpoints'
import { foldersOf, rowsOf, stepsOf } from './listings'
import { CONFLICT } from './merging'
import { gitOn } from './repository'
import type { Git } from './run-git'

export interface Obstacle {
  path: string
  /** `in-the-way`: a file or folder that is no part of the plan would be overwritten. */
  why: 'conflict' | 'staged' | 'too-large' | 'submodule' | 'in-the-way'
}

export interface Plan {
  steps: Step[]
  /** A path with an obstacle has no step. */
  obstacles: Obstacle[]
}

export type Files = Map<string, Version>

export async function filesOf(git: Git, tree: string | undefined): Promise<Files> {
  const rows = tree ? rowsOf(await git(['ls-tree', '-r', '-z', '--full-tree', tree])) : []
  return new Map(rows.map(({ path, words: [mode, , oid] }) => [path, { mode: mode!, oid: oid! }]))
}

export function applyTo(files: Files, steps: Step[]): Files {
  for (const { path, after } of steps) {
    if (after) files.set(path, after)
    else files.delete(path)
  }
  return files
}

/** What the user has staged, by path: the index's version, wherever it is not `head`'s. */
export async function stagedFiles({ repository, vault }: CheckpointStore, head: string | undefined) {
  const base = head ?? createHash(repository.hash).update('tree 0\0').digest('hex')
  const options = ['--cached', '-z', '--raw', '--no-renames', '--ita-invisible-in-index', '--ignore-submodules=none']
  const steps = stepsOf(await gitOn(repository, vault.env())(['diff-index', ...options, base, '--']))
  return new Map(steps.map(({ path, after }) => [path, after]))
}

/** Tells whether a file at a path would need one of these files to be a folder, or be a folder of one. */
export function clashesWith(paths: Iterable<string>): (path: string) => boolean {
  const files = new Set(paths)
  const folders = new Set([...files].flatMap(foldersOf))
  return (path) => folders.has(path) || foldersOf(path).some((folder) => files.has(folder))
}

/** Steps that follow one another exactly become one, so that a state in between cannot cause a conflict. */
function withoutStops(steps: Step[]): Step[] {
  const runs: Step[] = []
  for (const step of steps) {
    const last = runs.at(-1)
    if (last && isSameVersion(last.after, step.before)) last.after = step.after
    else runs.push({ ...step })
  }
  return runs
}

/** Makes one path's steps on top of another version of it. */
export async function replay({ objects }: CheckpointStore, steps: Step[], onto: Version | undefined) {
  let result = onto
  for (const { before, after } of withoutStops(steps)) {
    const merged = await objects.merger.merge(before, result, after)
    if (merged === CONFLICT) return CONFLICT
    result = merged
  }
  return result
}

export const isUnkept = (version: Version | undefined) => version?.unkeptBytes !== undefined

/** Takes out the steps that `whyNot` finds an obstacle to. */
export function withObstacles(plan: Plan, whyNot: (step: Step) => Obstacle['why'] | false | undefined): Plan {
  const checked: Plan = { steps: [], obstacles: [...plan.obstacles] }
  for (const step of plan.steps) {
    const why = whyNot(step)
    if (why) checked.obstacles.push({ path: step.path, why })
    else checked.steps.push(step)
  }
  return checked
}

export function planFrom(outcomes: (Step | Obstacle)[]): Plan {
  const steps = outcomes.filter((outcome): outcome is Step => !('why' in outcome))
  return {
    steps: steps.filter(({ before, after }) => !isSameVersion(before, after)),
    obstacles: outcomes.filter((outcome) => 'why' in outcome),
  }
}
