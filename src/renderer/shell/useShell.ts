import { useEffect, useLayoutEffect } from 'react'
import type { WorkspaceState } from '../../core/protocol/requests'
import { isolated } from '../../core/invisibles'
import { useSetting } from '../state/settings'
import { agentsOf, useWorkspace } from '../state/workspace'
import { showBadge } from './badge'

/** A teammate's tab and its lead's tell of the same request. */
function countInNeed(state: WorkspaceState): number {
  const waiting = agentsOf(state).filter(({ info }) => info.status === 'needs-you')
  return new Set(waiting.map(({ info }) => info.sessionId ?? info.id)).size
}

/** Keeps what lies around the page up to date: the window's title, the icon's count, and the size of the text. */
export function useShell(): void {
  const waiting = useWorkspace(countInNeed)
  const name = useWorkspace(({ agents, selectedId }) => agents[selectedId ?? '']?.info.name)
  const fontSize = useSetting('fontSize')
  useEffect(() => {
    document.title = `${waiting > 0 ? `(${waiting}) ` : ''}${name ? `${isolated(name)} – ` : ''}Taskdeck`
  }, [waiting, name])
  useEffect(() => void showBadge(waiting), [waiting])
  useLayoutEffect(() => document.documentElement.style.setProperty('--text-size', `${fontSize}px`), [fontSize])
}
