// Markdown is slow to parse, so what was parsed is kept, and a frame parses only so much.
import { useEffect, useState, type ReactElement } from 'react'

const MAX_KEPT = 400
const MS_IN_FRAME = 10
/** Less than this is parsed at once, so that no ordinary message is drawn late. */
const QUICK_LENGTH = 600

/** By source, the one that was used longest ago first. */
const kept = new Map<string, ReactElement>()
let spentMs = 0

function timed(work: () => ReactElement): ReactElement {
  if (spentMs === 0) requestAnimationFrame(() => (spentMs = 0))
  const start = performance.now()
  const result = work()
  spentMs += Math.max(0.01, performance.now() - start)
  return result
}

function parsedNow(source: string, parse: (source: string) => ReactElement, isGrowing: boolean) {
  const mustWait = spentMs > MS_IN_FRAME && source.length > QUICK_LENGTH && !isGrowing
  const parsed = kept.get(source) ?? (mustWait ? undefined : timed(() => parse(source)))
  kept.delete(source)
  if (parsed && !isGrowing) kept.set(source, parsed)
  const [oldest = ''] = kept.keys()
  if (kept.size > MAX_KEPT) kept.delete(oldest)
  return parsed
}

/** Undefined while it waits for a later frame. A text that `isGrowing` never waits, and is not kept. */
export function useParsed(source: string, parse: (source: string) => ReactElement, isGrowing: boolean) {
  const [tries, setTries] = useState(0)
  const parsed = parsedNow(source, parse, isGrowing)
  useEffect(() => {
    if (parsed) return
    const frame = requestAnimationFrame(() => setTries(tries + 1))
    return () => cancelAnimationFrame(frame)
  }, [parsed, tries])
  return parsed
}
