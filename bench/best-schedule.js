/**
 * The least time in which `workers` can do the tasks, each `{ id, seconds, blockedBy }`. It tries every order that
 * the blockers allow, with each task going to the first worker that is free. No schedule beats the best of those.
 */
export function bestSchedule(tasks, workers) {
  const ends = new Map()
  let best = Infinity
  function extend(freeAt) {
    const [first, ...others] = freeAt.toSorted((a, b) => a - b)
    const last = Math.max(...freeAt)
    if (last >= best) return
    if (ends.size === tasks.length) best = last
    for (const { id, seconds, blockedBy } of tasks) {
      if (ends.has(id) || !blockedBy.every((blocker) => ends.has(blocker))) continue
      ends.set(id, Math.max(first, ...blockedBy.map((blocker) => ends.get(blocker))) + seconds)
      extend([ends.get(id), ...others])
      ends.delete(id)
    }
  }
  extend(Array(workers).fill(0))
  return best
}
