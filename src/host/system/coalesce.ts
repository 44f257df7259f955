/** Runs `work` one call at a time. Calls made during a run share one more run, which sees all that they saw. */
export function coalesce(work: () => Promise<void>): () => Promise<void> {
  let running: Promise<void> = Promise.resolve()
  let waiting: Promise<void> | undefined
  const start = () => {
    waiting = undefined
    return (running = work())
  }
  return () => (waiting ??= running.then(start, start))
}
