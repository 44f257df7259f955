import { Activity, useEffect, useState } from 'react'
import { createPortal } from 'react-dom'
import type { AgentProps } from '../agent/agent-props'
import { NEW_OVERLAY } from '../state/ui'
import { TaskOverlay } from './TaskOverlay'

const REHEARSAL_MS = 500

const backstage = document.createElement('div')
let isRehearsed = false

/**
 * Code that has never run takes twice as long, so the overlay is drawn once before its first opening.
 * A hidden activity is drawn when nothing else waits and runs no effect, and its elements never enter the page.
 */
export function OverlayRehearsal(props: AgentProps) {
  const [isOver, setOver] = useState(isRehearsed)
  useEffect(() => {
    const timer = setTimeout(() => setOver((isRehearsed = true)), REHEARSAL_MS)
    return () => clearTimeout(timer)
  }, [])
  if (isOver) return null
  return <Activity mode="hidden">{createPortal(<TaskOverlay {...props} view={NEW_OVERLAY} />, backstage)}</Activity>
}
