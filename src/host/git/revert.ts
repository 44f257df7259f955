// Takes changes back out of the user's files, keeping whatever was done since.
import { isSameVersion, reversed, type Step, type Version } from '../../core/changes/files'
import { mapInBatches } from '../system/files'
import { asKept, type Checkpoint, type CheckpointStore } from './checkpoints'
import { withoutRuleEffects } from './ignore-rules'
import { byPath, hasContent, SUBMODULE } from './listings'
import { CONFLICT } from './merging'
import { stepsByPath } from './objects'
import { headOf } from './operation'
import { filesOf, isUnkept, planFrom, replay, stagedFiles, withObstacles, type Obstacle, type Plan } from './planning'
import { isInTheWay, replaceFiles } from './replacing'

export type { Obstacle }

function whyUnwritable(versions: (Version | undefined)[]): Obstacle['why'] | undefined {
  if (versions.some((version) => version?.mode === SUBMODULE)) return 'submodule'
  return versions.some(isUnkept) ? 'too-large' : undefined
}

/** Reverses `steps`, which are in time order, on top of `now`. The plan's steps lead from `now` to the result. */
export async function planRevert(store: CheckpointStore, now: Checkpoint, steps: Step[]): Promise<Plan> {
  const { vault } = store
  const [files, staged] = await Promise.all([
    filesOf(vault.alone, now.tree),
    headOf(store).then((head) => stagedFiles(store, head)),
  ])
  const versions = steps.flatMap(({ path, before }) => [files.get(path), before]).filter(hasContent)
  const sizes = await vault.sizesOf(versions.map(({ oid }) => oid))

  const outcomes = await mapInBatches(stepsByPath(steps), async (ofPath): Promise<Step | Obstacle> => {
    const { path } = ofPath[0]!
    const before = asKept(files.get(path), now, sizes)
    const after = await replay(store, ofPath.map(reversed).reverse(), before)
    if (after !== CONFLICT) return { path, before, after }
    return { path, why: whyUnwritable([before, ...ofPath.flatMap((step) => [step.before, step.after])]) ?? 'conflict' }
  })
  const plan = planFrom(outcomes.sort(byPath))
  plan.steps = await withoutRuleEffects(vault, files, plan.steps)

  const isBlocked = isInTheWay(store.repository.root, plan.steps)
  return withObstacles(plan, (step) => {
    const isStaged = staged.has(step.path) && !isSameVersion(staged.get(step.path), step.after)
    return whyUnwritable([step.before, step.after]) ?? (isStaged ? 'staged' : isBlocked(step) && 'in-the-way')
  })
}

/** Carries out a plan's steps, all or none. The user's index stays as it is. */
export async function applyRevert(store: CheckpointStore, now: Checkpoint, steps: Step[]): Promise<void> {
  const unwritable = steps.find(({ before, after }) => whyUnwritable([before, after]))
  if (unwritable) throw new Error(`${unwritable.path} cannot be put back, because its content was not kept.`)
  if (steps.length > 0) await replaceFiles(store.vault, now.tree, steps)
}
