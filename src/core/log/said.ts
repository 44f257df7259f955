// Finds, for the switcher, where some words were said.
import { oneLine } from '../text'
import type { Entry } from './entries'
import { patternFor } from './find'

const [BEFORE, AFTER] = [30, 130]

export interface Said {
  agentId: string
  entryId: number
  isByUser: boolean
  excerpt: string
}

/** Returns a function that gives the text around the first word, if the entry is a prompt or a reply that holds them all. */
export function excerptFinder(wanted: string): (entry: Entry) => string | undefined {
  const patterns = wanted.split(/\s+/).filter(Boolean).map(patternFor)
  return (entry) => {
    const isLive = entry.parentCallId === undefined && entry.abandonedWith === undefined
    if (!isLive || (entry.kind !== 'prompt' && entry.kind !== 'text')) return undefined
    const [at = -1, ...others] = patterns.map((pattern) => entry.text.search(pattern))
    if (at === -1 || others.includes(-1)) return undefined
    const before = entry.text.slice(Math.max(0, at - BEFORE), at)
    return oneLine((at > BEFORE ? before.replace(/^\S*\s?/, '…') : before) + entry.text.slice(at, at + AFTER))
  }
}
