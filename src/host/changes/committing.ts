// What a commit of a scope, or of each completed task, would hold.
import type { OwnedStep } from '../../core/changes/attribution'
import { choose, othersOn, refusalFor, type Choice } from '../../core/changes/choice'
import type { Step } from '../../core/changes/files'
import { commitOf } from '../../core/changes/ledger'
import { listed } from '../../core/changes/messages'
import type { Preview } from '../../core/changes/review'
import { OUTSIDE, undoIdIn } from '../../core/changes/scopes'
import { nameOf, subjectOf } from '../../core/changes/selection'
import { capitalised } from '../../core/text'
import type { CheckpointStore } from '../git/checkpoints'
import { planCommits } from '../git/commit'
import { operationUnderWay } from '../git/operation'
import type { Evidence } from './evidence'
import { digest } from './scope-reader'

export interface CommitPlan {
  preview: Preview
  head?: string
  /** As `preview.parts`. `chosen` are the recorded steps that each commit takes. */
  commits: { scope: string; subject: string; steps: Step[]; chosen: OwnedStep[] }[]
}

type Group = Choice & { scope: string }

const isUncommitted = ({ step }: OwnedStep, { ledger }: Evidence) => !commitOf(step, ledger)

function groupOf(scope: string, evidence: Evidence, added: string[] | undefined): Group {
  const steps = evidence.select(scope).steps.filter((owned) => isUncommitted(owned, evidence))
  return { scope, ...choose(steps, scope, evidence.tasks, added) }
}

/** In the order in which they were done. What several of them share goes in with the last. */
function completedGroups(evidence: Evidence, added: string[] | undefined): Group[] {
  const { tasks, scopes } = evidence
  const endOf = (scope: string) => scopes.get(scope)?.steps.at(-1)?.position ?? -1
  const completed = tasks.scopes
    .filter((scope) => endOf(scope) >= 0 && tasks.get(scope)?.task.status === 'completed')
    .toSorted((a, b) => endOf(a) - endOf(b))
  return completed.map((scope) => {
    const open = evidence.select(scope).steps.filter((owned) => isUncommitted(owned, evidence))
    const steps = open.flatMap((owned) => {
      if (completed.findLast((other) => owned.owners.includes(other)) !== scope) return []
      return { ...owned, owners: owned.owners.filter((other) => other === scope || !completed.includes(other)) }
    })
    const choice = choose(steps, scope, tasks, added)
    const sharers = new Set(open.flatMap(({ owners }) => owners.filter((other) => completed.includes(other))))
    const earlier = completed.slice(0, completed.indexOf(scope)).filter((other) => sharers.has(other))
    const shared = earlier.map(
      (other) => `What ${nameOf(other, tasks)} shares with ${nameOf(scope, tasks)} goes in with the latter.`,
    )
    return { scope, ...choice, notes: [...choice.notes, ...shared] }
  })
}

function whyNothing(scope: string | undefined, groups: Group[], evidence: Evidence): string {
  const notes = groups.flatMap(({ notes }) => notes).join(' ')
  if (scope === undefined) return `No completed task has changes that are not committed. ${notes}`.trim()
  const { steps, works, undoId } = evidence.select(scope)
  const name = nameOf(scope, evidence.tasks)
  if (notes) return `Nothing of ${name} is sure to be its own. ${notes}`
  if (steps.length > 0) return `There is nothing to commit: HEAD has ${name} already.`
  if (undoId) return `There is nothing to commit: ${name} has been undone.`
  const isUnseen = works.some(({ isCovered }) => !isCovered)
  return isUnseen ? `No checkpoint saw ${name}, so it cannot be committed.` : `${capitalised(name)} changed nothing.`
}

function conflictText({ scope, chosen }: Group, paths: string[], groups: Group[], evidence: Evidence): string {
  const { attribution, tasks } = evidence
  const goingIn = new Set(groups.flatMap((group) => group.chosen.map(({ step }) => step)))
  const isMissing = (owned: OwnedStep) => isUncommitted(owned, evidence) && !goingIn.has(owned.step)
  const first = othersOn(paths, 'earlier', chosen, attribution, tasks, isMissing)
  const name = capitalised(nameOf(scope, tasks))
  return first
    ? `${name} cannot be committed before ${first}: it builds on that in ${listed(paths)}.`
    : `${name} does not fit HEAD in ${listed(paths)}: it builds on changes that are not committed, or HEAD has changed the same lines.`
}

function subjectFor(scope: string, { tasks }: Evidence): string {
  const { task } = tasks.get(scope) ?? {}
  return task ? subjectOf(task) : scope === OUTSIDE ? 'Changes outside any task' : "The agent's changes"
}

export async function planCommit(
  store: CheckpointStore,
  evidence: Evidence,
  { scope, added }: { scope?: string; added?: string[] },
): Promise<CommitPlan> {
  if (undoIdIn(scope ?? '')) throw new Error('What has been undone cannot be committed. Bring it back first.')
  const groups = scope === undefined ? completedGroups(evidence, added) : [groupOf(scope, evidence, added)]
  const operation = await operationUnderWay(store)
  const plan = await planCommits(
    store,
    groups.map(({ chosen }) => chosen.map(({ step }) => step)),
  )
  const planned = groups.map((group, index) => ({ ...group, steps: [], obstacles: [], ...plan.groups[index] }))
  const commits = planned.flatMap(({ scope, chosen, steps }) =>
    steps.length > 0 ? { scope, chosen, steps, subject: subjectFor(scope, evidence) } : [],
  )
  const blocked = planned.find(({ obstacles }) => obstacles.length > 0)
  const refusal = operation
    ? `Nothing can be committed during ${operation}. Finish it or abort it first.`
    : blocked
      ? refusalFor(blocked.obstacles, (paths) => conflictText(blocked, paths, groups, evidence))
      : commits.length === 0
        ? whyNothing(scope, groups, evidence)
        : undefined
  const parts = []
  for (const { scope, subject, steps } of commits)
    parts.push({ scope, subject, files: await store.objects.describe(steps) })
  const optional = [...new Map(groups.flatMap(({ optional }) => optional).map((file) => [file.path, file])).values()]
  const id = digest([plan.head, commits.map(({ scope, steps }) => [scope, steps])])
  return {
    head: plan.head,
    commits,
    preview: { id, parts, optional, refusal, notes: groups.flatMap(({ notes }) => notes) },
  }
}
