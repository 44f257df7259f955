export interface Finding {
  /** `missing` keeps something from working. `note` is worth knowing, and does not. */
  status: 'ok' | 'note' | 'missing'
  found: string
  nextStep?: string
}

/** By name. A check that does not apply on this machine finds nothing. */
export type Checks = Record<string, () => Finding | undefined | Promise<Finding | undefined>>

export const ok = (found: string): Finding => ({ status: 'ok', found })
export const note = (found: string, nextStep?: string): Finding => ({ status: 'note', found, nextStep })
export const missing = (found: string, nextStep: string): Finding => ({ status: 'missing', found, nextStep })
