import type { Problem } from '../core/conversation/problems'

export class LaunchError extends Error {
  constructor(readonly problem: Problem) {
    super(`${problem.cause} ${problem.nextStep}`)
  }
}
