// While a person types, the agents' changes are drawn just after each key, so that the next never waits behind them.

/** Typing has ended after this long with no key. It is also the longest that a change waits. */
const PAUSE_MS = 200

let waiting: (() => void)[] = []
let pause: ReturnType<typeof setTimeout> | undefined

function catchUp(): void {
  const due = waiting
  waiting = []
  for (const work of due) work()
}

export function betweenKeys(work: () => void): void {
  waiting.push(work)
  if (pause === undefined) catchUp()
}

/** Does at once all that waits. */
export function endTyping(): void {
  clearTimeout(pause)
  pause = undefined
  catchUp()
}

export function noteTyping(): void {
  clearTimeout(pause)
  pause = setTimeout(endTyping, PAUSE_MS)
  requestAnimationFrame(() => setTimeout(catchUp))
}
