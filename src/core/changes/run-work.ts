// What a lead's runs have changed. That lies in commits, and not in the lead's own folder.
import { z } from 'zod'
import { stepSchema } from './step-schema'
import { EVERYTHING } from './scopes'

/** A task's commit or, with the scope of everything, all that the run has merged. */
const partSchema = z.object({
  scope: z.string(),
  from: z.string(),
  to: z.string(),
  /** It is on the run's branch. */
  isMerged: z.boolean(),
})
export type RunPart = z.infer<typeof partSchema>

export const runWorkSchema = z.object({
  id: z.string(),
  branch: z.string(),
  /** What became of the branch, once the run has ended. */
  outcome: z.enum(['merge', 'keep', 'discard']).optional(),
  /** When it was first seen, which places it among the lead's own changes. */
  at: z.number(),
  /** A part has no steps if its commits could not be read. */
  parts: z.array(partSchema.extend({ steps: z.array(stepSchema).optional() })),
})
export type RunWork = z.infer<typeof runWorkSchema>

export interface FoundPart {
  run: RunWork
  part: RunWork['parts'][number]
}

export const isDiscarded = ({ run: { outcome }, part }: FoundPart) =>
  outcome === 'discard' || (outcome !== undefined && !part.isMerged)

/** By scope, oldest first. What was discarded stays with its task, but is no part of everything. */
export function partsByScope(runs: RunWork[]): Map<string, FoundPart[]> {
  const found = new Map<string, FoundPart[]>()
  for (const run of runs) {
    for (const part of run.parts) {
      if (part.scope === EVERYTHING && run.outcome === 'discard') continue
      found.set(part.scope, [...(found.get(part.scope) ?? []), { run, part }])
    }
  }
  return found
}

/** Says where the changes are, since they are not simply in the lead's folder. */
export function whereIs({ run: { branch, outcome }, part: { scope, to, isMerged, steps } }: FoundPart): string {
  const what = scope === EVERYTHING ? `The run's work` : `This task's commit, ${to.slice(0, 7)},`
  if (!steps) return `${what} cannot be read from the repository.`
  if (!isMerged) return `${what} ${outcome ? 'was never' : 'is not'} merged into the run's branch.`
  if (outcome === 'discard') return `${what} was discarded with the branch ${branch}.`
  if (outcome === 'keep') return `${what} was kept on the branch ${branch}.`
  return outcome === 'merge' ? `${what} has been merged from ${branch}.` : `${what} is on the branch ${branch}.`
}
