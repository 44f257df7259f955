import { useEffect, useEffectEvent, useLayoutEffect } from 'react'
import type { AgentInfo } from '../../core/agent/info'
import { NEW_KEY } from '../log/rows'
import { ask } from '../state/host'
import { useHostState } from '../state/host-state'
import { changeView, useUi, viewOf } from '../state/ui'

/** While an agent works in view, the host hears this often that it is seen. */
const SEEN_EVERY_MS = 5_000
/** Some of what came before the "New" line stays in sight. */
const ABOVE_NEW_LINE_PX = 60

/** A refusal means that the tab has closed or the link is down. */
const markSeen = (agentId: string) => void ask({ type: 'mark-seen', agentId }).catch(() => {})

/** Draws the "New" line, and opens the log there unless the person had left it somewhere else. */
function showWhatIsNew(agentId: string, mayScroll: boolean): void {
  const { firstNewId: entryId, seenAt: since = 0 } = useHostState.getState().agents[agentId]?.info.news ?? {}
  const { anchor } = viewOf(agentId)
  const isFree = anchor === 'end' ? mayScroll : anchor.rowKey === NEW_KEY
  if (entryId === undefined) return changeView(agentId, { fresh: undefined, ...(isFree && { anchor: 'end' }) })
  const atNewLine = { anchor: { rowKey: NEW_KEY, offset: -ABOVE_NEW_LINE_PX }, heldFrom: entryId }
  changeView(agentId, { fresh: { entryId, since }, ...(isFree && atNewLine) })
}

/** For an agent in view: shows what is new in it, and tells its host that the user has seen that. */
export function useSeeing(agentId: string, info: AgentInfo | undefined): void {
  const { news } = info ?? {}
  const isLoaded = news !== undefined
  const isSeeing = !useUi((ui) => ui.isAway) && isLoaded && info?.lastHeardAt === undefined
  const hasFinished = news?.unseen !== undefined
  const hasNew = news?.firstNewId !== undefined

  useLayoutEffect(() => void (isLoaded && showWhatIsNew(agentId, true)), [agentId, isLoaded])
  // Someone who comes back to the window may have been watching it all along, so only a finished turn moves the log.
  const onReturn = useEffectEvent(() => hasNew && showWhatIsNew(agentId, hasFinished))
  useLayoutEffect(() => void (isSeeing && onReturn()), [isSeeing])
  useEffect(() => {
    if (!isSeeing) return
    markSeen(agentId)
    return () => markSeen(agentId)
  }, [agentId, isSeeing])
  useEffect(() => {
    if (!isSeeing || (!hasFinished && !hasNew)) return
    const timer = setTimeout(() => markSeen(agentId), hasFinished ? 0 : SEEN_EVERY_MS)
    return () => clearTimeout(timer)
  }, [agentId, isSeeing, hasFinished, hasNew, news?.seenAt])
}
