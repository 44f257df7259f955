// Matches an agent's steps with the commits that it, or the user, made without us.
import type { OwnedStep } from '../../core/changes/attribution'
import { commitOf } from '../../core/changes/ledger'
import { groupBy } from '../../core/group-by'
import type { CheckpointStore } from '../git/checkpoints'
import { isInHead, planCommits } from '../git/commit'
import { readWithGit } from '../git/run-git'
import type { Environment } from '../system/environment'
import type { Evidence } from './evidence'

async function pathsChanged(
  root: string,
  from: string | undefined,
  to: string,
  env: Environment,
): Promise<Set<string>> {
  const between = from && (await readWithGit(root, ['diff-tree', '-r', '-z', '--name-only', from, to], env))
  const names = between ?? (await readWithGit(root, ['ls-tree', '-r', '-z', '--name-only', to], env))
  return new Set(names?.split('\0'))
}

/** HEAD has moved to `head`. Notes which steps it now holds, and which commits it has left behind. */
export async function findCommits(
  store: CheckpointStore,
  evidence: Evidence,
  head: string | undefined,
  env: Environment,
) {
  const { ledger, root, attribution } = evidence
  const absent = []
  for (const id of new Set(attribution.steps.flatMap(({ step }) => step.commit?.id ?? [])))
    if (!(await isInHead(store, id))) absent.push(id)
  ledger.absentCommits = absent

  const open = attribution.steps.filter(({ step }) => !step.undoId && !commitOf(step, ledger))
  if (head && open.length > 0) {
    const moved = await pathsChanged(root, ledger.head, head, env)
    const candidates = open.filter(({ step }) => moved.has(step.path))
    const found = new Set<string>()
    // The last first: work that later work wrote over no longer fits HEAD, and yet went in with it.
    for (const group of byOwners(candidates).toReversed()) {
      const [planned] = (await planCommits(store, [group.map(({ step }) => step)])).groups
      const missing = new Set(planned?.steps.map(({ path }) => path))
      const unfit = new Set(planned?.obstacles.flatMap(({ path, why }) => (why === 'staged' ? [] : path)))
      for (const { step } of group) {
        if (unfit.has(step.path) ? !found.has(step.path) : missing.has(step.path)) continue
        step.commit = { id: head, isOurs: false }
        found.add(step.path)
      }
    }
  }
  ledger.head = head
}

const byOwners = (steps: OwnedStep[]) => [...groupBy(steps, ({ owners }) => owners.join('\n')).values()]
