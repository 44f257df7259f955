import type { Problem } from '../../core/log/problems'

export class LaunchError extends Error {
  constructor(readonly problem: Problem) {
    super(`${problem.cause} ${problem.nextStep}`)
  }
}

/** The user chose not to start the agent. That is no failure. */
export class LaunchCancelled extends Error {}
