/** Why a machine was not reached, in words for the user. */
export class SshError extends Error {
  override name = 'SshError'
  /** Whether trying again, with nothing changed by the user, may help. */
  readonly isPassing: boolean

  constructor(message: string, { isPassing = false } = {}) {
    super(message)
    this.isPassing = isPassing
  }
}
