import type { Progress } from './progress'

/** How far an agent says it has got, in a file that counts its work but does not list it. */
export interface Phase extends Progress {
  /** Such as "Phase 1: Infrastructure". */
  name: string
  /** The piece of work in hand. */
  chunk: string
  status: string
}

export function phaseLine({ name, chunk, status }: Phase): string {
  return [name, chunk, status !== 'in_progress' && status.replaceAll('_', ' ')].filter(Boolean).join(' · ')
}
