import { errorCode } from './file-errors'

/** A lock goes stale after ten seconds. Waiting a little longer outlasts a holder that was killed. */
const RETRIES = { retries: 250, minTimeout: 5, maxTimeout: 50 }

/** Holds the folder `PATH.lock` during `work`. Claude Code uses the same library, so the two shut each other out. */
export async function withLock<Result>(path: string, work: () => Promise<Result>): Promise<Result> {
  // Loaded late: few runs need it, and it patches `fs` and listens for signals as it loads.
  const { lock } = await import('proper-lockfile').then((library) => library.default)
  // By default, a lock that is taken from us ends the whole process.
  const release = await lock(path, { realpath: false, retries: RETRIES, onCompromised: () => {} }).catch(
    (error: unknown) => {
      throw errorCode(error) === 'ELOCKED' ? new Error('another program keeps it locked') : error
    },
  )
  try {
    return await work()
  } finally {
    await release().catch(() => {})
  }
}
