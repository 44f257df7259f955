import { fraction, type Progress } from './progress'

/** How far an agent says it has got, in a file that counts its work but does not list it. */
export interface Phase extends Progress {
  /** Such as "Phase 1: Infrastructure". */
  name: string
  /** The piece of work in hand. */
  chunk: string
  status: string
  /** The file gives no total. `total` is then 0, and is never to be shown. */
  isTotalUnknown?: boolean
  /** What is wrong with the file, though it could be read. */
  warnings?: string[]
}

export function phaseLine({ name, chunk, status }: Phase): string {
  return [name, chunk, status !== 'in_progress' && status.replaceAll('_', ' ')].filter(Boolean).join(' · ')
}

/** `2/5`, or `2 complete, total unknown`. */
export const phaseCount = (phase: Phase) =>
  phase.isTotalUnknown ? `${phase.completed} complete, total unknown` : fraction(phase)

/** `2/5 complete`, or `2 complete, total unknown`. */
export const phaseCompletion = (phase: Phase) => `${phaseCount(phase)}${phase.isTotalUnknown ? '' : ' complete'}`
