// While a person types, the agents' changes are drawn just after a key, so that the next seldom waits behind them.

/** With no key for this long, what waits is drawn without one. */
const PAUSE_MS = 200
/** Typing has ended after this long with no key. It is also the longest rest. */
const TYPING_MS = 1_000
/** Drawing takes at most this share of the time while a person types, so a flood is drawn less often than a trickle. */
const DRAWING_SHARE = 0.04

let waiting: (() => void)[] = []
let timer: ReturnType<typeof setTimeout> | undefined
let keyAt = -Infinity
let restsUntil = -Infinity

const afterPaint = (work: () => void) => requestAnimationFrame(() => setTimeout(work))

function catchUp(): void {
  const due = waiting
  waiting = []
  for (const work of due) work()
}

function catchUpAndRest(): void {
  if (waiting.length === 0) return
  const startedAt = performance.now()
  catchUp()
  // React draws in a microtask, which is queued ahead of this one.
  queueMicrotask(() => (restsUntil = startedAt + Math.min((performance.now() - startedAt) / DRAWING_SHARE, TYPING_MS)))
}

function catchUpWhenDue(): void {
  clearTimeout(timer)
  const now = performance.now()
  const dueAt = Math.max(keyAt + PAUSE_MS, restsUntil)
  if (now >= keyAt + TYPING_MS) catchUp()
  else if (now >= dueAt) catchUpAndRest()
  else timer = setTimeout(catchUpWhenDue, dueAt - now)
}

export function betweenKeys(work: () => void): void {
  waiting.push(work)
  catchUpWhenDue()
}

/** Does at once all that waits. */
export function endTyping(): void {
  keyAt = restsUntil = -Infinity
  catchUpWhenDue()
}

export function noteTyping(): void {
  keyAt = performance.now()
  afterPaint(() => performance.now() >= restsUntil && catchUpAndRest())
}
