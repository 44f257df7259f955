import { useEffect, useState } from 'react'
import type { Said } from '../../core/log/said'
import { THIS_MACHINE } from '../../core/protocol/links'
import { ask } from '../state/host'
import { agentsOf, useHostState } from '../state/host-state'

/** Shorter words are in nearly every conversation. */
const MIN_LENGTH = 3

/** Where the words were said in open tabs. Each machine answers for its own, and none waits for another. */
export function useSaid(query: string): Said[] {
  const text = query.trim()
  const [found, setFound] = useState({ text, said: [] as Said[] })
  useEffect(() => {
    if (text.length < MIN_LENGTH) return
    let isWanted = true
    const add = (more: Said[]) =>
      isWanted && setFound((known) => ({ text, said: [...(known.text === text ? known.said : []), ...more] }))
    const reached = agentsOf(useHostState.getState()).filter(({ info }) => info.lastHeardAt === undefined)
    for (const machine of new Set(reached.map(({ info }) => info.machine ?? THIS_MACHINE)))
      ask({ type: 'find-said', machine, text }).then(add, () => {})
    return () => {
      isWanted = false
      setFound({ text, said: [] })
    }
  }, [text])
  return found.text === text ? found.said : []
}
