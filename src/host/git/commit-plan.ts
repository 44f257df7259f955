// Works out what each of several commits would hold.
import { isSameVersion, type Step, type Version } from '../../core/changes/files'
import { groupBy } from '../../core/group-by'
import { mapInBatches } from '../system/files'
import type { CheckpointStore } from './checkpoints'
import { byPath } from './listings'
import { CONFLICT } from './merging'
import { stepsByPath } from './objects'
import { headOf } from './operation'
import { applyTo, clashesWith, filesOf, isUnkept, planFrom, replay, stagedFiles, withObstacles } from './planning'
import type { Files, Obstacle, Plan } from './planning'
import { gitOn } from './repository'

/** Tells whether committing a step would lose something staged. A version that any of `all` commits is not lost. */
export function stagedAgainst(staged: Map<string, Version | undefined>, all: Step[]): (step: Step) => boolean {
  const byItsPath = groupBy(all, ({ path }) => path)
  const others = [...staged].filter(
    ([path, version]) => !byItsPath.get(path)?.some(({ after }) => isSameVersion(after, version)),
  )
  const paths = new Set(others.map(([path]) => path))
  const clashes = clashesWith(others.flatMap(([path, version]) => (version ? path : [])))
  return ({ path, after }) => paths.has(path) || (after !== undefined && clashes(path))
}

/** If `HEAD` has a file just as some step left it, the steps up to that one have been committed. */
function alreadyIn(files: Files, steps: Step[]): Set<Step> {
  return new Set(
    stepsByPath(steps).flatMap((ofPath) => {
      const { path, before } = ofPath[0]!
      if (isSameVersion(before, files.get(path))) return []
      return ofPath.slice(0, ofPath.findIndex(({ after }) => isSameVersion(after, files.get(path))) + 1)
    }),
  )
}

/** Also moves `files` on to the result. */
async function planGroup(store: CheckpointStore, files: Files, steps: Step[]): Promise<Plan> {
  const outcomes = await mapInBatches(stepsByPath(steps), async (ofPath): Promise<Step | Obstacle> => {
    const { path } = ofPath[0]!
    const before = files.get(path)
    const after = await replay(store, ofPath, before)
    if (after !== CONFLICT) return { path, before, after }
    return {
      path,
      why: ofPath.some((step) => isUnkept(step.before) || isUnkept(step.after)) ? 'too-large' : 'conflict',
    }
  })
  const merged = withObstacles(planFrom(outcomes.sort(byPath)), ({ after }) => isUnkept(after) && 'too-large')
  const clashes = clashesWith(applyTo(new Map(files), merged.steps).keys())
  const plan = withObstacles(merged, ({ path, after }) => after && clashes(path) && 'conflict')
  applyTo(files, plan.steps)
  return plan
}

/** Each group's steps go on top of `HEAD` and the groups before it. A group that is in `HEAD` already gets none. */
export async function planCommits(
  store: CheckpointStore,
  groups: Step[][],
): Promise<{ head?: string; groups: Plan[] }> {
  const head = await headOf(store)
  const git = gitOn(store.repository, store.vault.env())
  const [files, staged] = await Promise.all([filesOf(git, head), stagedFiles(store, head)])
  const committed = alreadyIn(files, groups.flat())
  const plans: Plan[] = []
  for (const group of groups) {
    const left = group.filter((step) => !committed.has(step))
    plans.push(await planGroup(store, files, left))
  }
  const all = plans.flatMap(({ steps }) => steps)
  const isStaged = stagedAgainst(staged, all)
  return { head, groups: plans.map((plan) => withObstacles(plan, (step) => isStaged(step) && 'staged')) }
}
