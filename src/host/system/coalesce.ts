/** Runs `work` one call at a time. Calls made during a run share one more run, which sees all that they saw. */
export function coalesce(work: () => Promise<void>): () => Promise<void> {
  let last: Promise<void> = Promise.resolve()
  let isWaiting = false
  const start = () => {
    isWaiting = false
    return work()
  }
  return () => {
    if (!isWaiting) last = last.then(start, start)
    isWaiting = true
    return last
  }
}
