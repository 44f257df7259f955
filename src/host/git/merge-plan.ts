// Works out what merging a branch would do to the user's commit, index and files. Nothing here changes anything.
import { isSameVersion, type Step, type Version } from '../../core/changes/files'
import { mapInBatches } from '../system/files'
import type { Checkpoint, CheckpointStore } from './checkpoints'
import { SUBMODULE } from './listings'
import { CONFLICT } from './merging'
import { applyTo, clashesWith, filesOf, stagedFiles, type Files } from './planning'
import { isInTheWay } from './replacing'

export interface MergeSides {
  head: string
  /** The last commit that both sides have. */
  mergeBase: string
  /** A commit, or a checkpoint's tree. */
  theirs: string
  /** Set if their side began with a commit of what the user had not committed. */
  snapshot?: { commit: string; parent: string }
  /** The user's files. */
  now: Checkpoint
}

export interface MergeObstacle {
  path: string
  /** `uncommitted`: the merge would write over something of the user's that no commit holds. */
  why: 'conflict' | 'uncommitted' | 'staged' | 'submodule'
}

/** The steps of each part lead from its present state to the result. */
export interface MergePlan {
  commit: Step[]
  index: Step[]
  files: Step[]
  obstacles: MergeObstacle[]
}

type Side = Version | undefined
type Trees = Record<'base' | 'head' | 'theirs' | 'beforeSnapshot' | 'snapshot' | 'now', Files>
type PathPlan = Record<'commit' | 'index' | 'files', Step>

const isChange = ({ before, after }: Step) => !isSameVersion(before, after)
const isSubmodule = (version: Side) => version?.mode === SUBMODULE

/** `own` is what the user's file holds if the work that the snapshot took is still uncommitted, and is all there is. */
async function mergeFile({ objects: { merger } }: CheckpointStore, trees: Trees, path: string) {
  const at = (tree: keyof Trees) => trees[tree].get(path)
  if (isSameVersion(at('beforeSnapshot'), at('snapshot')))
    return { own: at('head'), result: await merger.merge(at('base'), at('head'), at('theirs')) }
  const withWork = await merger.merge(at('base'), at('head'), at('snapshot'))
  // The snapshot is only a copy of the user's work, so a later version that they have committed takes its place.
  const own = withWork === CONFLICT ? at('head') : withWork
  return { own, result: await merger.merge(at('snapshot'), own, at('theirs')) }
}

async function planPath(
  store: CheckpointStore,
  trees: Trees,
  staged: Map<string, Side>,
  path: string,
): Promise<PathPlan | MergeObstacle | undefined> {
  const { own, result } = await mergeFile(store, trees, path)
  if (result === CONFLICT) return { path, why: 'conflict' }
  const [head, now] = [trees.head.get(path), trees.now.get(path)]
  if (isSameVersion(head, result) && isSameVersion(head, own)) return undefined

  const inIndex = staged.has(path) ? staged.get(path) : head
  if (![head, own, result].some((known) => isSameVersion(known, inIndex))) return { path, why: 'staged' }
  const commit = { path, before: head, after: result }
  const index = { path, before: inIndex, after: result }
  // As with git's own merge, a submodule's files stay as they are.
  if (isSubmodule(head) || isSubmodule(result)) {
    const isReplaced = [head, result].some((side) => side && !isSubmodule(side))
    return isReplaced ? { path, why: 'submodule' } : { commit, index, files: { path } }
  }

  const isClean = isSameVersion(now, head) || isSameVersion(now, result)
  // Only a file whose uncommitted work the branch began from may have more of it. That stays uncommitted.
  const after = isClean
    ? result
    : isSameVersion(own, head)
      ? CONFLICT
      : await store.objects.merger.merge(own, now, result)
  return after === CONFLICT ? { path, why: 'uncommitted' } : { commit, index, files: { path, before: now, after } }
}

export async function planMerge(store: CheckpointStore, sides: MergeSides): Promise<MergePlan> {
  const read = (tree: string | undefined) => filesOf(store.vault.git, tree)
  const [base, head, theirs, beforeSnapshot, snapshot, now] = await Promise.all([
    read(sides.mergeBase),
    read(sides.head),
    read(sides.theirs),
    read(sides.snapshot?.parent),
    read(sides.snapshot?.commit),
    read(sides.now.tree),
  ])
  const trees = { base, head, theirs, beforeSnapshot, snapshot, now }
  const staged = await stagedFiles(store, sides.head)
  const differing = (a: Files, b: Files) =>
    [...a.keys(), ...b.keys()].filter((path) => !isSameVersion(a.get(path), b.get(path)))
  const paths = new Set([...differing(base, theirs), ...differing(beforeSnapshot, snapshot)])
  const outcomes = await mapInBatches([...paths].sort(), (path) => planPath(store, trees, staged, path))

  const plans = outcomes.filter((outcome) => outcome !== undefined && 'commit' in outcome)
  const stepsIn = (part: keyof PathPlan) => plans.map((plan) => plan[part]).filter(isChange)
  const [commit, index, files] = [stepsIn('commit'), stepsIn('index'), stepsIn('files')]
  const where = (why: MergeObstacle['why'], steps: Step[], isBlocked: (step: Step) => boolean) =>
    steps.filter((step) => step.after && isBlocked(step)).map(({ path }) => ({ path, why }))
  const clashes = clashesWith(applyTo(new Map(head), commit).keys())
  const clashesWithStaged = clashesWith(
    [...staged].flatMap(([path, version]) => (version && !paths.has(path) ? path : [])),
  )
  const obstacles = [
    ...outcomes.filter((outcome) => outcome !== undefined && 'why' in outcome),
    ...where('conflict', commit, ({ path }) => clashes(path)),
    ...where('staged', index, ({ path }) => clashesWithStaged(path)),
    ...where('uncommitted', files, isInTheWay(store.repository.root, files)),
  ]
  return { commit, index, files, obstacles }
}
