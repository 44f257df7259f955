import { useEffect, useLayoutEffect, useState } from 'react'
import { labelOf } from '../../core/agent/info'
import type { HostState } from '../../core/protocol/state'
import { isolated } from '../../core/invisibles'
import { useSetting } from '../state/settings'
import { agentsInNeed, useHostState } from '../state/host-state'
import { showBadge } from './badge'

/** Counts sessions, not tabs, since a teammate's tab and its lead's tell of the same request. */
function countInNeed(state: HostState, otherIds: string[] = []): number {
  const others = otherIds.flatMap((id) => state.agents[id]?.info ?? [])
  return new Set([...agentsInNeed(state), ...others].map((info) => info.facts.sessionId ?? info.id)).size
}

/** Keeps what lies around the page up to date: the window's title, the icon's count, and the size of the text. */
export function useShell(): void {
  const waiting = useHostState(countInNeed)
  const [unannounced, setUnannounced] = useState<string[]>([])
  useEffect(() => window.taskdeck.onUnannounced(setUnannounced), [])
  const onIcon = useHostState((state) => countInNeed(state, unannounced))
  const name = useHostState(({ agents, selectedId }) => {
    const agent = agents[selectedId ?? '']
    return agent && labelOf(agent.info)
  })
  const fontSize = useSetting('fontSize')
  useEffect(() => {
    document.title = `${waiting > 0 ? `(${waiting}) ` : ''}${name ? `${isolated(name)} – ` : ''}Taskdeck`
  }, [waiting, name])
  useEffect(() => void showBadge(onIcon), [onIcon])
  useLayoutEffect(() => document.documentElement.style.setProperty('--text-size', `${fontSize}px`), [fontSize])
}
